from pathlib import Path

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
    assert table.headers == ["Attended", "Email", "Name"]
    assert [row[2] for row in table.rows] == ["Runa Eskdale", "Piers Oakhurn", "Tova Sayle"]
    assert [row.line for row in table.set_aside] == [3, 6]
    assert table.notes == [
        "The file has 4 sections. Rows were read from: “Attendees” (line 8), “Late arrivals” (line 13)."
    ]


def test_a_row_of_data_after_a_gap_starts_no_section(tmp_path: Path) -> None:
    text = "Name,Came by,Prefers,Town,Email\nAnn,Web,Post,Ely,ann@a.example\n\nBob,Email,Mobile,Rye,none\n"
    table = read(tmp_path, text + "Cy,Web,Post,Ely,cy@a.example\n")
    assert (len(table.rows), table.set_aside, table.notes) == (3, [], [])
