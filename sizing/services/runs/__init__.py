"""Past runs of stored jobs."""
