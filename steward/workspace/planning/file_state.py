"""Telling whether a file has changed, or has other columns or consent values, without keeping any of it."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from steward.consent.summary import ColumnValues
from steward.fields.consent import consent_key
from steward.model.taken_files import Reading
from steward.support.named_files import refuse_workspace

Hash = Callable[[str], str]


def state_of(path: Path) -> Reading | None:
    """Return the digest and time of a file or a folder of Parquet parts, or None if it is neither or is unreadable.

    Raise `StewardError` for a workspace, since opening one would drop a window's locks on it.
    """
    refuse_workspace(path)
    try:
        parts = sorted(path.rglob("*.parquet")) if path.is_dir() else [path] * path.is_file()
        digest = hashlib.sha256()
        for part in parts:
            with part.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return Reading(digest.hexdigest(), max(part.stat().st_mtime for part in parts)) if parts else None
    except OSError:
        return None


def hashed_columns(headers: Iterable[str], hashed: Hash) -> list[str]:
    """Return `Reading.columns` for a file's headers. Their order and case do not count."""
    return sorted(hashed(header.casefold()) for header in headers)


def hashed_unknown(columns: Iterable[ColumnValues], hashed: Hash) -> dict[str, str]:
    """Return the consent values that are not understood, by their hashes in `Reading.unknown`."""
    return {
        hashed(f"{column.header.casefold()}\x1f{consent_key(each.value)}"): each.shown
        for column in columns
        for each in column.unknown
    }
