"""Spark applications with different needs. Run by spark-submit as `workloads.py NAME REPORT`."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as f


def rows(spark: SparkSession, count: int, partitions: int = 8) -> DataFrame:
    return spark.range(0, count, 1, partitions).withColumn(
        "text", f.md5(f.col("id").cast("string"))
    )


def drain(frame: DataFrame) -> None:
    frame.write.format("noop").mode("overwrite").save()


def scan(spark: SparkSession) -> None:
    """Much garbage, and nothing kept."""
    rows(spark, 12_000_000, 16).agg(f.max(f.upper(f.reverse("text")))).collect()


def shuffle(spark: SparkSession) -> None:
    drain(rows(spark, 4_000_000).repartition(8, "text").sortWithinPartitions("text"))


def cache(spark: SparkSession) -> None:
    frame = rows(spark, 4_000_000).withColumn("more", f.sha2("text", 256)).cache()
    for digit in "012":
        frame.where(f.col("more").startswith(digit)).agg(f.max("text")).collect()


def broadcast(spark: SparkSession) -> None:
    small = rows(spark, 1_500_000).withColumnRenamed("id", "key")
    large = spark.range(0, 30_000_000, 1, 8).withColumn("key", f.col("id") * 7 % 1_500_000)
    large.join(f.broadcast(small), "key").agg(f.max("text")).collect()


def skewed_key(spark: SparkSession) -> None:
    key = f.when(f.col("id") % 10 < 8, 0).otherwise(f.col("id") % 5000)
    frame = rows(spark, 3_000_000).withColumn("key", key).repartition(16, "key")
    drain(frame.withColumn("rank", f.rank().over(Window.partitionBy("key").orderBy("text"))))


def pandas_udf(spark: SparkSession) -> None:
    def centre(group: Any) -> Any:
        return group.assign(value=group.value - group.value.mean())

    frame = spark.range(0, 6_000_000, 1, 8).select(
        (f.col("id") % 8).alias("key"), f.rand(1).alias("value")
    )
    drain(frame.groupBy("key").applyInPandas(centre, "key long, value double"))


def long_lists(spark: SparkSession) -> None:
    """Objects that Spark's memory manager does not count."""
    frame = rows(spark, 8_000_000).repartition(2, f.col("id") % 2)
    lists = frame.groupBy(f.col("id") % 2).agg(f.collect_list("text").alias("texts"))
    lists.select(f.array_max("texts")).collect()


def main(workloads: dict[str, Any]) -> None:
    name, report = sys.argv[1:]
    session = SparkSession.builder.appName(name).getOrCreate()
    try:
        session.range(2).count()  # The wait for an executor is not the workload's time.
        started = time.monotonic()
        workloads[name](session)
        Path(report).write_text(json.dumps({"seconds": time.monotonic() - started}))
    finally:
        session.stop()


if __name__ == "__main__":
    main(globals())
