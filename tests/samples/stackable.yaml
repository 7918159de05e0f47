---
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkApplication
metadata:
  name: weekly-report
spec:
  sparkImage:
    productVersion: 3.5.5
  mode: cluster
  mainApplicationFile: local:///jobs/report.py
  deps:
    requirements: [tabulate==0.9.0]
  job:
    config:
      resources:
        memory: {limit: 1Gi}
  executor:
    replicas: 3
    config:
      logging:
        enableVectorAgent: true
      resources:
        cpu:
          min: 1500m
          max: 2500m
        memory:
          limit: 4Gi # measured in March
