"""The manual, which ships with Steward and is shown under Help."""
