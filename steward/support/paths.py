"""Asking about a path, which may be on a network drive or on one that can no longer be reached."""

import os
from pathlib import Path
from urllib.parse import urlsplit


def is_on_a_share(path: Path) -> bool:
    """Return whether a path is on a Windows network share, by that name or through a mapped drive."""
    return bool(urlsplit(path.resolve().as_uri()).netloc)


def is_same_file(one: Path, other: Path) -> bool:
    """Return whether two paths lead to one file. One that is missing or out of reach is no other."""
    try:
        first, second = one.stat(), other.stat()
        # Some cloud and network drives give every file the number 0.
        return os.path.samestat(first, second) and (first.st_ino != 0 or one.resolve() == other.resolve())
    except OSError:
        return False


def matching_in(folder: Path, pattern: str) -> list[Path]:
    """Return what matches a pattern in a folder, or nothing if the folder is out of reach."""
    try:
        return list(folder.glob(pattern))
    except OSError:
        return []
