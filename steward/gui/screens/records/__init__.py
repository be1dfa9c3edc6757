"""Searching and working on any entity."""
