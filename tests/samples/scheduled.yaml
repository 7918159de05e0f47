apiVersion: sparkoperator.k8s.io/v1beta2
kind: ScheduledSparkApplication
metadata: {name: hourly-rollup, namespace: analytics}
spec:
  schedule: "0 * * * *"
  concurrencyPolicy: Forbid
  template:
    type: Scala
    sparkVersion: "4.0.1"
    image: spark:4.0.1
    mainClass: org.example.Rollup
    mainApplicationFile: local:///opt/jobs/rollup.jar
    dynamicAllocation: {enabled: true, minExecutors: 2, maxExecutors: 10}
    driver: &pod
      cores: 1
      memory: 2g
    executor:
      <<: *pod
      cores: 4
