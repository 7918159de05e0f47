"""More applications, written after the heap rules were settled."""

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as f
from workloads import drain


def encoded_blobs(spark: SparkSession) -> None:
    """Each row is a blob of 15 to 90 MB, which is written out in hex and then in base64."""
    length = (f.pmod(f.xxhash64("id"), 6) + 1) * 1_500_000
    blob = f.repeat(f.lpad(f.col("id").cast("string"), 10, "0"), length.cast("int"))
    encoded = f.base64(f.hex(blob.cast("binary")).cast("binary"))
    drain(spark.range(0, 36, 1, 36).select(f.crc32(encoded)))


def hot_customer(spark: SparkSession) -> None:
    """A running total, in which one customer has most of the orders."""
    customer = f.when(f.col("id") % 4 < 3, 1).otherwise(f.col("id") % 20_000).alias("customer")
    note = f.repeat(f.lit("x"), 120).alias("note")
    orders = spark.range(0, 4_000_000, 1, 8).select("id", customer, f.concat(note, "id").alias("n"))
    so_far = Window.partitionBy("customer").orderBy("id").rowsBetween(Window.unboundedPreceding, 0)
    drain(orders.repartition(12, "customer").withColumn("total", f.sum("id").over(so_far)))


def star_join(spark: SparkSession) -> None:
    """Three broadcast tables at once, beside an aggregation."""
    facts = spark.range(0, 6_000_000, 1, 8)
    for step, name in ((3, "a"), (7, "b"), (11, "c")):
        label = f.lpad(f.col("id").cast("string"), 60, name).alias(name)
        table = spark.range(1_000_000).select(f.col("id").alias(f"{name}_id"), label)
        facts = facts.join(
            f.broadcast(table), f.col("id") * step % 1_000_000 == f.col(f"{name}_id")
        )
    drain(facts.groupBy("a").agg(f.sum(f.ascii("b") + f.ascii("c"))))
