"""Steward: golden records that a person stands behind. The public API is `steward.workspace`."""
