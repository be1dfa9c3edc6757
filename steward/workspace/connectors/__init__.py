"""Importing from a database, and writing back to one."""

from steward.workspace.connectors.service import RefreshReport, ShrunkError

__all__ = ["RefreshReport", "ShrunkError"]
