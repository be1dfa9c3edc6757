import csv

from steward.files.reading import read_table
from tests.gui.user import User


def test_the_options_change_the_preview_and_the_file(reviewer: User) -> None:
    reviewer.find("reyle")
    reviewer.press("A", "Ctrl+5")
    assert "5 rows to export, 7 held back" in reviewer.sees()
    reviewer.choose(reviewer.bench.export.options.pending, "apart")
    assert len(reviewer.export()) == 12
    reviewer.click("Only those that a person approved")
    assert "Held back: 4 people not approved by a person." in reviewer.sees()
    reviewer.choose(reviewer.bench.export.format, "xlsx")
    reviewer.will_pick(reviewer.folder / "approved.xlsx")
    reviewer.click("Export…")
    table = read_table(reviewer.folder / "approved.xlsx")
    assert [row[table.headers.index("last_name")] for row in table.rows] == ["Reyle"]


def test_an_answered_sheet_is_applied_and_reported(reviewer: User) -> None:
    reviewer.press("Ctrl+5")
    reviewer.click("Review sheet")
    rows = reviewer.export("sheet.csv")
    answers = {"crm:1": "A", "fair:1": "A", "crm:2": "A"}
    with (reviewer.folder / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"answer": answers.get(row["record"], "")} for row in rows)
    reviewer.click("Apply an answered sheet")
    assert "1 item (1 merged whole, 0 split); 2 had none, and 1 could not be used." in reviewer.sees()
    assert reviewer.are_together("crm:1", "fair:1")
