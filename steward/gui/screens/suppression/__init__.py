"""Curating suppression lists, and checking outside files against them."""
