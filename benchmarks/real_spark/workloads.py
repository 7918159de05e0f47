"""Spark applications with different needs. The heap rules were developed on these."""

import tempfile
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


def large_broadcast(spark: SparkSession) -> None:
    """A table of some 500 MiB on the heap, with keys that are text."""
    key = f.concat(f.lit("customer-"), f.col("id") * 7 % 3_000_000).alias("key")
    small = rows(spark, 3_000_000).select(key, "text")
    large = spark.range(0, 4_000_000, 1, 8).select(key)
    large.join(f.broadcast(small), "key").agg(f.sum(f.length("text"))).collect()


def hot_key_join(spark: SparkSession) -> None:
    """One task sorts most of a table, and a full join then holds all its rows as objects."""
    key = f.when(f.col("id") % 10 < 9, 7).otherwise(f.col("id") % 100_000)
    facts = spark.range(0, 3_500_000, 1, 8).select(
        key.alias("key"), f.lpad(f.hex(f.xxhash64("id")), 96, "-").alias("payload")
    )
    drain(facts.join(rows(spark, 100_000).withColumnRenamed("id", "key"), "key", "full"))


def hot_key_set(spark: SparkSession) -> None:
    """One task gathers most of a table as objects, which Spark does not count."""
    key = f.when(f.col("id") % 10 < 7, 0).otherwise(f.col("id") % 50)
    frame = rows(spark, 4_000_000).withColumn("key", key).repartition(16, "key")
    drain(frame.groupBy("key").agg(f.size(f.collect_set("text"))))


def huge_rows(spark: SparkSession) -> None:
    """Each row is one array of some 300 MiB, which neither Spark nor the collector shows."""
    numbers = f.sequence(f.col("id"), f.col("id") + 40_000_000)
    drain(spark.range(0, 48, 1, 48).select(f.array_max(f.reverse(numbers))))


def uneven_documents(spark: SparkSession) -> None:
    """Each row is one text of 40 to 240 MB, which is copied twice."""
    length = (f.col("id") * 7 % 11 + 2) * 2_000_000
    text = f.repeat(f.lpad(f.col("id").cast("string"), 10, "x"), length.cast("int"))
    drain(spark.range(0, 44, 1, 44).select(f.crc32(f.concat(f.upper(text), f.lit(".")))))


def joined_arrays(spark: SparkSession) -> None:
    """Each row joins two arrays of 20 to 170 MB, and the largest come in no fixed order."""
    numbers = f.sequence(f.col("id"), (f.pmod(f.hash("id"), 8) + 1) * 2_600_000)
    joined = f.concat(numbers, f.reverse(numbers))
    drain(spark.range(0, 60, 1, 30).select(f.array_min(joined)))
