"""A walk through every screen, queue and dialog, on data that is written like markup."""

from collections.abc import Iterator

from steward.gui.screens.sources.refitting import REFIT
from steward.gui.widgets.controls import Choice
from tests.gui.more_exports import pick_export
from tests.gui.people import RULES, write
from tests.gui.queues import choose_queue, pick_more
from tests.gui.user import User

MARKUP = "<b>R&D"
FILE = f"""id,First name,Last name,Email,Title,{MARKUP} column
1,{MARKUP},Brisco,walt@larkmoor.example,{MARKUP} lead,{MARKUP} one
2,{MARKUP}s,Brisco,wb@norvik.example,{MARKUP} {"long" * 500},{MARKUP} two
"""
ACCOUNTS = f"""id,Account Name,Website
A1,{MARKUP} Larkmoor,larkmoor.example
A2,{MARKUP} Larkmoor,larkmoor-tools.example
A3,{MARKUP} Weir {"long" * 50},larkmoor.example
"""


def tour(user: User) -> Iterator[None]:
    """Stops at every screen and dialog."""
    user.start_import("R&D.csv", FILE)
    user.window.import_page.forms[0].source.setEditText(MARKUP)
    yield
    user.click("More settings")
    yield
    user.click("Import and match")
    yield from sources_tour(user)
    user.press("Ctrl+5")
    user.will_pick(write(user.folder, "rules.toml", RULES.replace("Same surname", MARKUP)))
    user.click("Load from a file")
    yield
    user.click("Apply")
    yield
    user.click("Apply")
    user.press("Ctrl+2", "F")
    for name in ("Filter and sort…", "Bulk accept…"):
        pick_more(user, name)
        yield
        user.press("Esc")
    yield from queues_tour(user)
    for field, number in (("title", 1), ("title", 2)):
        user.click_cell(field, number)
        user.press("T")
        user.type(MARKUP)
        user.press("Return", "P")
    for key in ("S", "E", "X", "A", "O", "I", "F1"):
        user.press(key)
        assert user.dialog
        yield
        user.press("Esc")
    user.press("B")
    yield
    user.press("B", "Ctrl+5")
    yield
    user.click("Cleaning rules")
    yield
    user.press("Esc")
    rules = user.page.rules
    yield
    user.click("More rules")
    user.show_tab("Merge policies")
    user.click("Add a policy")
    user.type(MARKUP)
    user.press("Return")
    for number in filter(rules.tabs.isTabVisible, range(rules.tabs.count())):
        user.show_tab(rules.tabs.tabText(number))
        yield
    user.apply_rules()
    user.press("Ctrl+6")
    pick_export(user, "Frozen copies")
    user.click("Freeze today")
    user.type(MARKUP)
    yield
    user.click("Freeze it")
    yield
    user.click("Compare")
    yield from suppression_tour(user)
    for number in "012345678":
        user.press(f"Ctrl+{number}")
        yield
    yield from table_tour(user)
    user.press("Ctrl+3", "Return")
    yield
    user.click("Erase")
    yield
    user.press("Esc")
    yield from links_tour(user)
    user.press("Ctrl+W")
    yield


def links_tour(user: User) -> Iterator[None]:
    user.import_file("accounts.csv", ACCOUNTS)
    user.press("Ctrl+2")
    choose_queue(user, "links")
    yield
    user.press("J")
    yield
    user.press("Esc", "1", "Ctrl+5")
    user.show_tab("Accounts")
    yield
    user.press("Ctrl+9", "Ctrl+2", "D")
    yield
    user.press("Return", "Ctrl+3", "Return")
    yield


def table_tour(user: User) -> Iterator[None]:
    user.press("Ctrl+3")
    user.click("Columns")
    user.click("Tick all")
    yield
    user.click("Show these")
    user.click("Add filter")
    user.pick(f"{MARKUP} column".replace("&", "&&"))
    user.tick(f"{MARKUP} column", user.page.records.filters.cards[f"{MARKUP} column"].values.lines[0].label)
    user.click("Save the filter")
    user.type(MARKUP)
    yield
    user.press("Return")
    yield
    for entry in ("Suppress…", "Set…"):
        user.click("Change all in view")
        user.pick(entry)
        yield
        if entry == "Set…":
            user.choose(user.dialog.findChild(Choice), "title")
            user.type(f"{MARKUP} chief")
            user.press("Return")
            yield
        user.press("Esc")


def suppression_tour(user: User) -> Iterator[None]:
    user.press("Ctrl+4")
    user.click("Add one")
    user.type("walt@larkmoor.example")
    user.choose(user.dialog.reason, "opportunity")
    user.dialog.list.setEditText(MARKUP)
    user.dialog.note.setText(MARKUP)
    yield
    user.click("Suppress")
    yield
    user.click("OK")
    for tab in ("Consent columns", "Contradicted opt-outs", "Lists"):
        user.show_tab(tab)
        yield
    user.will_pick(user.folder / "R&D.csv")
    for name in ("Paste", "Load a list", "Screen a file", "Remove", "Leaving out"):
        user.click(name)
        yield
        user.press("Esc")
    user.press("Ctrl+6")
    for goal in ("Update the CRM", "Share the clean list", "Send a campaign"):
        user.click(goal)
        yield
    user.click("More options")
    yield
    for name in ("Filter", "Columns", "Save these choices"):
        user.click(name)
        yield
        user.press("Esc")
    user.will_pick(user.folder / "out.csv")
    user.click("Export…")
    yield
    user.press("Esc")


def sources_tour(user: User) -> Iterator[None]:
    yield
    for name in ("Rename", "Link to your CRM"):
        user.click(name)
        yield
        user.press("Esc")
    user.click("More  ▾")
    user.pick(REFIT)
    yield
    user.press("Esc")
    (user.folder / "R&D.csv").unlink()
    user.click("Run again")
    yield
    write(user.folder, "R&D.csv", FILE + "3,Ida,Renwick,ida@post.example,Buyer,three\n")
    user.click("Run again")
    assert user.dialog
    yield
    user.press("Esc")


def queues_tour(user: User) -> Iterator[None]:
    for name in ("patterns", "spot-check", "disputes", "due", "job-changes", "links", "duplicates"):
        choose_queue(user, name)
        yield
