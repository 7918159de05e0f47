"""Accounts, teams and tokens, and who may do what."""
