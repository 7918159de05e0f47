"""Changes to a job, and the things that propose them."""
