"""The nodes' constraint: what the scheduler can place on those that exist."""
