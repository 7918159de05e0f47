# Loads yesterday's orders into the warehouse.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: nightly-etl
  namespace: analytics
  labels:
    team: orders
spec:
  type: Python
  pythonVersion: "3"
  mode: cluster
  image: spark:3.5.5
  imagePullPolicy: IfNotPresent
  mainApplicationFile: local:///opt/jobs/etl.py
  arguments: ["--day", "2025-01-31"]
  sparkVersion: 3.5.5
  sparkConf:
    spark.sql.shuffle.partitions: "400"
    spark.sql.adaptive.enabled: 'true'
  restartPolicy:
    type: OnFailure
    onFailureRetries: 2

  driver:
    cores: 1
    memory: 2g  # it collects one small table
    serviceAccount: spark
    env:
      - name: TZ
        value: Europe/Zürich

  executor:
    instances: 3
    cores: 2
    coreLimit: "2"
    memory: "4g"
    labels:
      tier: batch
