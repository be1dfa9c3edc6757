"""The whole list as a table, and any of its rows side by side."""
