"""From a log's lines to the summary of its run."""
