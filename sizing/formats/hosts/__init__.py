"""Places in which a job can be embedded. Each finds text, and leaves it to the formats."""
