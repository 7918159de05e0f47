"""The Django app that stores profiles, and the pure packages that size them."""
