"""What batch schedulers must be told about a job."""
