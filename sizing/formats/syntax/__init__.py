"""The languages that jobs are written in, with no knowledge of jobs."""
