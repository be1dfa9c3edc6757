"""The rules for golden records, set in the forms and checked in the values that result."""

import pytest

from steward.gui.screens.rules.golden.target_table import TargetTable
from steward.rules import Rules
from tests.gui.people import RULES, STACKS, write
from tests.gui.queues import choose_queue, export_queue
from tests.gui.user import User

EVERY_SECTION = (
    RULES
    + """
[importing]
same_person_when_email_changes = false
[survivorship]
source_column = "Instance"
human_entered.Owner = ["East"]
types.phone = { rule = "all", standardise = true }
fields.Event = { rule = "append", dated_by = "updated_at", verified_by = "Standing", prefer_verified = false }
best_record = { points = { Stack = { A = 40.5 } }, points_lost_per_day = 0.123456 }
[policies.Sales]
sources = ["West", "East"]
best_record.order = [{ by = "lowest_id" }]
[refresh]
every = { title = "never", Owner = "weekly" }
"""
)


def open_tab(user: User, name: str) -> None:
    user.press("Ctrl+5")
    if not user.page.rules.tabs.isVisible():
        user.click("More rules")
    user.show_tab(name)


def go_to_cell(table: TargetTable, label: str, column: int = 0) -> None:
    labels = [table.verticalHeaderItem(each).text().strip() for each in range(table.rowCount())]
    table.setCurrentCell(labels.index(label), column)
    table.setFocus()


def set_rule(user: User, label: str, rule: str) -> None:
    open_tab(user, "Which value wins")
    go_to_cell(user.page.rules.survivorship.table, label)
    user.choose(user.page.rules.survivorship.rule, rule)


def ida(user: User, *fields: str) -> list[str]:
    return [user.workspace.browse.cluster(["stacks:C9"]).golden[name].value for name in fields]


def test_a_field_overrides_its_type_and_applying_needs_no_match(keeper: User) -> None:
    keeper.press("Ctrl+5")
    for label, rule in (("All fields", "oldest"), ("All other text", "minimum"), ("Event", "append")):
        set_rule(keeper, label, rule)
    assert keeper.button("Apply").text() == "Apply…"
    keeper.apply_rules()
    assert ida(keeper, "company", "Owner", "Event") == ["Tarn", "Amy", "2025-01-01: Webinar; 2025-01-20: Demo"]
    assert keeper.workspace.history.actions(1)[0].type == "rules"
    go_to_cell(keeper.page.rules.survivorship.table, "All other text")
    keeper.click("Remove this rule")
    keeper.apply_rules()
    assert ida(keeper, "Owner") == ["Zed"]


def test_the_source_of_truth_by_a_columns_values(keeper: User) -> None:
    open_tab(keeper, "Source of truth")
    tab = keeper.page.rules.source_of_truth
    keeper.choose(tab.column, "Instance")
    stacks, east, north, west = range(4)
    for label, source, key in (("All fields", north, "N"), ("All fields", west, "F"), ("Owner", east, "H")):
        go_to_cell(tab.table, label, source)
        keeper.press(key)
    assert keeper.rows()[tab.table.currentRow()][stacks:] == [
        "–",
        "Human-entered",
        "Choice 2",
        "Choice 1",
        "Current, best spelling",
    ]
    keeper.apply_rules()
    assert ida(keeper, "title", "Owner") == ["Senior Buyer", "Zed"]


def test_the_best_record_by_score_and_by_strict_order(keeper: User) -> None:
    keeper.press("Ctrl+5")
    set_rule(keeper, "All fields", "best_record")
    keeper.show_tab("Best record")
    tab = keeper.page.rules.best_record
    keeper.choose(tab.picker.column, "Stack")
    assert tab.picker.value.count() == 4
    tab.picker.value.setEditText("A")
    tab.points.setValue(40)
    keeper.click("Give points")
    keeper.apply_rules()
    assert ida(keeper, "Owner") == ["Zed"]
    keeper.click("Add to the order")
    keeper.choose(keeper.dialog.picker.column, "Standing")
    keeper.choose(keeper.dialog.picker.value, "Active")
    keeper.click("Add the value")
    keeper.click("Use this order")
    keeper.click("Down")
    keeper.click("Up")
    keeper.apply_rules()
    keeper.press("Ctrl+3", "Return")
    assert keeper.golden("Owner") == ("Amy", "best record · 1")
    assert [bool(head.survives) for head in keeper.comparison.grid.model.heads] == [True, False, False, False]


def test_a_policy_is_made_viewed_exported_renamed_and_removed(keeper: User) -> None:
    open_tab(keeper, "Source of truth")
    rules = keeper.page.rules
    keeper.choose(rules.source_of_truth.column, "Instance")
    keeper.show_tab("Merge policies")
    keeper.click("Add a policy")
    keeper.type("Sales")
    keeper.press("Return")
    for text in ("East", "West", "Edit its rules"):
        keeper.click(text)
    set_rule(keeper, "Owner", "oldest")
    keeper.apply_rules()
    keeper.press("Ctrl+3", "Return")
    assert keeper.golden("Owner")[0] == "Bo"
    keeper.choose(keeper.page.records.desk.policy, "Sales")
    assert [keeper.golden(name)[0] for name in ("Owner", "title")] == ["Zed", "Senior Buyer"]
    keeper.press("Ctrl+6")
    keeper.click("Share the clean list")
    keeper.choose(keeper.page.export.options.policy, "Sales")
    assert [row["Owner"] for row in keeper.export()] == ["Zed"]
    open_tab(keeper, "Merge policies")
    keeper.click("Rename")
    keeper.type("Field sales")
    keeper.press("Return")
    keeper.apply_rules()
    assert keeper.workspace.rules().policies["Field sales"].sources == ["East", "West"]
    keeper.click("Remove")
    keeper.apply_rules()
    keeper.press("Ctrl+3", "Return")
    assert keeper.golden("Owner")[0] == "Bo"


def test_the_cadence_and_a_changed_email(keeper: User) -> None:
    open_tab(keeper, "Refresh and re-import")
    for field, cadence in (("email", "never"), ("company", "never"), ("Owner", "weekly")):
        keeper.choose(keeper.page.rules.refreshing.cadences[field], cadence)
    keeper.click("A record whose email changes")
    keeper.apply_rules()
    keeper.press("Ctrl+8")
    choose_queue(keeper, "due")
    assert [(row["value"], row["due_since"]) for row in export_queue(keeper)] == [
        ("Bo", "2025-02-08"),
        ("Kim", "2025-03-08"),
    ]
    before = keeper.workspace.entities.get(["stacks:C12"])[0].id
    keeper.import_file("stacks.csv", STACKS.replace("una@fen", "una@weir"))
    assert keeper.workspace.entities.get([before])[0].is_retired


def test_each_form_keeps_what_the_others_set(keeper: User) -> None:
    open_tab(keeper, "What is compared")
    keeper.will_pick(write(keeper.folder, "in.toml", EVERY_SECTION))
    keeper.click("Load from a file")
    keeper.click("Match only across sources")
    keeper.show_tab("Refresh and re-import")
    keeper.click("An email is due")
    expected = Rules.from_toml(EVERY_SECTION + "email_on_bounce = false").with_matching(across_sources_only=True)
    keeper.will_pick(keeper.folder / "out.toml")
    keeper.click("Save to a file")
    keeper.apply_rules()
    assert Rules.load(keeper.folder / "out.toml") == keeper.workspace.rules() == expected


def test_rules_that_name_a_vanished_column_can_be_put_right(keeper: User) -> None:
    keeper.import_file("extra.csv", "id,Last name,Email,Tier\n1,Yates,bo@weir.example,Gold")
    imported = keeper.workspace.history.next_undo().id
    keeper.press("Ctrl+5")
    set_rule(keeper, "Tier", "longest")
    keeper.apply_rules()
    keeper.page.routes.undo.emit(imported)
    keeper.click("Undo the import")
    go_to_cell(keeper.page.rules.survivorship.table, "Tier (not in the workspace)")
    keeper.click("Remove this rule")
    keeper.apply_rules()
    assert keeper.workspace.rules().survivorship.fields == {}


@pytest.mark.parametrize(("points", "shown"), [(1_000_000, "1000000"), (12_345.67, "12345.67")])
def test_points_keep_every_digit(keeper: User, points: float, shown: str) -> None:
    open_tab(keeper, "Best record")
    tab = keeper.page.rules.best_record
    keeper.choose(tab.picker.column, "Stack")
    tab.picker.value.setEditText("A")
    tab.points.setValue(points)
    keeper.click("Give points")
    assert tab.points.text() == shown
    assert keeper.rows() == [["Stack", "A", f"+{shown}"]]
