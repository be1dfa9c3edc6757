"""Invented sample files."""
