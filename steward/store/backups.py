"""Backup files, and the folder beside a workspace in which the automatic ones rotate."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from steward.store.database import settings
from steward.store.database.connection import (
    IMMUTABLE,
    Connection,
    application_id_of,
    backup_folder,
    check_is_local,
    is_being_written,
    side_files,
)
from steward.store.database.schema import APPLICATION_ID, BACKUP_ID, check_not_newer
from steward.store.database.sql import as_json
from steward.support.atomic_files import cause_of, draft_beside, drafts_in, publish
from steward.support.busy_files import discard
from steward.support.errors import DamagedError, StewardError
from steward.support.paths import matching_in
from steward.support.progress import Progress, silent

SUFFIX = ".steward-backup"
KEPT = 3
"""How many automatic backups are kept for each reason."""
Reason = Literal["manual", "routine", "before a restore", "before an upgrade"]
_DAMAGED = ".damaged"
_IN_USE = ".in use"


@dataclass(frozen=True)
class Backup:
    """A backup file, as it describes itself."""

    path: str
    at: str
    """UTC, in ISO form."""
    reason: str
    revision: int
    """The number of its last action."""
    origin: str
    """Where its workspace was."""
    lineage: str
    """The same for a workspace and all its backups."""


class BackupLocations:
    """The workspace's own note of where it has been backed up."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, path: Path, is_folder: bool = False) -> None:
        """Note a manual backup, or a folder of automatic ones. A folder is noted only once."""
        if not (is_folder and self._db.value("SELECT 1 FROM backups WHERE path = ?", str(path))):
            self._db.run("INSERT INTO backups VALUES (?, ?, ?)", str(path), _now(), is_folder)

    def take_back_last(self, path: Path) -> None:
        """Remove the latest note of a path, after the backup to it failed."""
        self._db.run("DELETE FROM backups WHERE rowid = (SELECT max(rowid) FROM backups WHERE path = ?)", str(path))

    def manual(self) -> list[str]:
        """Return the path of every manual backup."""
        return self._db.column("SELECT DISTINCT path FROM backups WHERE NOT is_folder")

    def out_of_reach(self) -> list[tuple[str, str]]:
        """Return (path, time) of the backups that an erasure does not delete.

        They are the manual ones, automatic ones left where the workspace used to be, and those of an earlier workspace
        of the same name.
        """
        own = backup_folder(self._db.path)
        found = dict(self._db.rows("SELECT path, at FROM backups WHERE NOT is_folder ORDER BY at"))
        for folder in map(Path, self._db.column("SELECT DISTINCT path FROM backups WHERE is_folder")):
            found |= {each.path: each.at for each in backups_in(folder) if folder != own}
        # A workspace that had this name before may have held the same people.
        found |= {each.path: each.at for each in backups_in(own) if each.lineage != workspace_id_of(self._db)}
        return list(found.items())


def workspace_id_of(db: Connection) -> str:
    """Return an id that a workspace shares with its backups and copies, and with no other workspace."""
    return hashlib.sha256(settings.secret(db).encode()).hexdigest()[:16]


def backups_in(folder: Path) -> list[Backup]:
    """Return the backups in a folder that can be read, newest first."""
    found = []
    for path in matching_in(folder, f"*{SUFFIX}"):
        with suppress(StewardError, OSError):
            found.append(describe(path))
    return sorted(found, key=lambda each: each.at, reverse=True)


def automatic_backups(db: Connection) -> list[Backup]:
    """Return a workspace's own automatic backups, newest first."""
    lineage = workspace_id_of(db)
    return [each for each in backups_in(backup_folder(db.path)) if each.lineage == lineage]


def describe(path: Path) -> Backup:
    """Return the details of a backup, or of a plain copy of a workspace. Raise `StewardError` if it is neither."""
    with _reading(path) as db:
        changed = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat()
        label = settings.get(db, "backup")
        at, reason, origin = json.loads(label) if label else (changed, "manual", "")
        revision = db.value("SELECT coalesce(max(id), 0) FROM actions")
        return Backup(str(path), at, reason, revision, origin, workspace_id_of(db))


def save(db: Connection, path: Path, progress: Progress = silent) -> Backup:
    """Save and check a manual backup, and return it. Raise `StewardError` if the workspace or the disk is faulty."""
    with _saving_errors(path), draft_beside(path, private=True) as draft:
        _write(db, draft, "manual", progress)
        publish(draft, path)
    return describe(path)


def save_automatic(db: Connection, reason: Reason, progress: Progress = silent) -> Backup:
    """Save a backup beside the workspace and return it, or raise as `save` does.

    Once it has proved sound, all but the newest `KEPT` for the same reason are deleted.
    """
    folder = backup_folder(db.path)
    path = folder / f"{_stamp()} {reason}{SUFFIX}"
    was_erasing = settings.is_set(db, "purge")
    with _saving_errors(path):
        folder.mkdir(0o700, exist_ok=True)
        with draft_beside(folder / f"The backup ({reason})", private=True) as draft:
            _write(db, draft, reason, progress)
            # An erasure deletes the draft, but on Windows it cannot while the draft is open.
            if settings.is_set(db, "purge") and not was_erasing:
                raise StewardError("Someone was erased meanwhile, so the backup was not kept.")
            publish(draft, path)
        others = [each for each in automatic_backups(db) if each.reason == reason and each.path != str(path)]
        for old in others[KEPT - 1 :]:
            discard(Path(old.path))  # one that is in use goes the next time
    return describe(path)


def keep_damaged(workspace: Path) -> Path:
    """Copy a damaged workspace among its automatic backups, for an expert to recover, and return the path."""
    path = backup_folder(workspace) / f"{_stamp()}{_DAMAGED}"
    path.parent.mkdir(0o700, exist_ok=True)
    copy_bytes(workspace, path)
    return path


def copy_bytes(workspace: Path, to: Path) -> None:
    """Copy a workspace and its journal, if it has one, byte for byte."""
    for source, target in ((workspace, to), (side_files(workspace)[0], side_files(to)[0])):
        if source.exists():
            target.touch(0o600)
            shutil.copyfile(source, target)


def delete_automatic(db: Connection) -> bool:
    """Delete every automatic copy of a workspace, finished or not, and return whether all are gone."""
    # Drafts go first, so that a backup still being written cannot appear afterwards.
    for draft in _drafts(db):
        shutil.rmtree(draft, ignore_errors=True)
    for path in filter(Path.is_file, automatic_files(db)):
        discard(path)
    return not automatic_files(db)


@contextmanager
def restore_draft(workspace: Path) -> Iterator[Path]:
    """Yield a path beside the workspace to restore into, locked so that it is not taken for an abandoned draft."""
    with (
        draft_beside(workspace, private=True) as draft,
        closing(Connection.blank(draft.with_name(_IN_USE))) as lock,
        lock.writing(),
    ):
        yield draft


def delete_abandoned_drafts(workspace: Path) -> None:
    """Delete the drafts of killed restores, which may hold someone whom they had yet to erase."""
    real = workspace.resolve()
    for folder in drafts_in(real.parent, real.name):
        if not is_being_written(folder / _IN_USE):
            shutil.rmtree(folder, ignore_errors=True)


def automatic_files(db: Connection) -> list[Path]:
    """Return the paths of a workspace's automatic copies, even those unfinished or too damaged to tell whose."""
    folder, lineage = backup_folder(db.path), workspace_id_of(db)
    of_others = {Path(each.path) for each in backups_in(folder) if each.lineage != lineage}
    return sorted({*folder.glob(f"*{SUFFIX}"), *folder.glob(f"*{_DAMAGED}*"), *_drafts(db)} - of_others)


def unpack(backup: Path, to: Path, progress: Progress) -> None:
    """Copy a backup into a new workspace file, without upgrading it. Raise `StewardError` if it is not sound."""
    with _reading(backup) as source, closing(Connection.blank(to)) as copy:
        source.verify()
        source.copy_into(copy, lambda done: progress("Reading the backup", done))
        copy.run(f"PRAGMA application_id = {APPLICATION_ID}")
        settings.delete(copy, "backup")


def _write(db: Connection, draft: Path, reason: Reason, progress: Progress) -> None:
    with closing(Connection.blank(draft)) as copy, draft.open("rb+") as file:

        def copied(done: float) -> None:
            # Flush as it goes, since one large flush at the end would hold up a decision that is being saved meanwhile.
            os.fsync(file.fileno())
            progress("Copying the workspace", 0.6 * done)

        db.copy_into(copy, copied)
        progress("Checking the copy", 0.6)
        try:
            copy.rows("PRAGMA journal_mode = DELETE")
            copy.verify()
        except DamagedError as error:
            raise DamagedError(f"{db.path.name} is damaged, so it was not backed up. Restore it.") from error
        if settings.is_set(copy, "scrub"):
            copy.run("VACUUM")
        with copy.writing():
            copy.run(f"PRAGMA application_id = {BACKUP_ID}")
            settings.delete(copy, "scrub")
            settings.delete(copy, "purge")
            settings.put(copy, "backup", as_json([_now(), reason, str(db.path.resolve())]))
        progress("Checking the copy", 0.99)


def _drafts(db: Connection) -> list[Path]:
    real = db.path.resolve()
    return [*drafts_in(backup_folder(real)), *drafts_in(real.parent, real.name)]


@contextmanager
def _reading(path: Path) -> Iterator[Connection]:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a folder that may not be read)
        raise StewardError(f"There is no backup at {path}.")
    check_is_local(path)
    try:
        application_id_of(path)
    except StewardError as error:
        raise StewardError(f"{path.name} cannot be read as a Steward backup.") from error
    try:
        with closing(Connection(path, "mode=ro" if side_files(path)[0].exists() else IMMUTABLE)) as db:
            check_not_newer(db)
            yield db
    except DamagedError as error:
        raise DamagedError(f"{path.name} is damaged, so it cannot be restored. Choose another.") from error


@contextmanager
def _saving_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StewardError(f"The backup could not be saved in {path.parent}: {cause_of(error)}.") from error


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _stamp() -> str:
    return f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}"[:-3]
