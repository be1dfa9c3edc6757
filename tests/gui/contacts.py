"""A short list of invented people to see as a table, and how a person works on it."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from steward.gui.screens.records.table.grid import Grid
from steward.rules import Rules
from steward.workspace import Workspace
from tests.gui.people import RULES, write
from tests.gui.user import User

CONTACTS = """\
id,First name,Last name,Email,Phone,Title,Country,Seats,Notes,Unsubscribed,Last modified
1,Walt,Brisco,walt@larkmoor.example,,VP Sales,Germany,40,=1+1,no,2025-01-10
2,Greta,Holm,greta@larkmoor.example,,VP Finance,Germany,5,"two
lines",yes,2025-02-11
3,Mira,Okell,mira@larkmoor.example,+12025550143,VP Sales,Germany,120,"say ""hi""\tthere",no,2025-03-12
4,Anna,Reyle,anna@larkmoor.example,,Clerk,Germany,,,no,2025-04-13
5,Ada,Voss,ada@gmial.com,,VP Sales,France,9,,no,2025-05-14
6,Finn,TARNWATER,finn@larkmoor.example,,Pilot,France,300,,no,2025-06-15
7,Gus,Lind,info@larkmoor.example,,Baker,Deutschland,12,,no,2025-07-16
8,Annika,Reyle,annika@norvik.example,,Lawyer,,7,,no,2025-08-17
"""
EVERYONE = ["Walt", "Greta", "Mira", "Anna", "Ada", "Finn", "Gus", "Annika"]
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def make_contacts(folder: Path) -> Path:
    with Workspace.create(folder / "contacts.steward") as workspace:
        workspace.import_files([workspace.plan_import(write(folder, "crm.csv", CONTACTS))])
        workspace.ruleset.save(Rules.from_toml(RULES))
        workspace.match()
        return workspace.path


def grid(user: User) -> Grid:
    return user.page.records.table.grid


def click_at(user: User, whom: str, name: str, held: Qt.KeyboardModifier = PLAIN) -> QPoint:
    table = grid(user)
    index = table.rows.index(user.listed().index(whom), table.rows.names.index(name))
    table.scrollTo(index)
    table.setFocus()
    QTest.mouseClick(table.viewport(), LEFT, held, table.visualRect(index).center())
    return table.visualRect(index).center()


def click_heading(user: User, name: str, on_chevron: bool = False) -> None:
    table = grid(user)
    column = table.rows.names.index(name)
    table.scrollTo(table.rows.index(0, column))
    across = table.columnViewportPosition(column) + (table.columnWidth(column) - 12 if on_chevron else 20)
    QTest.mouseClick(table.headings.viewport(), LEFT, pos=QPoint(across, 10))
    user.wait()


def show_columns(user: User, *names: str) -> None:
    user.page.records.table.columns.choose(["first_name", *names])
    user.wait()


def add_filter(user: User, label: str, way: str = ""):
    user.click("Add filter")
    user.pick(label)
    card = next(iter(user.page.records.filters.cards.values()))
    if way:
        user.choose(card.way, way)
    return card


def counts(user: User, name: str) -> dict[str, str]:
    return {each.label: each.figure for each in user.page.records.filters.cards[name].values.lines}


def marks(user: User, whom: str) -> str:
    role = Qt.ItemDataRole.AccessibleTextRole
    return grid(user).rows.headerData(user.listed().index(whom), Qt.Orientation.Vertical, role)


def click_named(user: User, name: str) -> None:
    """A button that has only a sign, by what a screen reader calls it."""
    buttons = user.front.findChildren(QPushButton)
    (found,) = (each for each in buttons if each.isVisible() and each.accessibleName() == name)
    assert found.isEnabled()
    found.click()
    user.wait()
