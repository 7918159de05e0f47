"""Run time and cost at another size, from a replay of past runs."""
