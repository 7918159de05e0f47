"""The components that pages are made of. Every template has them without a `load`."""
