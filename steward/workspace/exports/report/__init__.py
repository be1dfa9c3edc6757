"""The one-page report for a manager."""
