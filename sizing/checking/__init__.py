"""The CI gate: files and a policy to a report. The command and the route both call it."""
