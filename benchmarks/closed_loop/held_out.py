"""More applications, written after the rules were settled. Run as `workloads.py` is."""

import tempfile

from pyspark.sql import SparkSession
from pyspark.sql import functions as f
from workloads import drain, main, rows


def sort_merge_join(spark: SparkSession) -> None:
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "-1")
    right = rows(spark, 3_000_000).withColumnRenamed("id", "other")
    drain(rows(spark, 3_000_000).join(right, "text"))


def many_groups(spark: SparkSession) -> None:
    drain(rows(spark, 5_000_000, 4).groupBy("text").agg(f.sum("id"), f.count("id")))


def percentiles(spark: SparkSession) -> None:
    """An exact percentile keeps every distinct value in a map on the heap."""
    values = spark.range(0, 5_000_000, 1, 2).select(f.rand(1).alias("value"))
    values.agg(f.percentile("value", 0.9)).collect()


def rdd_group_by(spark: SparkSession) -> None:
    pairs = spark.sparkContext.range(3_000_000, numSlices=4).map(lambda n: (n % 1000, str(n)))
    pairs.groupByKey(4).mapValues(len).collect()


def parquet_round_trip(spark: SparkSession) -> None:
    with tempfile.TemporaryDirectory() as folder:
        wide = rows(spark, 3_000_000, 2).withColumn("more", f.sha2("text", 512))
        wide.write.mode("overwrite").parquet(folder)
        spark.read.parquet(folder).agg(f.max("more"), f.min("text")).collect()


if __name__ == "__main__":
    main(globals())
