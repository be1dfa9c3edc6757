"""Importing files, and the sources that they made."""
