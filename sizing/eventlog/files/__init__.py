"""From files, folders and archives to the lines of each log."""
