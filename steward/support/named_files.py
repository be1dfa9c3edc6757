"""Opening a file that a person named, which may be anything."""

from pathlib import Path

from steward.support.errors import StewardError
from steward.support.wording import system_reason


def refuse_workspace(path: Path) -> None:
    """Raise `StewardError` for a workspace. Only the name is looked at: opening it would drop a window's locks."""
    if path.suffix in (".steward", ".steward-wal", ".steward-shm", ".steward-journal"):
        raise StewardError(f"Cannot read {path.name}: it is a Steward workspace. Choose another file.")


def read_text(path: Path) -> str:
    """Return the text of a UTF-8 file. Raise `StewardError` if it cannot be read."""
    refuse_workspace(path)
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise StewardError(f"Cannot read {path}: {system_reason(error)}.") from error
    except UnicodeError as error:
        raise StewardError(f"Cannot read {path.name}: save it as UTF-8 text.") from error
