"""Shell scripts, read as a shell would read them and never run."""
