"""Making a file beside its place, so that it appears whole or not at all."""

import errno
import os
import re
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from steward.support import busy_files
from steward.support.paths import matching_in
from steward.support.wording import system_reason

_DRAFT_PREFIX = ".steward-draft-"
_LONGEST_NAME = 48
_LONGEST_WINDOWS_FOLDER = 247
# After a colon, Windows would write a hidden part of another file. CON and the rest are devices, with any ending.
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]|[. ]$|^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$)', re.IGNORECASE)


@contextmanager
def draft_beside(path: Path, private: bool = False) -> Iterator[Path]:
    """Yield a path in a folder of its own on the same disk, since only a rename within one disk is atomic.

    On Windows a file keeps the permissions of the folder that it was made in: those of its place or, if `private`, its
    owner's alone. Other drafts of `path` are removed: a killed program left them, or else only one may finish.
    """
    is_windows = sys.platform == "win32"
    if is_windows and _NOT_ON_WINDOWS.search(path.name):
        raise OSError(errno.EINVAL, "that name is not allowed on Windows")
    folder = path.parent / f"{_folder_stem(path.name)}.{secrets.token_hex(4)}"
    folder.mkdir(0o777 if is_windows and not private else 0o700)
    try:
        for other in drafts_in(path.parent, path.name):
            if other.name != folder.name:
                shutil.rmtree(other, ignore_errors=True)
        yield folder / path.name
    finally:
        for each in matching_in(folder, "*"):
            busy_files.discard(each)
        shutil.rmtree(folder, ignore_errors=True)


def drafts_in(folder: Path, of: str | None = None) -> list[Path]:
    """Return the folders that hold drafts of the file with that name, or of any."""
    found = matching_in(folder, f"{_DRAFT_PREFIX}*")
    return [each for each in found if of is None or each.name.rpartition(".")[0] == _folder_stem(of)]


def publish(draft: Path, path: Path) -> None:
    """Move a draft to its place in one step, once it is safely on the disk."""
    with draft.open("rb+") as written:
        os.fsync(written)
        if sys.platform == "darwin":  # where `fsync` stops at the drive's cache
            import fcntl

            with suppress(OSError):  # some disks cannot do more
                fcntl.fcntl(written, fcntl.F_FULLFSYNC)
    busy_files.replace(draft, path)


def cause_of(error: OSError) -> str:
    """Return why a file could not be written, to end a sentence with."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    if busy_files.windows_code(error) in busy_files.IN_USE:
        return "it is open in another program or window. Close it there, and try again"
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        # Windows has one error for both.
        return "the folder is read-only" + ", or the file is open in another program" * (sys.platform == "win32")
    if is_too_long(error):
        return "its path is too long for Windows. Choose a shorter name, or another folder"
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return "its folder is not there"
    return system_reason(error)


def is_too_long(error: OSError) -> bool:
    """Return whether a path was too long for Windows, which reports that as a missing folder."""
    is_missing = sys.platform == "win32" and isinstance(error, FileNotFoundError)
    return is_missing and len(str(Path(error.filename or "").absolute())) > _LONGEST_WINDOWS_FOLDER


def _folder_stem(name: str) -> str:
    """Return how a draft's folder starts. A long name is cut to fit, and gains a checksum to keep it distinct."""
    checksum = f"~{zlib.crc32(os.fsencode(name)):08x}" if len(name) > _LONGEST_NAME else ""
    return f"{_DRAFT_PREFIX}{name[:_LONGEST_NAME]}{checksum}"
