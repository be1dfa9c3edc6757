"""The queues of Review: duplicates, one by one or by pattern, the spot check, and the lists to follow up."""
