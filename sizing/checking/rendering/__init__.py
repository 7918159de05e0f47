"""Helm charts and Kustomize overlays: finding them, and tracing what they render to its source.

Nothing here starts a program. The command passes in a `Checkout` that does; a server has none.
"""
