import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox

from steward.files.reading.tables import read_table
from steward.rules import Rules
from steward.workspace import Workspace
from steward.workspace.exports import EXPORTS
from tests.gui.more_exports import pick_export
from tests.gui.people import RULES, write
from tests.gui.user import User


def test_the_options_change_the_preview_and_the_file(reviewer: User) -> None:
    reviewer.find("reyle")
    reviewer.press("A", "Ctrl+6")
    reviewer.click("Share the clean list")
    assert "12 People − 7 In review = 5 Rows" in reviewer.reads()
    reviewer.choose(reviewer.page.export.options.pending, "apart")
    assert len(reviewer.export()) == 12
    reviewer.click("More options")
    reviewer.click("Only those that a person approved")
    assert "− 4 Not approved" in reviewer.reads()
    reviewer.choose(reviewer.page.export.format, "xlsx")
    reviewer.will_pick(reviewer.folder / "approved.xlsx")
    reviewer.click("Export…")
    table = read_table(reviewer.folder / "approved.xlsx")
    assert [row[table.headers.index("last_name")] for row in table.rows] == ["Reyle"]


def test_an_answered_sheet_is_applied_and_reported(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    pick_export(reviewer, "Review sheet")
    rows = reviewer.export("sheet.csv")
    answers = {"crm:1": "A", "fair:1": "A", "crm:2": "A"}
    with (reviewer.folder / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"answer": answers.get(row["record"], "")} for row in rows)
    pick_export(reviewer, "Apply an answered sheet…")
    assert "1 item (1 merged whole, 0 split); 2 had none, and 1 could not be used." in reviewer.sees()
    assert reviewer.are_together("crm:1", "fair:1")


def test_every_export_is_offered_with_only_its_own_options(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    reviewer.export()
    clicks = {
        "golden": "Share the clean list",
        "crm-updates": "Update the CRM",
        "merge-plan": "2. Merge",
        "send-list": "Send a campaign",
    }
    options = reviewer.page.export.options
    for name in (*clicks, *sorted(EXPORTS.keys() - {"everything", "changes", *clicks})):
        reviewer.click(clicks[name]) if name in clicks else pick_export(reviewer, EXPORTS[name].title)
        assert options.what == name and " to export" in reviewer.sees()
        reviewer.click("More options")
        assert options.campaign.isVisible() == ("owner" in EXPORTS[name].options)
    pick_export(reviewer, EXPORTS["changes"].title)
    reviewer.click("Go to Frozen copies")
    assert "There is no frozen copy yet" in reviewer.sees()


def test_a_preset_keeps_its_filter_and_columns_through_new_rules(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    reviewer.click("More options")
    reviewer.page.export.options.limit.setValue(5)
    reviewer.wait()
    reviewer.click("Filter…")
    reviewer.dialog.words["title"].setText("engineer")
    reviewer.press("Return")
    reviewer.click("Columns…")
    reviewer.click("Tick none")
    reviewer.dialog.list.findItems("email", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    reviewer.click("Use these")
    reviewer.click("Save these choices")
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
    assert reviewer.page.export.options.limit.isVisible() and reviewer.page.export.options.limit.value() == 5
    reviewer.click("Delete it")
    assert not reviewer.workspace.rules().exports


def test_a_send_list_offers_to_match_first_and_updates_follow_it(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    reviewer.export()
    with Workspace.open(reviewer.workspace.path) as other:
        newer = write(reviewer.folder, "new.csv", "First name,Last name,Email\nZed,Quill,zed@fen.example\n")
        other.import_files([other.plan_import(newer)])
    reviewer.window.backend.notice_outside_changes()
    reviewer.wait()
    assert not reviewer.button("Export…").isEnabled()
    reviewer.click("Match, then preview")
    pick_export(reviewer, "Changes since an earlier export")
    assert [(row["change"], row["email"]) for row in reviewer.export("news.csv")] == [("added", "zed@fen.example")]


def test_a_crm_gets_updates_under_its_own_headers(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    reviewer.click("Update the CRM")
    reviewer.choose(reviewer.page.export.options.source, "crm")
    reviewer.choose(reviewer.page.export.options.crm, "salesforce")
    assert ("5", "Chief engineer") in [(row["Id"], row["Title"]) for row in reviewer.export()]


def test_a_newcomer_gets_a_send_list_and_is_shown_its_folder(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    (folder := reviewer.folder / "R&D #1 100%").mkdir()
    reviewer.press("Ctrl+6")
    inputs = [each for kind in (QCheckBox, QComboBox) for each in reviewer.page.export.findChildren(kind)]
    assert sum(each.isVisible() for each in inputs) == 3
    assert "No list of unsubscribes has been loaded" in reviewer.sees()
    reviewer.will_pick(folder / "out.csv")
    reviewer.press("Space")
    assert "13 people − 9 in review = 4." in reviewer.sees() and f"In {folder}" in reviewer.sees()
    reviewer.click("Open the folder")
    assert opened == [folder.as_posix()] and "no program to open it" in reviewer.sees()
    assert "wb@norvik.example" not in (folder / "out.csv").read_text("utf-8")


def test_the_update_for_a_crm_leads_to_the_same_sources_merge_plan(reviewer: User) -> None:
    reviewer.workspace.review.merge(["fair:3", "fair:4"])
    reviewer.press("Ctrl+6")
    reviewer.click("Update the CRM")
    reviewer.choose(reviewer.page.export.options.source, "fair")
    reviewer.will_pick(reviewer.folder / "up.csv")
    reviewer.click("Export…")
    assert "before you merge anything" in reviewer.sees()
    reviewer.click("OK")
    assert reviewer.button("2. Merge").isChecked() and reviewer.button("Update the CRM").isChecked()
    assert reviewer.page.export.options.settings()["source"] == "fair"


def test_a_crm_cannot_be_updated_without_its_ids(user: User) -> None:
    user.import_file("fair.csv", "Name,Email\nIda Renwick,ida@tarn.example\n")
    user.press("Ctrl+6")
    user.click("Update the CRM")
    assert "with its id column" in user.sees() and not user.button("Export…").isEnabled()


def test_no_option_is_in_force_unseen_or_lost_on_the_way_back(reviewer: User) -> None:
    options = reviewer.page.export.options
    reviewer.page.routes.export_of.emit("send-list", {"contacted_days": 3, "limit": 2, "columns": ["email"]})
    reviewer.wait()
    assert options.campaign.days.isVisible()
    reviewer.click("See who is left out")
    reviewer.click("Back to the send list")
    reviewer.click("Fewer options")
    assert reviewer.button("More options").text() == "More options (2 in use)"
    assert [list(row) for row in reviewer.export()] == [["email"]] * 2


def test_tab_goes_down_the_options_and_keys_open_the_rest(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    export = reviewer.page.export
    for goal in ("Share the clean list", "Send a campaign"):
        reviewer.click(goal)
        reviewer.click("More options")
        export.options.fold.parentWidget().parentWidget().parentWidget().setFocus()
        heights = []
        while reviewer.press("Tab") or export.options.isAncestorOf(focus := QApplication.focusWidget()):
            heights.append(focus.mapTo(export.options.fold, focus.rect().topLeft()).y())
        assert len(heights) == (9 if goal.startswith("Share") else 11) and heights == sorted(heights)
    export.goals.more.setFocus()
    reviewer.press("Space")
    assert QApplication.activePopupWidget() is export.goals.menu and not export.goals.more.isChecked()
    export.goals.menu.close()
