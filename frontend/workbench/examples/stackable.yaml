# The executors come out smaller than the limit that is declared here.
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkApplication
metadata:
  name: daily-report
spec:
  sparkImage:
    productVersion: 3.5.5
  mode: cluster
  mainApplicationFile: local:///jobs/report.py
  executor:
    replicas: 4
    config:
      resources:
        cpu: {min: "2", max: "4"}
        memory: {limit: 8Gi}
