"""The pages of plans, and what their forms do."""
