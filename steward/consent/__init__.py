"""Suppression entries, and whom they reach at export."""
