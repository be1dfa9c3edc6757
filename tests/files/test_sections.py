from pathlib import Path

import pytest

from steward.files.reading.tables import read_table
from steward.files.table import Table

REPORT = """Attendee Report
Topic,Webinar ID,Viewers
Spring briefing,81122,2
Hosts
Attended,Name,Email
Yes,Hal Verrin,hal@larkmoor.example
Attendees
Attended,Email,Name
Yes,runa@a.example,Runa Eskdale
Yes,piers@a.example,Piers Oakhurn

Late arrivals
Attended,Email,Name
No,tova@a.example,Tova Sayle
"""


def read(folder: Path, text: str) -> Table:
    (folder / "report.csv").write_text(text, "utf-8")
    return read_table(folder / "report.csv")


def test_the_sections_with_the_main_columns_are_read_and_the_rest_set_aside(tmp_path: Path) -> None:
    table = read(tmp_path, REPORT)
    assert table.headers == ["Attended", "Email", "Name", "Report section"]
    assert [row[2] for row in table.rows] == ["Runa Eskdale", "Piers Oakhurn", "Tova Sayle"]
    assert [row.line for row in table.set_aside] == [3, 6]
    assert table.notes == [
        "The file has 4 sections. Rows were read from: “Attendees” (line 8), “Late arrivals” (line 13)."
    ]


def test_a_row_of_data_after_a_gap_starts_no_section(tmp_path: Path) -> None:
    text = "Name,Came by,Prefers,Town,Email\nAnn,Web,Post,Ely,ann@a.example\n\nBob,Email,Mobile,Rye,none\n"
    table = read(tmp_path, text + "Cy,Web,Post,Ely,cy@a.example\n")
    assert (len(table.rows), table.set_aside, table.notes) == (3, [], [])


HEAD = "First name,Last name,Email\n"
RUNA, PIERS = "Runa,Eskdale,runa@a.example\n", "Piers,Oakhurn,piers@a.example\n"


@pytest.mark.parametrize(
    "total", ["Totaal Tennis: 1,,", "Summe,,1", "Tennis total,1,12.50", "Összesen: 1,,", "Razem 1"]
)
def test_the_totals_of_sections_are_nobody(tmp_path: Path, total: str) -> None:
    table = read(tmp_path, f"Tennis,,\n{HEAD}{RUNA}{total}\n,,\nHockey,,\n{HEAD}{PIERS}{total}\n")
    assert [(row[0], row[-1]) for row in table.rows] == [("Runa", "Tennis"), ("Piers", "Hockey")]
    assert (table.set_aside, table.notes[-1]) == ([], "Skipped as totals: lines 4 and 9.")


def test_totals_under_one_header_are_nobody(tmp_path: Path) -> None:
    table = read(tmp_path, f"{HEAD}{RUNA}Totaal Tennis: 1,,\n,,\n{PIERS}Totaal: 2,,\n")
    assert [row[0] for row in table.rows] == ["Runa", "Piers"]


def test_a_lone_name_is_neither_a_title_nor_a_total(tmp_path: Path) -> None:
    table = read(tmp_path, f"{HEAD}{RUNA}Total Fitness,,\n,,\nTova,,\nGarrow (deceased),,\n{PIERS}")
    assert (len(table.headers), len(table.rows)) == (3, 5)
