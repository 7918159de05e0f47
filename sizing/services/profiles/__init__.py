"""Stored jobs: saving, importing, listing and exporting them."""
