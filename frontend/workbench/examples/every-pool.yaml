# Off-heap memory, PySpark memory and a sidecar all come on top of the heap.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: feature-build
spec:
  type: Python
  mode: cluster
  sparkVersion: 4.0.1
  image: spark:4.0.1
  mainApplicationFile: local:///jobs/features.py
  batchScheduler: yunikorn
  sparkConf:
    spark.memory.offHeap.enabled: "true"
    spark.memory.offHeap.size: 2g
    spark.executor.pyspark.memory: 2g
  dynamicAllocation: {enabled: true, minExecutors: 2, maxExecutors: 20}
  driver:
    cores: 2
    memory: 4g
    serviceAccount: spark
  executor:
    cores: 4
    memory: 6g
    sidecars:
      - name: log-shipper
        image: fluent/fluent-bit:3.2
        resources:
          limits: {cpu: 200m, memory: 512Mi}
