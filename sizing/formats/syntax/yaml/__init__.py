"""YAML as text: parsed with the place of every value, and edited in place."""
