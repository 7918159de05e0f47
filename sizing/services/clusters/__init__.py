"""Clusters, their snapshots, and what each team sees of them."""
