"""Pure: many jobs and their schedules against a quota, over a week, and on kinds of node."""
