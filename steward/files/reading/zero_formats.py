"""The numbers that a workbook shows with leading zeros, such as the postcode 01067, which it stores as 1067."""

import posixpath
import re
import zipfile
from collections.abc import Iterable
from xml.etree import ElementTree

# Excel's own ZIP code, ZIP+4 and Social Security formats, and any run of zeros.
_ZEROS = re.compile(r"0{2,}(?:-0+)*")
_MOST_BYTES_IN_PART = 50_000_000


def zero_formats(archive: zipfile.ZipFile) -> dict[bytes, str]:
    """Return, by style number, the formats that are made of zeros."""
    styles = _part(archive, "xl/styles.xml")
    codes = {
        each.get("numFmtId"): re.sub(r'[\\"]', "", each.get("formatCode", ""))
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number).encode(): code for number, code in enumerate(used) if _ZEROS.fullmatch(code)}


def sheet_part(archive: zipfile.ZipFile, sheet: str) -> str | None:
    """Return the name of the archive's member that holds a sheet's cells, or None."""
    targets = {each.get("Id"): each.get("Target", "") for each in _part(archive, "xl/_rels/workbook.xml.rels")}
    for each in _part(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        if each.get("name") == sheet:
            link = next((value for key, value in each.attrib.items() if key.endswith("}id")), None)
            name = posixpath.normpath(posixpath.join("/xl", targets.get(link, ""))).lstrip("/")
            return name if name in archive.namelist() else None
    return None


def formatted_cells(blocks: Iterable[bytes], formats: dict[bytes, str]) -> Iterable[tuple[bytes, int, str]]:
    """Yield the column letters, row number and format of each cell that has one of the formats."""
    styled = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>]*? s="(%b)"[^>/]*>' % b"|".join(formats))
    return ((letters, int(row), formats[style]) for block in blocks for letters, row, style in styled.findall(block))


def with_leading_zeros(number: float, code: str) -> str | None:
    """Return a number as a format of zeros shows it, or None unless it is whole and fits the format."""
    digits = str(int(number)).zfill(code.count("0")) if float(number).is_integer() and number >= 0 else ""
    if len(digits) != code.count("0"):
        return None
    return code.replace("0", "{}").format(*digits)


def _part(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    if name not in archive.namelist() or archive.getinfo(name).file_size > _MOST_BYTES_IN_PART:
        return ElementTree.Element("missing")
    return ElementTree.fromstring(archive.read(name))
