"""Many jobs at once: which runs are whose, what each costs a month, and what it could save."""
