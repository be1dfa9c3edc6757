"""Opening a file that a person named, which may be anything."""

import codecs
from pathlib import Path

from steward.support.errors import StewardError
from steward.support.wording import system_reason


def refuse_workspace(path: Path) -> None:
    """Raise `StewardError` for a workspace. Only the name is looked at: opening it would drop a window's locks."""
    if path.suffix.lower() in (".steward", ".steward-wal", ".steward-shm", ".steward-journal"):
        raise StewardError(f"Cannot read {path.name}: it is a Steward workspace. Choose another file.")


def read_text(path: Path) -> str:
    """Return the text of a Unicode file. Raise `StewardError` if it cannot be read."""
    refuse_workspace(path)
    try:
        return as_text(path.read_bytes())
    except OSError as error:
        raise StewardError(f"Cannot read {path}: {system_reason(error)}.") from error
    except UnicodeError as error:
        raise StewardError(f"Cannot read {path.name}: save it as UTF-8 text.") from error


def as_text(data: bytes) -> str:
    """Decode UTF-8, or the UTF-16 that Windows PowerShell writes, with plain line ends. Raise `UnicodeError` if not."""
    text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    return text.replace("\r\n", "\n").replace("\r", "\n")
