"""Kinds of machine: what each leaves for pods."""
