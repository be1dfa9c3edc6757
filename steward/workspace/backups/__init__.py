"""Saving backups, and restoring one."""

from steward.store.backups import Backup
from steward.workspace.backups.merging import Carried
from steward.workspace.backups.restoring import Restoration, backups_beside, read_backup, restore
from steward.workspace.backups.service import BackupService

__all__ = ["Backup", "BackupService", "Carried", "Restoration", "backups_beside", "read_backup", "restore"]
