"""What an API server refuses in a manifest: wrong types, or anything against a given CRD."""
