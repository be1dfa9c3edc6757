"""A CSV file inside a ZIP file, as HubSpot and Mailchimp send large exports."""

import io
import zipfile
import zlib

from steward.files.reading import limits
from steward.files.table import UnreadableError
from steward.support.wording import joined

ZIP_SIGNATURE = b"PK\x03\x04"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)
_TABLE_SUFFIXES = (".csv", ".tsv")


def unzip_table(data: bytes) -> bytes | None:
    """Return the one table in a ZIP file, or None for anything else, such as a workbook.

    Raise `UnreadableError` if the file is damaged or too large, or holds several tables.
    """
    if not data.startswith(ZIP_SIGNATURE):
        return None
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                return None
            tables = [each for each in archive.infolist() if _is_table(each.filename)]
            if len(tables) > 1:
                # Mailchimp's has the subscribed in one file and the unsubscribed in another.
                names = joined([each.filename for each in tables[:5]])
                raise UnreadableError(f"it holds several tables, such as {names}. Unpack it first, and use each")
            limits.check_bytes(sum(each.file_size for each in tables))
            return archive.read(tables[0]) if tables else None
    except ZIP_ERRORS as error:
        raise UnreadableError("it is damaged, or is a ZIP file with a password. Unpack it first") from error


def _is_table(name: str) -> bool:
    return name.lower().endswith(_TABLE_SUFFIXES) and not name.startswith("__MACOSX/")
