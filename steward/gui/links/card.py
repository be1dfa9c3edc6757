"""On a person's page, their account and household. On a company's, its family and its people."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from steward.gui.backend import Backend
from steward.gui.links.wording import by_id, reason_for, whereabouts
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.tables import TextTable, on_open
from steward.gui.widgets.text import ElidedLabel, Label, month
from steward.support.wording import counted, joined
from steward.workspace.entities import CHILD_OF, GoldenEntity, Link

_MOST_PEOPLE = 200
_HEADINGS = ("Name", "About")


class _Line(NamedTuple):
    entity: int
    name: str
    about: str
    why: str


class _Lines(QFrame):
    """A heading and a table of people or companies, each of which can be opened."""

    opened = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.heading, self.table, self._lines = ElidedLabel(role="heading"), TextTable(name, _HEADINGS), list[_Line]()
        self.table.horizontalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.why = Label(role="muted", wrap=True)
        """The reason for the selected line, or why there are none."""
        self.setLayout(column(self.heading, (self.table, 100), self.why, STRETCH, spacing=4))
        self.table.itemSelectionChanged.connect(self._say_why)
        on_open(self.table, self._open)

    def show_lines(self, heading: str, lines: list[_Line], if_none: str, selected: int = 0) -> None:
        self._lines = lines
        self.heading.setText(heading)
        self.table.fill((line.name, line.about) for line in lines)
        self.table.setColumnWidth(1, 0)
        self.table.setVisible(bool(lines))
        self.why.setText(if_none)
        self.table.selectRow(selected)
        self._say_why()

    def _selected(self) -> _Line | None:
        position = self.table.currentRow()
        return self._lines[position] if 0 <= position < len(self._lines) else None

    def _say_why(self) -> None:
        if line := self._selected():
            self.why.setText(line.why)

    def _open(self) -> None:
        if line := self._selected():
            self.opened.emit(line.entity)


class LinksCard(QFrame):
    """Shows whom one person or company is linked to, and why."""

    opened = Signal(list)
    """A record of someone to show in their place."""
    link_wanted, unlink_wanted = Signal(), Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self.companies, self.people = _Lines("Linked companies"), _Lines("Linked people")
        self._link, self._unlink = (
            button("", self.link_wanted.emit, "link"),
            button("Unlink", self.unlink_wanted.emit, "link"),
        )
        self._sources = ElidedLabel(role="muted")
        foot = framed(row(self._link, self._unlink, STRETCH, self._sources, spacing=14))
        self.setProperty("role", "card")
        self.setLayout(column((row((self.companies, 1), (self.people, 1), spacing=14), 1), foot, spacing=4, margins=10))
        for part in (self.companies, self.people):
            part.opened.connect(lambda entity: self.opened.emit([entity]))

    def has_any(self, entity: GoldenEntity) -> bool:
        """Tell whether there is anything to show: the workspace has links, or the person has a household."""
        workspace = self._backend.workspace
        return workspace.entities.links.is_in_use() or (workspace.kind.is_of_people and bool(self._household(entity)))

    def show_entity(self, entity: GoldenEntity) -> None:
        workspace, key = self._backend.workspace, entity.entity.id
        links, is_person = workspace.entities.links, workspace.kind.is_of_people
        self._link.setText("Choose the account… (J)" if is_person else "Choose the parent… (J)")
        self._unlink.setVisible(links.link_of(key) is not None)
        self._sources.setText(f"In {joined(list(dict.fromkeys(record.source for record in entity.records)))}")
        waiting = "Steward asks under Review, in “Links”." if links.question(key) else ""
        if is_person:
            self.companies.show_lines("Account", list(self._accounts(key)), waiting or "No account is known.")
            self.people.show_lines("Household", household := self._household(entity), "")
            self.people.setVisible(bool(household))
            return
        family = self._family(key)
        own = next((position for position, line in enumerate(family) if line.entity == key), 0)
        self.companies.show_lines("Family", family, waiting or "It has no parent and no subsidiary.", own)
        staff = sorted(
            (each for each in links.links_to(key) if each.relation != CHILD_OF), key=lambda each: each.is_past
        )
        now = sum(not each.is_past for each in staff)
        heading = counted(now, "person", "people") + f", and {len(staff) - now:,} who left" * (len(staff) > now)
        heading += f" (the first {_MOST_PEOPLE})" * (len(staff) > _MOST_PEOPLE)
        self.people.show_lines(heading, self._staff(staff[:_MOST_PEOPLE]), "Nobody is known to work here.")

    def _accounts(self, person: int) -> Iterator[_Line]:
        links = self._backend.workspace.entities.links
        found = [*filter(None, [links.link_of(person)]), *links.past_accounts(person)]
        companies = by_id(self._backend.workspace, (link.to_entity for link in found))
        for link in found:
            company = companies[link.to_entity]
            yield _Line(link.to_entity, company.label, _left(link) or whereabouts(company), reason_for(link))

    def _household(self, entity: GoldenEntity) -> list[_Line]:
        home = self._backend.workspace.lists.households.household_of(entity.entity.id)
        return [_Line(each.entity.id, each.label, "same home", home.why) for each in home.others] if home else []

    def _family(self, company: int) -> list[_Line]:
        links = self._backend.workspace.entities.links
        if len(family := links.family(company)) < 2:
            return []
        members, parents, depth, lines = by_id(self._backend.workspace, family), links.parents(family), {0: -1}, []
        for key in family:
            depth[key] = depth[parents.get(key, 0)] + 1
            name = "│ " * max(depth[key] - 1, 0) + "└ " * (depth[key] > 0) + members[key].label
            link = links.link_of(key)
            about = "this one" if key == company else whereabouts(members[key])
            lines.append(_Line(key, name, about, reason_for(link) if link else "The ultimate parent"))
        return lines

    def _staff(self, staff: list[Link]) -> list[_Line]:
        people = by_id(self._backend.workspace, (link.from_entity for link in staff))
        return [
            _Line(link.from_entity, person.label, _left(link) or person.values.get("title", ""), reason_for(link))
            for link in staff
            for person in [people[link.from_entity]]
        ]


def _left(link: Link) -> str:
    """Return when a past link was last seen, or "" for a present one."""
    return "" if not link.is_past else f"until {month(link.last_seen)}" if link.last_seen else "formerly"
