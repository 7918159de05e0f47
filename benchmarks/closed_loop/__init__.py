"""The advice, tried on real Spark."""
