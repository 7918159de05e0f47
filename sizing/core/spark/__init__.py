"""What Spark makes of a configuration."""
