"""The calculation: frozen values in and out, with no clock, file or network."""
