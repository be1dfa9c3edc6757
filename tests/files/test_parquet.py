"""Parquet files, and typed values as text."""

import subprocess
import sys
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import pytest

from steward.files.reading.predictions import read_predictions
from steward.files.reading.tables import read_table
from steward.files.reading.typed import as_text
from steward.support.errors import StewardError


@pytest.fixture
def arrow():
    return pytest.importorskip("pyarrow")


@pytest.fixture
def write(arrow):
    def write(path, columns, **options):
        pytest.importorskip("pyarrow.parquet").write_table(arrow.table(columns), path, **options)
        return path

    return write


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (None, ""),
        (float("nan"), ""),
        (True, "true"),
        (False, "false"),
        (9007199254740993, "9007199254740993"),
        (12125550101.0, "12125550101"),
        (2.0**60, "1.1529215046068470E+18"),
        (0.1, "0.1"),
        (Decimal("12345678901234567890123456789012345"), "12345678901234567890123456789012345"),
        (Decimal("1E+3"), "1000"),
        (Decimal("0.00"), "0"),
        (Decimal("12.50"), "12.50"),
        (date(1984, 3, 4), "1984-03-04"),
        (datetime(2026, 1, 2, 1, tzinfo=timezone(timedelta(hours=2))), "2026-01-01 23:00:00+00:00"),
        (b"\x00", "0"),
        ("Zoë".encode(), "Zoë"),
        (b"\xff\x01", "ff01"),
        (UUID(int=1), "00000000-0000-0000-0000-000000000001"),
        (["a@tarn.example", None, "b@tarn.example"], "a@tarn.example; b@tarn.example"),
        ({"since": date(2026, 1, 2)}, '{"since": "2026-01-02"}'),
    ],
)
def test_values_become_faithful_text(value, text):
    assert as_text(value) == text


def test_a_parquet_file_keeps_its_ids_dates_and_opt_outs(desk, write, arrow):
    columns = {
        "id": [9007199254740993, 9007199254740992, None],
        "name": ["Ida Renwick", "Una Bell", "Walt Brisco"],
        "email": arrow.array(["ida@tarn.example", "una@fen.example", "walt@weir.example"]).dictionary_encode(),
        "postcode": ["00501", None, None],
        "unsubscribed": [True, False, None],
        "updated_at": arrow.array([1_767_225_600_123_456_789, None, None], arrow.timestamp("ns", "Europe/Oslo")),
        "score": arrow.array([0.1, None, 3], arrow.float32()),
    }
    plan = desk.ws.plan_import(write(desk.folder / "crm.parquet", columns), id_column="id")
    assert plan.table.rows[1] == ["9007199254740992", "Una Bell", "una@fen.example", "", "false", "", ""]
    desk.ws.import_files([plan])
    desk.ws.match()
    (ida,) = desk.entity("crm:9007199254740993").records
    assert (ida.values["postcode"], ida.values["score"], ida.as_of) == ("00501", "0.1", "2026-01-01T00:00:00")
    assert {row["email"] for row in desk.export("send-list")} == {"una@fen.example", "walt@weir.example"}


def test_sparks_folder_of_parts_is_one_table(tmp_path, write):
    folder = tmp_path / "crm"
    folder.mkdir()
    (folder / "_SUCCESS").touch()
    (folder / ".part-0.parquet.crc").write_bytes(b"crc")
    for number, born in enumerate([datetime(1601, 1, 1), datetime(9999, 12, 31)]):
        write(folder / f"part-{number}.parquet", {"id": [number], "born": [born]}, use_deprecated_int96_timestamps=True)
    assert read_table(folder).rows == [["0", "1601-01-01 00:00:00"], ["1", "9999-12-31 00:00:00"]]
    write(folder / "part-2.parquet", {"born": [None], "id": [2]})
    with pytest.raises(StewardError, match="have different columns"):
        read_table(folder)
    (folder / "country=NO").mkdir()
    with pytest.raises(StewardError, match="without partitions"):
        read_table(folder)


def test_predictions_are_read_without_the_values_compared(tmp_path, write):
    columns = {"match_weight": [1.5], "id_l": [1], "id_r": [2], "name_l": ["Ida"], "name_r": ["Ada"], "mw_name": [4.0]}
    predictions = read_predictions(write(tmp_path / "scores.parquet", columns))
    assert predictions.table.rows == [["1.5", "1", "2", "4"]]
    assert (predictions.id_column, predictions.weights()) == ("id", [1.5])


def test_a_cut_off_file_is_refused(tmp_path, write):
    path = write(tmp_path / "crm.parquet", {"name": ["Ida Renwick"]})
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(StewardError, match="damaged"):
        read_table(path)


def test_text_that_starts_like_parquet_is_text(tmp_path):
    (tmp_path / "golf.csv").write_text("PAR1,name\n4,Ida Renwick\n")
    assert read_table(tmp_path / "golf.csv").headers == ["PAR1", "name"]


def test_without_the_extra_the_message_names_the_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    (tmp_path / "crm.parquet").write_bytes(b"PAR1\x15\x04")
    with pytest.raises(StewardError, match=r"pip install '\.\[parquet\]'"):
        read_table(tmp_path / "crm.parquet")


@pytest.mark.usefixtures("arrow")
def test_results_are_the_same_without_pyarrow(demo_folder, tmp_path):
    """With pyarrow, pandas keeps strings in another type, whose methods give other answers."""
    script = "import sys; sys.modules['pyarrow'] = None; from steward.cli import main; main()"
    subprocess.run([sys.executable, "-c", script, "demo", "--no-window", "-o", tmp_path], check=True)
    for name in ("golden.csv", "crosswalk.csv"):
        assert (tmp_path / name).read_bytes() == (demo_folder / name).read_bytes()
