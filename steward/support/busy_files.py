"""Moving and deleting files on Windows, which does neither while any program has the file open.

A virus scanner or a sync client opens each new file for a moment, so a refusal is final only once it has lasted.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import sleep

IN_USE = (32, 33)
"""Windows' codes for a file that another program has open or locked."""
_ACCESS_DENIED = 5  # also what replacing an open file gives
_WAITS = (0.02, 0.08, 0.2, 0.4, 0.6, 0.7)  # seconds


def windows_code(error: OSError) -> int | None:
    """Return Windows' own code for an error, if it gave one."""
    return getattr(error, "winerror", None)


def replace(source: Path, target: Path) -> None:
    """Move a file into another's place in one step. Raise `OSError` if that fails."""
    _when_free(lambda: source.replace(target))


def check_can_be_replaced(path: Path) -> None:
    """Raise `OSError` if a file is there, and is kept in its place by a program that has it open."""
    with suppress(FileNotFoundError):
        _when_free(lambda: path.rename(path))  # changes nothing, but needs the same access


def delete(path: Path) -> None:
    """Delete a file if it is there. Raise `OSError` if that fails."""
    _when_free(lambda: path.unlink(missing_ok=True))


def discard(path: Path) -> None:
    """Delete a file if that can be done. It is for tidying up, which must not fail the work or hide its error."""
    with suppress(OSError):
        delete(path)


def _when_free(change: Callable[[], object]) -> None:
    for wait in (*_WAITS, None):
        try:
            change()
            return
        except PermissionError as error:
            if wait is None or windows_code(error) not in (*IN_USE, _ACCESS_DENIED):
                raise
            sleep(wait)
