# An 8g heap is not an 8Gi pod: PySpark adds 40% to it.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: nightly-etl
spec:
  type: Python
  mode: cluster
  sparkVersion: 3.5.5
  image: spark:3.5.5
  mainApplicationFile: local:///jobs/etl.py
  driver:
    cores: 1
    memory: 2g
    serviceAccount: spark
  executor:
    instances: 5
    cores: 4
    memory: 8g
