"""The side-by-side desk, on files as wide as a CRM's."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtTest import QTest

from steward.gui.window.main_window import USUAL_SIZE
from steward.rules import Rules
from steward.workspace import Workspace
from tests.gui.people import RULES
from tests.gui.user import User

IDA = {
    "Contact ID": "",
    "First Name": "Ida",
    "Last Name": "Renwick",
    "Email": "ida.renwick@tarnwater.example",
    "Phone": "(202) 555-0143",
    "Account Name": "Tarnwater Logistics",
    "Title": "Buyer",
    "Mailing Street": "12 Fen Road",
    "Mailing City": "Columbus",
    "Mailing State/Province": "OH",
    "Mailing Zip/Postal Code": "43211",
    "Mailing Country": "United States",
    "Lead Source": "Webinar",
    "Department": "Purchasing",
    "Description": "Met at the spring fair and asked for a quote on cold storage. " * 12,
    "Industry": "Freight",
    "Territory": "East",
    "Tier": "Gold",
    "Contact Owner": "Raj Menon",
    "Last Activity": "2025-03-01",
    "Created Date": "2021-01-04",
}
MOVED = {"Email": "ida@norvik.example", "Account Name": "Norvik", "Lead Source": "Referral"}


def open_with(user: User, *changes: dict[str, str], rules: str = "") -> None:
    """Open a workspace with one version of Ida for each set of changes, under the ids C1, C2 and so on."""
    with (user.folder / "crm.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, IDA)
        writer.writeheader()
        writer.writerows(IDA | {"Contact ID": f"C{number}"} | each for number, each in enumerate(changes, 1))
    with Workspace.create(user.folder / "crm.steward") as workspace:
        workspace.import_files([workspace.plan_import(user.folder / "crm.csv")])
        if rules:
            workspace.ruleset.save(Rules.from_toml(rules))
        workspace.match()
    user.open(user.folder / "crm.steward")


def strangers(count: int) -> list[dict[str, str]]:
    names = ["Ida", "Tom", "Una", "Gus", "Ada", "Ned", "Eva", "Kit"][:count]
    return [{"First Name": name, "Email": f"{name}.renwick@tarnwater-logistics.example".lower()} for name in names]


def fields_in_view(user: User) -> list[str]:
    table, rows = user.comparison.grid.records, user.comparison.grid.model.rows
    bottoms = [table.rowViewportPosition(number) + table.rowHeight(number) for number in range(len(rows))]
    return [row.field.label for row, bottom in zip(rows, bottoms, strict=True) if bottom <= table.viewport().height()]


def verdicts(user: User) -> dict[str, str]:
    return {name: each.words for name, each in user.comparison.grid.model.verdicts.items()}


def sentences(user: User) -> tuple[str, str]:
    return user.comparison.case.in_favour.text(), user.comparison.case.against.text()


def test_twelve_fields_are_in_view_with_the_differences_first(user: User) -> None:
    open_with(user, {}, MOVED, rules=RULES)
    shown = fields_in_view(user)
    assert len(shown) >= 12
    assert shown[:3] == ["Email", "Company", "Lead Source"]
    assert {"First name", "Last name", "Phone"} <= set(shown)


def test_other_differences_never_push_a_name_out_of_view(user: User) -> None:
    own = ("Lead Source", "Department", "Description", "Industry", "Territory", "Tier", "Contact Owner")
    open_with(user, {}, MOVED | dict.fromkeys(own, "Something else"), rules=RULES)
    assert {"First name", "Last name", "Phone", "Postcode"} <= set(fields_in_view(user))
    assert set(own) <= {row.field.label for row in user.comparison.grid.model.rows}


def test_eight_records_with_long_values_fit_without_scrolling_sideways(user: User) -> None:
    open_with(user, *strangers(8), rules=RULES)
    grid = user.comparison.grid
    assert grid.model.golden_column == 8
    assert grid.records.horizontalScrollBar().maximum() == 0
    assert len(fields_in_view(user)) >= 12
    assert user.window.size() == USUAL_SIZE
    assert not grid.golden.isVisible()
    user.press("G")
    assert grid.golden.isVisible() and "Scroll for all 8 records" in user.sees()


def test_a_long_value_is_cut_short_until_all_is_asked_for(user: User) -> None:
    open_with(user, {}, MOVED | {"Description": "Short"}, rules=RULES)
    grid = user.comparison.grid

    def height() -> int:
        return grid.records.rowHeight([row.field.label for row in grid.model.rows].index("Description"))

    cut = height()
    assert cut < 3 * grid.fontMetrics().height()
    user.press("F")
    assert height() > 2 * cut


def test_a_sentence_for_and_one_against_lead_and_each_field_has_its_verdict(user: User) -> None:
    namesake = {"First Name": "Bill", "Email": "bill@tarnwater.example", "Mailing Street": ""}
    open_with(user, namesake, namesake | MOVED | {"First Name": "William", "Email": "", "Phone": ""})
    user.press("Ctrl+3", "Ctrl+A", "Return")
    assert sentences(user) == (
        "Same surname, postcode and job title; William and Bill are forms of one name.",
        "The employer differs.",
    )
    found = verdicts(user)
    assert [found[name] for name in ("first_name", "last_name", "company", "phone", "Lead Source")] == [
        *("Nickname", "Same", "Differs", "One is blank", "Differs")
    ]


def test_the_breakdown_is_one_key_away_and_in_words(user: User) -> None:
    user.click("Try the sample")
    assert "At the outset" not in user.sees()
    user.press("B")
    lines = [(line.name.text(), line.number.text()) for line in user.comparison.details.breakdown.lines]
    assert lines[0] == ("At the outset", "Strongly against")
    assert not any(character.isdigit() for _, weight in lines for character in weight)
    user.press("Down")
    assert "At the outset" in user.sees()


def test_every_item_of_the_sample_has_a_reason_each_way(user: User) -> None:
    user.click("Try the sample")
    for _ in range(25):
        in_favour, against = sentences(user)
        assert "Nothing" not in in_favour + against
        assert max(len(in_favour), len(against)) < 140
        user.press("Down")


def test_pinned_fields_stay_on_top_for_every_item_and_after_a_restart(user: User) -> None:
    open_with(user, {}, MOVED, rules=RULES)
    assert "Contact Owner" not in fields_in_view(user)
    user.press("I", "Shift+Tab")
    user.type("owner")
    user.press("Down", "Space", "Return")
    assert fields_in_view(user)[:2] == ["Contact Owner", "Email"]
    user.restart()
    user.open(user.folder / "crm.steward")
    assert fields_in_view(user)[0] == "Contact Owner"
    names = user.comparison.grid.records.verticalHeader().viewport()
    QTest.mouseClick(names, Qt.MouseButton.LeftButton, pos=names.rect().topLeft() + names.rect().center() / 40)
    user.wait()
    assert fields_in_view(user)[0] == "Email"


def test_a_heading_copies_its_id_or_opens_the_record(user: User, monkeypatch: pytest.MonkeyPatch) -> None:
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url.toEncoded().toStdString()))
    open_with(user, {}, MOVED | {"Contact ID": "C2 /ü"}, rules=RULES)
    heads = user.comparison.grid.records.heads
    QTest.mouseClick(heads.viewport(), Qt.MouseButton.LeftButton, pos=heads.id_area(1).center())
    assert QGuiApplication.clipboard().text() == "C2 /ü"
    user.press("H")
    user.pick("Copy its id, C1")
    assert QGuiApplication.clipboard().text() == "C1"
    user.press("H")
    user.pick("Open record 1 in crm…")
    user.type("https://crm.example/contact/{id}")
    user.press("Return")
    QTest.mouseClick(heads.viewport(), Qt.MouseButton.LeftButton, pos=heads.id_area(1).center())
    assert opened == ["https://crm.example/contact/C2%20%2F%C3%BC"]


def test_one_key_chooses_the_survivor_and_the_merge_plan_obeys(user: User) -> None:
    open_with(user, {}, MOVED, rules=RULES)

    def marks() -> list[str]:
        return [head.survives for head in user.comparison.grid.model.heads[:2]]

    by_rule = marks().index("survives")
    user.press("M")
    assert marks()[1 - by_rule] == "chosen" and not marks()[by_rule]
    user.press("Shift+M")
    assert marks()[by_rule] == "survives"
    user.press("M", "A")
    (row,) = user.workspace.exports.frame("merge-plan").to_dict("records")
    assert row["survivor_id"] == f"C{2 - by_rule}"


def test_five_strangers_are_not_merged_by_one_key_or_by_two(user: User) -> None:
    open_with(user, *strangers(5), rules=RULES)
    user.press("A")
    assert "Make these 5 people one?" in user.sees()
    user.press("A", "Return")
    assert user.dialog is None and user.workspace.browse.count() == 5
    user.press("A", "Y")
    assert user.workspace.browse.count() == 1


def test_an_unlikely_item_asks_first_and_a_likely_one_does_not(user: User) -> None:
    user.click("Try the sample")
    items = [each.item for each in user.workspace.review.queue.rows(user.workspace.review.queue.ids()).values()]
    pairs = sorted((item for item in items if item.records == 2), key=lambda item: item.probability)
    for item, asks in ((pairs[0], True), (pairs[-1], False)):
        user.page.routes.review.emit([item.id])
        user.wait()
        user.press("A")
        assert ("the chance that these are one person at only" in user.sees()) == asks
        user.press("Esc")
        assert user.are_together(item.left, item.right) != asks


def test_a_record_is_taken_out_with_its_number_and_the_rest_stay_undecided(user: User) -> None:
    open_with(user, *strangers(3), rules=RULES)
    user.press("4")
    assert len(user.comparison.view.records) == 3
    user.press("2")
    assert [record.source_id for record in user.comparison.view.records] == ["C1", "C3"]
    assert user.workspace.browse.count() == 3
    user.press("1", "A")
    assert user.are_together("crm:C1", "crm:C3") and user.workspace.review.queue.length() == 0
    user.workspace.match(refit=True)
    assert user.workspace.review.queue.length() == 0
    user.press("Ctrl+Z", "Ctrl+Z")
    assert len(user.comparison.view.records) == 3


def test_a_record_taken_out_of_an_automatic_merge_counts_against_the_spot_check(user: User) -> None:
    open_with(user, {}, {"Title": "Chemist"}, {"First Name": "Tom"}, rules=RULES)
    user.workspace.review.spot_checks.draw(1)
    user.page.routes.queue.emit("spot-check")
    user.wait()
    user.press("3")
    assert user.are_together("crm:C1", "crm:C2") and not user.are_together("crm:C1", "crm:C3")
    check = user.workspace.review.spot_checks.latest()
    assert (check.right, check.wrong) == (0, 1)


def test_a_colleagues_note_shows_without_the_details(reviewer: User) -> None:
    reviewer.find("holm")
    reviewer.press("T")
    reviewer.type("Asked Dana")
    reviewer.press("Return", "L")
    assert "Note: “Asked Dana”" in reviewer.sees()


def test_a_long_note_or_an_id_that_differs_comes_after_the_name(user: User) -> None:
    open_with(
        user,
        {"Tier": "0015g00000O5JyOAAV"},
        MOVED | {"Tier": "0015g00000Krn94AAB", "Description": "Short"},
        rules=RULES,
    )
    shown = fields_in_view(user)
    assert shown.index("Lead Source") < shown.index("Last name") < min(map(shown.index, ("Tier", "Description")))


def test_after_taking_a_record_out_the_queue_goes_on_from_where_it_was(user: User) -> None:
    families = {"Renwick": 4, "Holm": 3, "Okell": 3, "Reyle": 2}
    people = (
        each | {"Last Name": family, "Email": f"{family}.{each['Email']}"}
        for family, count in families.items()
        for each in strangers(count)
    )
    open_with(user, *people, rules=RULES)
    user.page.review.duplicates.order = "largest"
    user.page.review.duplicates.restarted.emit()
    first, second, *_ = user.page.review.list.ids
    user.press("4", "3")
    assert user.page.review.list.ids.index(first) > user.page.review.list.ids.index(second)
    user.press("N")
    assert user.page.review.list.selected_ids() == [second]


def test_keeping_a_likely_opt_out_apart_asks_first_and_the_advice_is_whole(user: User) -> None:
    user.click("Try the sample")
    user.search("Lindqvist")
    assert user.comparison.warning.text().endswith("If unsure, “Later” keeps them off send lists.")
    left = user.workspace.review.queue.length()
    user.press("N")
    assert "lets them be mailed" in user.sees() and user.dialog.windowTitle() == "Keep them apart?"
    user.press("Return")
    assert user.workspace.review.queue.length() == left
    user.press("N", "Y")
    assert user.workspace.review.queue.length() == left - 1
