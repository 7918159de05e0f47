"""Kubernetes' own rules: quantities, pods, and what each is charged."""
