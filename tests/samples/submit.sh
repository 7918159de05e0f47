#!/usr/bin/env bash
# sparkgauge: spark_version=3.5 language=python
set -euo pipefail

DAY="${1:-today}"
echo "Running spark-submit for $DAY"

"$SPARK_HOME"/bin/spark-submit \
  --master k8s://https://kubernetes.default.svc \
  --deploy-mode cluster \
  --name clickstream \
  --executor-memory 4g \
  --conf "spark.executor.cores=2" \
  --conf spark.executor.instances=3 \
  local:///opt/jobs/clicks.py --day "$DAY"
