"""The review queue and the spot check."""
