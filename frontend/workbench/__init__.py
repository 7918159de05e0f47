"""The workbench keeps nothing on the server: each request carries its whole state."""
