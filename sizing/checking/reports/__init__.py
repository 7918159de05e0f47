"""A report or a comparison as text, one module an output."""
