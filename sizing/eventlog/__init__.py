"""From Spark's event logs to what a run used, and from that to advice."""
