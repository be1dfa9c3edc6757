"""Lists of what needs attention: disputed locks, stale values and job changes."""
