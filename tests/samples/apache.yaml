apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: compaction
spec:
  mainClass: org.example.Compact
  jars: local:///opt/jobs/compact.jar
  sparkConf:
    spark.kubernetes.container.image: "spark:{{SPARK_VERSION}}"
    spark.executor.instances: "3"
    spark.executor.memory: "6g"
    spark.kubernetes.executor.podTemplateContainerName: main
  executorSpec:
    podTemplateSpec:
      spec:
        containers:
        - name: logs
          image: fluent-bit:3
          resources:
            requests: {cpu: 100m, memory: 64Mi}
        - name: main
  runtimeVersions:
    sparkVersion: "4.0.1"
