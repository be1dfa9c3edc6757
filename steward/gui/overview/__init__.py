"""The workspace in figures."""
