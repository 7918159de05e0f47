"""Work in the background, and how it shares the database."""
