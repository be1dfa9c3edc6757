"""The golden records as columns in memory, to be filtered, counted and sorted in a moment."""
