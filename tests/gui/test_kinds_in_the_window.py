"""People and companies in one window."""

from pathlib import Path

import pytest

from steward.workspace import jobs
from tests.gui.people import write
from tests.gui.user import User

PEOPLE = """id,First name,Last name,Email,Title
P1,Ida,Renwick,ida@tarn.example,Buyer
P2,Ida,Renwick,ida@tarn.example,Director
P3,Sam,Ferrowby,,
P4,Sam,Ferrowby,,
"""
FIRMS = """id,Account Name,Website,Email,Industry
F1,Larkmoor Ltd,larkmoor.example,info@larkmoor.example,Freight
F2,Larkmoor,larkmoor.example,,Freight
F3,Fenwyck Tools,fenwyck.example,ida@tarn.example,Tools
F4,Fenwyck Tools,fenwyck-tools.example,,Tools
"""
UNCLEAR = "Name\nNorvik\nWeir\n"


def pick(user: User, **files: str) -> None:
    user.will_pick(*(write(user.folder, f"{name}.csv", text) for name, text in files.items()))
    user.press("Ctrl+I")


def kinds_to_import(user: User) -> list[str]:
    return [form.kind.value for form in user.window.import_page.forms]


def record(user: User, ref: str) -> int:
    return user.workspace.entities.get([ref])[0].entity.id


@pytest.fixture
def both(user: User) -> User:
    pick(user, firms=FIRMS, people=PEOPLE)
    user.click("Import and match")
    return user


def test_one_kind_shows_no_switch_until_another_is_imported_and_none_once_that_is_undone(user: User) -> None:
    user.import_file("people.csv", PEOPLE)
    assert not user.page.sidebar.kinds.isVisible() and not user.window.menus.switch.isVisible()
    user.import_file("firms.csv", FIRMS)
    user.press("Ctrl+3", "Ctrl+9")
    assert user.window.windowTitle() == "people (companies) – Steward"
    user.press("Ctrl+Z")
    user.click("Undo the import")
    assert not user.page.sidebar.kinds.isVisible() and user.window.windowTitle() == "people – Steward"
    assert user.listed() == ["Ida", "Sam", "Sam"]


def test_each_file_has_its_own_kind_and_an_unclear_one_follows(user: User) -> None:
    pick(user, names=UNCLEAR, firms=FIRMS, more=FIRMS.replace("F", "G"))
    page = user.window.import_page
    assert kinds_to_import(user) == ["company"] * 3
    user.choose(page.forms[1].kind, "place")
    assert kinds_to_import(user) == ["place"] * 3
    pick(user, people=PEOPLE)
    assert kinds_to_import(user) == ["person", "place", "place", "person"]
    user.choose(page.forms[0].kind, "place")
    assert page.tabs.tabText(3) == "people.csv · people"
    user.click("Import and match")
    assert {each.name: each.kind.name for each in user.workspace.imports.sources()} == {
        "names": "place",
        "firms": "place",
        "more": "place",
        "people": "person",
    }
    assert user.workspace.kind.name == "person"


def test_a_known_source_keeps_its_kind(both: User) -> None:
    pick(both, names=UNCLEAR)
    (form,) = both.window.import_page.forms
    form.source.setEditText("firms")
    assert (form.kind.value, form.kind.isEnabled()) == ("company", False)
    form.source.setEditText("firms 2")
    assert (form.kind.value, form.kind.isEnabled()) == ("person", True)


def test_each_kind_is_reviewed_and_exported_and_an_undo_turns_to_its_kind(both: User) -> None:
    both.click("Review the companies")
    assert both.comparison.title.text() == "Fenwyck Tools"
    both.press("N", "Ctrl+9")
    assert both.comparison.title.text() == "Sam Ferrowby"
    assert both.page.sidebar.kinds.buttons["company"].accessibleName() == "Work on the companies: 0 left to review"
    both.press("Ctrl+Z")
    assert both.workspace.kind.name == "company" and both.comparison.title.text() == "Fenwyck Tools"
    both.press("N")
    both.page.routes.export_of.emit("golden", {})
    both.wait()
    assert [row["company"] for row in both.export()] == ["Larkmoor Ltd", "Fenwyck Tools", "Fenwyck Tools"]


def test_the_overview_leads_to_the_other_kinds_queue(both: User) -> None:
    both.press("Ctrl+2", "N", "Ctrl+0")
    assert both.page.overview.next_step.title.text() == "Next: Review 1 possible duplicate among the companies"
    both.click("Review the companies")
    assert both.comparison.title.text() == "Fenwyck Tools"


def test_a_route_to_records_of_the_other_kind_turns_to_it(both: User) -> None:
    both.page.routes.records.emit([record(both, "firms:F1")])
    both.wait()
    assert both.page.current is both.page.records and both.comparison.title.text() == "Larkmoor Ltd"
    both.page.routes.review.emit([record(both, "people:P3")])
    both.wait()
    assert both.page.current is both.page.review and both.comparison.title.text() == "Sam Ferrowby"
    both.page.routes.entity_list.emit("Only one", [both.workspace.entities.get(["firms:F1"])[0].id])
    both.wait()
    assert both.listed("company") == ["Larkmoor Ltd"]


def test_each_kind_keeps_its_filters_and_its_table_over_a_restart(both: User) -> None:
    both.press("Ctrl+3")
    both.search("ida")
    both.click("Companies")
    assert len(both.listed("company")) == 3
    both.page.records.feed.change(sort_by="company")
    both.click("People")
    assert both.listed() == ["Ida"]
    both.page.records.feed.change(sort_by="first_name", descending=True)
    both.press("Ctrl+9")
    path = both.workspace.path
    both.restart()
    both.open(path)
    assert both.listed("company") == ["Fenwyck Tools", "Fenwyck Tools", "Larkmoor Ltd"]
    both.press("Ctrl+9")
    assert both.listed() == ["Sam", "Sam", "Ida"]


def test_changed_rules_wait_for_their_kind_and_are_not_lost_unasked(both: User) -> None:
    both.press("Ctrl+9", "Ctrl+5")
    both.page.rules.cascade.set_thresholds(0.2, 0.99)
    both.press("Ctrl+9")
    assert not both.page.rules.has_changes
    both.press("Ctrl+W")
    assert "Your changes under Rules for companies have not been applied." in both.sees()
    both.press("Escape", "Ctrl+9")
    both.apply_rules()
    learned = [both.workspace.of_kind(each).rules().matching.learned.merge_at for each in ("person", "company")]
    assert learned == [0.9, 0.99]


def test_sources_show_every_kind_and_a_narrow_window_can_switch(both: User) -> None:
    assert [row[:3] for row in both.rows(both.page.sources.table)] == [
        ["firms", "Companies", "4"],
        ["people", "People", "4"],
    ]
    assert "Account Name → Name" in both.sees()
    both.window.resize(960, 540)
    both.wait()
    both.page.rail.screens.click()
    both.pick("Work on the companies: 1 left to review")
    assert both.workspace.kind.name == "company"


def test_the_sample_opens_on_the_people_and_an_undone_link_returns_to_its_question(user: User) -> None:
    user.open(Path(jobs.demo(user.folder / "sample").workspace))
    assert user.page.current is user.page.review and user.page.sidebar.kinds.held == ["person", "company"]
    assert user.workspace.kind.name == "person"
    user.press("Ctrl+9")
    user.page.routes.queue.emit("links")
    question = user.workspace.entities.links.questions()[-1]
    refs = question.entity, question.candidates[0].entity
    user.window.backend.decide(lambda workspace: workspace.review.links.link(*refs))
    user.wait()
    user.press("Ctrl+Z")
    assert user.workspace.kind.name == "company" and user.page.current.list.selected_ids() == [question.entity]
