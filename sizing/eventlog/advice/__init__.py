"""The rules that turn runs into advice. docs/advice.md states them."""
