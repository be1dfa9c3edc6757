"""Narrowing the table: facets, the filter in words, and segments."""
