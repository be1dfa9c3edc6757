"""What to do next, and the workspace in figures."""
