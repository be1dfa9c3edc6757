"""A file past a limit is refused with its cause, within far less memory than reading it would take."""

import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path

import pytest
import xlsxwriter

from steward.files.reading import limits, rows
from steward.files.reading.tables import read_table
from steward.support.errors import CancelledError

READ_UNDER_A_CAP = """
import pathlib, resource, sys
from steward.support.errors import StewardError
from steward.files.reading.tables import read_table
in_use = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 300_000_000,) * 2)
try:
    read_table(pathlib.Path(sys.argv[1]))
except StewardError as error:
    print(error)
"""


def too_many_bytes(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)


def too_many_lines(path: Path) -> None:
    path.write_bytes(b"a,b\n" * (limits.MOST_LINES + 1))


def too_many_columns(path: Path) -> None:
    path.write_bytes((b"ab," * 600_000 + b"\n") * 30)


def too_many_cells(path: Path) -> None:
    path.write_bytes((b"," * 1_999 + b"\n") * 100_001)


def too_many_cells_once_filled_out(path: Path) -> None:
    path.write_text("Name,Email," + ",".join(f"Q{n}" for n in range(1_998)) + "\n" + "Ida,\n" * 100_001)


def too_long_a_cell(path: Path) -> None:
    path.write_text("Name,Notes\nIda,Hi\nUna," + "x" * 50_000_000)


def too_long_a_cell_in_many_lines(path: Path) -> None:
    path.write_text('Name,Notes\nIda,"' + ("x" * 10_000 + "\n") * 300 + '"\n')


def with_sheet(path: Path, write: Callable[[object], object]) -> None:
    """A workbook whose sheet's XML is written by hand."""
    plain = path.with_suffix(".xlsx")
    with xlsxwriter.Workbook(plain) as book:
        book.add_worksheet().write("A1", "Name")
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            with new.open(name, "w", force_zip64=True) as member:
                write(member) if name.endswith("sheet1.xml") else member.write(old.read(name))


def too_much_to_unpack(path: Path) -> None:
    with_sheet(path, lambda sheet: sheet.write(b"<worksheet/>"))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/media/image1.png", b"")
        archive.getinfo("xl/media/image1.png").file_size = limits.MOST_BYTES + 1


def a_far_cell_that_is_not_declared(path: Path) -> None:
    cells = '<row r="1"><c r="A1"><v>1</v></c></row><row r="900000"><c r="XFD900000"><v>1</v></c></row>'
    with_sheet(path, lambda sheet: sheet.write(f"<worksheet><sheetData>{cells}</sheetData></worksheet>".encode()))


def more_than_the_memory_holds(path: Path) -> None:
    path.write_bytes(b"a,b\n" * 5_000_000)


@pytest.mark.skipif(sys.platform != "linux", reason="The cap is set through /proc and setrlimit.")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (too_many_bytes, "larger than 2 GB"),
        (too_many_lines, "more than 10,000,000 lines"),
        (too_many_columns, "more than 2,000 columns"),
        (too_many_cells, "more than 200,000,000 cells"),
        (too_many_cells_once_filled_out, "more than 200,000,000 cells"),
        (too_long_a_cell, "the row on line 3 has more than 2,000,000 characters"),
        (too_long_a_cell_in_many_lines, "the row on line 2 has more than 2,000,000 characters"),
        (too_much_to_unpack, "unpacks to more than 2 GB"),
        (a_far_cell_that_is_not_declared, "as far as cell XFD900000"),
        (more_than_the_memory_holds, "not enough memory"),
    ],
)
def test_too_large_a_file_is_refused_under_a_memory_cap(tmp_path: Path, make: Callable, cause: str) -> None:
    make(path := tmp_path / "large")
    command = [sys.executable, "-c", READ_UNDER_A_CAP, path]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    path.unlink()
    assert (result.stderr, result.returncode) == ("", 0) and cause in result.stdout


def test_the_widest_file_and_a_very_long_cell_are_read(tmp_path: Path) -> None:
    headers = ["Name", "Email", *(f"Q{n}" for n in range(limits.MOST_COLUMNS - 2))]
    cells = ["Ida", "ida@tarn.example", "x" * 1_500_000, *["y"] * (limits.MOST_COLUMNS - 3)]
    (tmp_path / "wide.csv").write_text(",".join(headers) + "," * 14_000 + "\n" + ",".join(cells) + "," * 14_000)
    table = read_table(tmp_path / "wide.csv")
    assert (table.headers, table.rows) == (headers, [cells])


def test_formatting_far_beyond_the_table_is_no_reason_to_refuse(tmp_path: Path) -> None:
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("B3", ["Email", "ida@tarn.example"])
        sheet.write_blank("XFD1000000", None, book.add_format({"bold": True}))
    assert read_table(tmp_path / "book.xlsx").rows == [["ida@tarn.example"]]


def test_a_large_file_shares_repeated_cells_and_reads_the_same(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    lines = (f"{n},Ida,City {n % 7}" if n % 900 else f'{n},"Una\nBell"' for n in range(20_000))
    (path := tmp_path / "long.csv").write_text("id,Name,City\n" + "\n".join(lines) + "\n1,2,3,4\n")
    plain = read_table(path)
    monkeypatch.setattr(rows, "_ROWS_WORTH_SHARING", 0)
    shared = read_table(path)
    assert shared == plain and (len(plain.rows), plain.set_aside[0].line) == (20_000, 20_025)
    assert len({id(row[2]) for row in shared.rows}) == 8


def test_reading_reports_progress_and_can_be_cancelled(tmp_path: Path) -> None:
    (path := tmp_path / "long.csv").write_text("id,Name\n" + "1,Ida\n" * 5_000)
    shares = []

    def cancel_half_way(_: str, done: float) -> None:
        shares.append(done)
        if done > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        read_table(path, progress=cancel_half_way)
    assert len(shares) > 5 and shares == sorted(shares) and shares[-1] < 0.6
