import csv

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from steward.files.reading.tables import read_table
from steward.rules import Rules
from steward.workspace import Workspace
from steward.workspace.exports import EXPORTS
from tests.gui.people import RULES, write
from tests.gui.user import User


def test_the_options_change_the_preview_and_the_file(reviewer: User) -> None:
    reviewer.find("reyle")
    reviewer.press("A", "Ctrl+6")
    assert "12 People − 7 In review = 5 Rows" in reviewer.reads()
    reviewer.choose(reviewer.page.export.options.pending, "apart")
    assert len(reviewer.export()) == 12
    reviewer.click("Only those that a person approved")
    assert "− 4 Not approved" in reviewer.reads()
    reviewer.choose(reviewer.page.export.format, "xlsx")
    reviewer.will_pick(reviewer.folder / "approved.xlsx")
    reviewer.click("Export…")
    table = read_table(reviewer.folder / "approved.xlsx")
    assert [row[table.headers.index("last_name")] for row in table.rows] == ["Reyle"]


def test_an_answered_sheet_is_applied_and_reported(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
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


def test_every_export_is_offered_with_only_its_own_options(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    reviewer.export()
    for name in EXPORTS.keys() - {"everything", "changes"}:
        reviewer.click(EXPORTS[name].title)
        assert " to export" in reviewer.sees()
        assert reviewer.page.export.options.campaign.isVisible() == ("owner" in EXPORTS[name].options)


def test_a_preset_keeps_its_filter_and_columns_through_new_rules(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    reviewer.click("Send list")
    reviewer.click("Filter…")
    reviewer.dialog.words["title"].setText("engineer")
    reviewer.press("Return")
    reviewer.click("Columns…")
    reviewer.click("Tick none")
    reviewer.dialog.list.findItems("email", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    reviewer.click("Use these")
    reviewer.click("Save as a preset")
    reviewer.type("Engineers")
    reviewer.press("Return", "Ctrl+5")
    reviewer.will_pick(write(reviewer.folder, "rules.toml", RULES.replace("Same email", "One email")))
    reviewer.click("Load from a file")
    reviewer.apply_rules()
    reviewer.press("Ctrl+5")
    reviewer.click("Save to a file")
    assert list(Rules.load(reviewer.folder / "rules.toml").exports) == ["Engineers"]
    reviewer.restart()
    reviewer.open(reviewer.folder / "people.steward")
    reviewer.press("Ctrl+6")
    reviewer.choose(reviewer.page.export.presets.choice, "Engineers")
    assert reviewer.export() == [{"email": "ada@larkmoor.example"}]
    reviewer.click("Delete preset")
    assert not reviewer.workspace.rules().exports


def test_a_send_list_offers_to_match_first_and_updates_follow_it(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    reviewer.click("Send list")
    reviewer.export()
    with Workspace.open(reviewer.workspace.path) as other:
        newer = write(reviewer.folder, "new.csv", "First name,Last name,Email\nZed,Quill,zed@fen.example\n")
        other.import_files([other.plan_import(newer)])
    reviewer.window.backend.notice_outside_changes()
    reviewer.wait()
    assert not reviewer.button("Export…").isEnabled()
    reviewer.click("Match, then preview")
    reviewer.click("Changes since an earlier export")
    assert [(row["change"], row["email"]) for row in reviewer.export("news.csv")] == [("added", "zed@fen.example")]


def test_a_crm_gets_updates_under_its_own_headers(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    reviewer.click("Survivor updates")
    reviewer.choose(reviewer.page.export.options.source, "crm")
    reviewer.choose(reviewer.page.export.options.crm, "salesforce")
    assert ("5", "Chief engineer") in [(row["Id"], row["Title"]) for row in reviewer.export()]


def test_every_export_is_in_view_on_a_small_screen(reviewer: User) -> None:
    reviewer.window.resize(1366, 748)  # less a title bar
    reviewer.press("Ctrl+6")
    assert reviewer.page.export.export_list.findChild(QScrollArea).verticalScrollBar().maximum() == 0
