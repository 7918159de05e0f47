"""The nodes' constraint where they can grow: what an autoscaler would add to them."""
