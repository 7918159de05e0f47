"""The only code that lists and opens event logs where they lie."""
