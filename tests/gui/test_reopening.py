import itertools

from steward.gui.widgets.paged_list import FIRST_IDS
from tests.gui.people import make_stacks
from tests.gui.queues import pick_more
from tests.gui.user import User


def test_the_screen_the_filters_and_the_item_come_back_but_no_text_is_kept(reviewer: User) -> None:
    pick_more(reviewer, "Filter and sort…")
    reviewer.choose(reviewer.dialog.order, "name")
    reviewer.dialog.most.setValue(2)
    reviewer.choose(reviewer.dialog.source, "fair")
    reviewer.choose(reviewer.dialog.reason, "Same surname")
    reviewer.click("Show them")
    reviewer.find("brisco")
    reviewer.press("Ctrl+3")
    reviewer.tick("status", "Merged automatically")
    reviewer.restart()
    kept = (reviewer.folder / "settings.ini").read_text().lower().replace(str(reviewer.folder).lower(), "")
    assert not [word for word in ("brisco", "fair", "surname") if word in kept]
    reviewer.click("people")
    assert len(reviewer.listed()) == 3
    # The place in the queue outlasts a visit in which the queue was never looked at.
    reviewer.restart()
    reviewer.click("people")
    reviewer.press("Ctrl+2")
    assert "At most 2 records · from fair · Same surname" in reviewer.sees()
    assert (reviewer.comparison.title.text(), reviewer.page.review.list.currentIndex().row()) == ("Walt Brisco", 2)


def test_each_workspace_has_its_own_place(reviewer: User) -> None:
    first = reviewer.workspace.path
    reviewer.press("Ctrl+7")
    reviewer.open(make_stacks(reviewer.folder))
    assert reviewer.page.current.title == "Overview"
    reviewer.open(first)
    assert reviewer.page.current.title == "History"


def test_a_damaged_place_is_ignored(reviewer: User) -> None:
    path = reviewer.workspace.path
    reviewer.press("Ctrl+7", "Ctrl+W")
    reviewer.window.preferences.set_view_state(path, '{"screen": 1}')
    reviewer.open(path)
    assert reviewer.page.current.title == "Review"


def test_a_place_beyond_the_first_page_of_the_queue_comes_back(reviewer: User) -> None:
    surnames = ["".join(letters).title() + "son" for letters in itertools.product("bdfgklm", "aeiou", "bdfgklm")]
    rows = (f"{first},{last},{first}.{last}@fen.example\n" for last in surnames for first in ("Ivo", "Una"))
    reviewer.import_file("web.csv", "First name,Last name,Email\n" + "".join(rows))
    reviewer.press("Ctrl+2", "End", "Up")
    left_at = reviewer.page.review.list.selected_ids()
    assert reviewer.page.review.list.currentIndex().row() > FIRST_IDS
    reviewer.restart()
    reviewer.click("people")
    queue = reviewer.page.review.list
    assert queue.selected_ids() == left_at
    assert queue.viewport().rect().contains(queue.visualRect(queue.currentIndex()))
