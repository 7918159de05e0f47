"""The Stackable operator's SparkApplication, in its three historical shapes."""

GROUP = "spark.stackable.tech"
FORMAT = "stackable"
