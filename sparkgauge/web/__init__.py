"""What every request passes through, whether it is for a page or for the API."""
