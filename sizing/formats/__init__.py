"""Text to jobs (`reading`) and jobs to text (`exporting`), one module a format."""
