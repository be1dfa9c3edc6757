"""The table of records side by side."""
