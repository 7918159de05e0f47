"""Where shapes go, as percentages. Templates draw them, so user text is always escaped."""
