"""A DataFrame gives the table that its clean CSV file would."""

import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from steward.files.reading import limits
from steward.files.reading.frames import read_frame
from steward.files.reading.tables import read_table
from steward.support.data_files import sample_path
from steward.support.errors import StewardError


def cells_of(column):
    frame = pd.DataFrame({"name": "Ida", "value": column})
    return [value for _, value in read_frame(frame, "crm").rows]


@pytest.mark.parametrize("name", ["marketo.csv", "companies.csv"])
def test_a_frame_of_text_gives_what_its_file_does(name):
    frame = pd.read_csv(sample_path(name), dtype=str, keep_default_na=False, na_values=[""])
    table, from_file = read_frame(frame, "crm"), read_table(sample_path(name))
    assert (table.path, table.headers, table.rows) == (Path("crm"), from_file.headers, from_file.rows)


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        (pd.Series([None, np.nan, pd.NaT, pd.NA, Decimal("NaN"), "NA"], dtype=object), ["", "", "", "", "", "NA"]),
        (pd.Series([12125550101, None, 0.5]), ["12125550101", "", "0.5"]),
        (pd.Series([9007199254740993, 7]), ["9007199254740993", "7"]),
        (pd.Series([9007199254740993, None], dtype="Int64"), ["9007199254740993", ""]),
        (pd.Series([0.1, 10115, None], dtype="float32"), ["0.1", "10115", ""]),
        (pd.Series([0.1, 10115, None], dtype="Float32"), ["0.1", "10115", ""]),
        (pd.Series([0.1, 10115, None], dtype="Float64"), ["0.1", "10115", ""]),
        (pd.Series([0.1, 10115, None], dtype="Sparse[float]"), ["0.1", "10115", ""]),
        (pd.Series([True, False]), ["true", "false"]),
        (pd.Series([True, False, None], dtype="boolean"), ["true", "false", ""]),
        (pd.Series(["00501", None], dtype="string"), ["00501", ""]),
        (pd.Series(["Lead", None], dtype="category"), ["Lead", ""]),
        (pd.Series([10115.0, None], dtype="category"), ["10115", ""]),
        (pd.Series([9007199254740993, None], dtype="Int64").astype("category"), ["9007199254740993", ""]),
        (pd.to_datetime(["1984-03-04", None]), ["1984-03-04", ""]),
        (pd.to_datetime(["2026-01-02 00:00", "2026-01-02 09:30"]), ["2026-01-02 00:00:00", "2026-01-02 09:30:00"]),
        (pd.to_datetime(["2026-01-02", None]).tz_localize("Europe/Oslo"), ["2026-01-01 23:00:00+00:00", ""]),
        (pd.Series([date(1984, 3, 4), None]), ["1984-03-04", ""]),
        (pd.Series([np.float64(0.1), np.int64(7), np.True_, "x"], dtype=object), ["0.1", "7", "true", "x"]),
        (pd.Series([np.array([1.0, 2.0]), ["a", pd.NA, "b"], []]), ["1; 2", "a; b", ""]),
    ],
)
def test_typed_values_become_text(column, cells):
    assert cells_of(column) == cells


def test_arrow_values_become_text():
    arrow = pytest.importorskip("pyarrow")
    columns = {
        "id": [9007199254740993, None],
        "name": arrow.array(["Ida", "Una"]).dictionary_encode(),
        "emails": [["a@tarn.example", "b@tarn.example"], None],
        "opted_out": [True, None],
        "score": arrow.array([0.1, None], arrow.float32()),
        "born": [date(1984, 3, 4), None],
        "updated": arrow.array([1_767_225_601, None], arrow.timestamp("s", "Europe/Oslo")),
    }
    frame = arrow.table(columns).to_pandas(types_mapper=pd.ArrowDtype)
    ida, una = read_frame(frame, "crm").rows
    assert ida[:4] == ["9007199254740993", "Ida", "a@tarn.example; b@tarn.example", "true"]
    assert ida[4:] == ["0.1", "1984-03-04", "2026-01-01 00:00:01+00:00"]
    assert una == ["", "Una", "", "", "", "", ""]


def test_column_names_become_unique_text():
    frame = pd.DataFrame([list("abcdef")], columns=["Email", "Email", 2024, None, " Job\ntitle ", 1.0])
    assert read_frame(frame, "crm").headers == ["Email", "Email (2)", "2024", "Column 4", "Job title", "1"]


def test_only_the_named_levels_of_an_index_are_columns():
    frame = pd.DataFrame({"id": [7, 7], "name": ["Ida", "Una"]}, index=[5, 3])
    assert read_frame(frame, "crm").rows == [["7", "Ida"], ["7", "Una"]]
    for indexed in (frame.set_index("id"), frame.set_index("id", append=True)):
        table = read_frame(indexed, "crm")
        assert (table.headers, table.rows) == (["id", "name"], [["7", "Ida"], ["7", "Una"]])


def test_blank_rows_are_left_out_and_the_frame_is_unchanged():
    frame = pd.DataFrame({"name": ["Ida", None], "postcode": [10115, None]})
    before = frame.copy()
    assert read_frame(frame, "crm").rows == [["Ida", "10115"]]
    assert frame.equals(before)


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (pd.DataFrame(), "it is empty"),
        (pd.DataFrame(columns=["name"]), "it is empty"),
        (pd.DataFrame(index=[1, 2]), "it is empty"),
        (pd.DataFrame({"name": [None, " "]}), "it is empty"),
        (pd.DataFrame({("name", "first"): ["Ida"]}), "its columns have several levels"),
        (pd.DataFrame(np.ones((1, limits.MOST_COLUMNS + 1))), "it has more than 2,000 columns"),
        (pd.DataFrame(index=range(limits.MOST_LINES + 1)), "it has more than 10,000,000 lines"),
        (pd.DataFrame(np.broadcast_to(1, (200_001, 1_000)), copy=False), "it has more than 200,000,000 cells"),
        (pd.DataFrame({"note": ["x" * (limits.MOST_CHARACTERS_IN_ROW + 1)]}), "the row on line 2 has more than"),
    ],
)
def test_a_frame_that_cannot_be_read_is_refused_with_the_reason(frame, reason):
    with pytest.raises(StewardError, match=f"Cannot read crm: {reason}"):
        read_frame(frame, "crm")


def test_importing_the_reader_does_not_load_pandas():
    script = "import sys, steward.files.reading.frames; sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
