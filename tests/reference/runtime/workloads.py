"""Spark jobs whose tasks wait instead of computing, so that two cores can stand for many."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

from pyspark.sql import SparkSession


def wait(frame, millis):
    """Each row holds its task for that long. `millis` is a SQL expression."""
    sleep = f"reflect('java.lang.Thread', 'sleep', cast({millis} as bigint))"
    return frame.where(f"{sleep} is not null")


def run(frame):
    frame.write.format("noop").mode("overwrite").save()


def tasks(spark, count, millis):
    return wait(spark.range(0, count, 1, count), millis)


def waves(spark):
    """Even tasks whose number is no multiple of the slots."""
    run(tasks(spark, 25, 6000))
    run(tasks(spark, 9, 8000))
    run(tasks(spark, 50, 2500))


def straggler(spark):
    """One long task, late in its stage."""
    run(tasks(spark, 80, "if(id = 60, 40000, 1500 + pmod(hash(id), 3000))"))


def driver_heavy(spark):
    for _ in range(3):
        run(tasks(spark, 32, 2500))
        time.sleep(12)


def join(spark):
    """Two stages side by side, and one that needs both."""
    left = tasks(spark, 6, 18000).repartition(20, "id")
    right = tasks(spark, 60, 2500).repartition(20, "id")
    run(wait(left.hint("merge").join(right, "id", "right"), 1200))


def threads(spark):
    """Three chains of jobs at once."""

    def chain(count):
        for _ in range(3):
            run(tasks(spark, count, 4000))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(chain, (3, 8, 16)))


def follows_slots(spark):
    """Spark cuts these stages by its default parallelism, so their tasks change with the size."""
    run(wait(spark.range(960), 200))
    run(tasks(spark, 12, 5000))
    run(wait(spark.range(480), 200))


def warm_up(spark):
    """JVMs that start together on two cores slow each other, as they would not on real nodes."""
    spark.sparkContext.setJobDescription("warm-up")
    for hint in ("merge", "broadcast", "merge"):
        left, right = (tasks(spark, 48, 60).repartition(48, "id") for _ in range(2))
        run(wait(left.hint(hint).join(right, "id", "right").repartition(48), 60))
    spark.sparkContext.setJobDescription(None)


if __name__ == "__main__":
    session = SparkSession.builder.getOrCreate()
    warm_up(session)
    globals()[sys.argv[1]](session)
    session.stop()
