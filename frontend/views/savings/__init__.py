"""The savings page, and the steps that resize the jobs which are ticked there."""
