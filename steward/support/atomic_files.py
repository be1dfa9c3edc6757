"""Making a file beside its place, so that it appears whole or not at all."""

import errno
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from steward.support.wording import system_reason

_DRAFT_PREFIX = ".steward-draft-"
_LONGEST_NAME = 48


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """Yield a path in a private folder on the same disk, since only a rename within one disk is atomic.

    Other drafts of `path` are removed: a killed program left them, or else only one of the two may finish.
    """
    prefix = f"{_folder_stem(path.name)}."
    with tempfile.TemporaryDirectory(prefix=prefix, dir=path.parent, ignore_cleanup_errors=True) as folder:
        for other in drafts_in(path.parent, path.name):
            if other.name != Path(folder).name:
                shutil.rmtree(other, ignore_errors=True)
        yield Path(folder, path.name)


def drafts_in(folder: Path, of: str | None = None) -> list[Path]:
    """Return the folders that hold drafts of the file with that name, or of any."""
    found = folder.glob(f"{_DRAFT_PREFIX}*")
    return [each for each in found if of is None or each.name.rpartition(".")[0] == _folder_stem(of)]


def publish(draft: Path, path: Path) -> None:
    """Move a draft to its place in one step, once it is safely on the disk."""
    with draft.open("rb+") as written:
        os.fsync(written)
        if sys.platform == "darwin":  # where `fsync` stops at the drive's cache
            import fcntl

            with suppress(OSError):  # some disks cannot do more
                fcntl.fcntl(written, fcntl.F_FULLFSYNC)
    draft.replace(path)


def cause_of(error: OSError) -> str:
    """Return why a file could not be written, to end a sentence with."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return "the folder is read-only"
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return "its folder is not there"
    return system_reason(error)


def _folder_stem(name: str) -> str:
    """Return how a draft's folder starts. A long name is cut to fit, and gains a checksum to keep it distinct."""
    checksum = f"~{zlib.crc32(os.fsencode(name)):08x}" if len(name) > _LONGEST_NAME else ""
    return f"{_DRAFT_PREFIX}{name[:_LONGEST_NAME]}{checksum}"
