import errno
import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from steward.files import writing
from steward.files.formulas import has_a_formula, neutralise
from steward.files.reading.tables import read_table
from steward.files.writing import write_table
from steward.support.errors import CancelledError, StewardError

FORMATS = ["out.csv", "out.xlsx"]
PIECES = [*",;\t|\"'=+-@ \n\r", "\r\n", "007", "NA", "é", "田中", "＝", "ann@acme.example", "Email", "Total", "_x000D_"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Cn"]), max_size=8
)


def test_csv_neutralises_formulas_but_not_phones_or_negative_numbers(tmp_path: Path) -> None:
    kept = ["+12025550143", "+44 20 7946 0000", "+1 (202) 555-0143", "+1 202 555 0143 x12", "-12.5", "O'Neil", "a=b"]
    neutralised = ["=1+1", "+SUM(A1)", "-2+3", "@handle", "\tx", "＝1", " =1", "'=1", "+1 202 555 0143+A1"]
    write_table(tmp_path / "out.csv", ["=Name"], ([cell] for cell in kept + neutralised))
    lines = ["\ufeff'=Name", *kept, *(f"'{cell}" for cell in neutralised), ""]
    assert (tmp_path / "out.csv").read_bytes() == "\r\n".join(lines).encode()


@pytest.mark.parametrize("name", FORMATS)
@settings(derandomize=True, deadline=None, max_examples=120)
@given(cells=st.lists(st.tuples(CELLS, CELLS), max_size=5))
@example(cells=[("=1+1", '="007"'), ("<r>a & b</r>", "'+12025550143"), ("a,b,c\nd,e,f", "x"), ("Total", "")])
def test_exports_read_back(tmp_path_factory: pytest.TempPathFactory, name: str, cells: list[tuple[str, str]]) -> None:
    path = tmp_path_factory.getbasetemp() / name
    headers, rows = ["entity_id", "last_name", "=Own, column"], [[f"E{n}", *pair] for n, pair in enumerate(cells)]
    write_table(path, headers, rows)
    # Detection is unreliable on a few random letters, so the next test covers it with real names.
    table = read_table(path)
    assert (table.headers, table.rows, table.set_aside) == (headers, rows, [])


@pytest.mark.parametrize("name", ["José Weiß", "Łukasz Dvořák", "Nguyễn Hường", "田中 太郎", "Иван", "علي", "Ann 🚀"])
def test_exports_in_any_script_read_back_unasked(tmp_path: Path, name: str) -> None:
    write_table(tmp_path / "out.csv", ["entity_id", "full_name"], [["E1", name]])
    assert read_table(tmp_path / "out.csv").rows == [["E1", name]]


@pytest.mark.parametrize("name", FORMATS)
def test_cancelling_leaves_the_earlier_file_and_nothing_else(tmp_path: Path, name: str) -> None:
    def rows() -> Iterator[list[str]]:
        yield ["ann@acme.example"]
        raise CancelledError

    (tmp_path / name).write_text("earlier")
    with pytest.raises(CancelledError):
        write_table(tmp_path / name, ["email"], rows())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "earlier")]


@pytest.mark.parametrize(
    ("name", "message"),
    [("out.pdf", r"out\.pdf.*\.csv or \.xlsx"), ("nowhere/out.csv", "nowhere does not exist"), ("a.csv", "a folder")],
)
def test_a_bad_path_is_refused(tmp_path: Path, name: str, message: str) -> None:
    (tmp_path / "a.csv").mkdir()
    with pytest.raises(StewardError, match=message):
        write_table(tmp_path / name, ["email"], [])


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(("code", "message"), [(errno.ENOSPC, "disk is full"), (errno.EACCES, "open in another")])
def test_a_failing_disk_is_explained(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, name: str, code: int, message: str
) -> None:
    def fail(descriptor: int) -> None:
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(StewardError, match=message):
        write_table(tmp_path / name, ["email"], [["ann@acme.example"]])
    assert list(tmp_path.iterdir()) == []


def test_what_excel_cannot_hold_is_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    with pytest.raises(StewardError, match=r"row 2 .*32,767 characters.*\.csv"):
        write_table(tmp_path / "out.xlsx", ["notes"], [["x" * 32_768]])
    monkeypatch.setattr(writing, "_XLSX_ROWS", 3)
    with pytest.raises(StewardError, match="at most 3 rows"):
        write_table(tmp_path / "out.xlsx", ["notes"], [["x"]] * 3)
    assert list(tmp_path.iterdir()) == []


PARTS = st.sampled_from(["'", " ", "\t", "=", "+", "-", "@", "＝", "\0", "1", "202 555 0143", "(", "X", "; ", "a"])


@given(st.lists(st.lists(PARTS, max_size=5).map("".join), min_size=1, max_size=3))
@example(["'", "a"])
@example(["+202 555 0143\0a"])
@settings(max_examples=500)
def test_one_look_at_many_cells_finds_the_formulas_that_each_would_show(cells: list[str]) -> None:
    assert has_a_formula("\n".join(cells)) == any(neutralise(cell) != cell for cell in cells)
