"""The namespace's constraint: what its quotas and LimitRanges admit."""
