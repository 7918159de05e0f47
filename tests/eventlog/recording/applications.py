"""The small applications whose logs are recorded. Run by spark-submit, with one's name."""

import sys

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as f


def rows(count, partitions=4):
    return spark.range(0, count, 1, partitions).withColumn(
        "text", f.md5(f.col("id").cast("string"))
    )


def drain(frame):
    frame.write.format("noop").mode("overwrite").save()


def many_tasks():
    spark.range(0, 10**6, 1, 600).count()


def sort():
    drain(rows(500_000).repartition(4, "text").sortWithinPartitions("text"))


def spill():
    drain(rows(3_000_000).repartition(2, "text").sortWithinPartitions("text"))


def cache():
    drain(rows(500_000).cache())


def skew():
    key = f.when(f.col("id") % 10 < 9, 0).otherwise(f.col("id"))
    keyed = rows(1_500_000).withColumn("key", key).repartition(8, "key")
    drain(keyed.withColumn("rank", f.rank().over(Window.partitionBy("key").orderBy("text"))))


def python_workers():
    spark.sparkContext.parallelize(range(4), 4).map(lambda _: len(set(range(4_000_000)))).collect()


def python_out_of_memory():
    spark.sparkContext.parallelize([1], 1).map(lambda _: len(b"x" * 2**31)).collect()


def out_of_heap():
    drain(spark.range(1, 2, 1, 1).select(f.repeat(f.col("id").cast("string"), 900_000_000)))


def driver_dies():
    sort()
    spark.range(2).count()
    spark._jvm.java.lang.Runtime.getRuntime().halt(1)


if __name__ == "__main__":
    spark = SparkSession.builder.appName(sys.argv[1]).getOrCreate()
    try:
        globals()[sys.argv[1]]()
    finally:
        spark.stop()
