#!/bin/sh
# One key here is never read, and one is overridden.
spark-submit \
  --master k8s://https://kubernetes.default.svc \
  --deploy-mode cluster \
  --name compaction \
  --class com.example.Compact \
  --num-executors 8 \
  --executor-cores 4 \
  --executor-memory 12g \
  --conf spark.executor.memory=16g \
  --conf spark.kubernetes.executor.memoryOverhead=3g \
  --conf spark.kubernetes.container.image=spark:4.0.1 \
  local:///jobs/compact.jar
