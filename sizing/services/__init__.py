"""What can be done to stored things. Pages, routes, commands and tasks are thin callers."""
