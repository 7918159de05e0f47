"""The only code that talks to Kubernetes: a cluster to a Snapshot. It only ever lists."""
