"""Making the columns that come through links, from the table of companies and who is linked to which."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from steward.model.kinds import Field
from steward.model.memberships import Numbers
from steward.model.records import entity_id
from steward.rules.filters import (
    ACCOUNT_ENTITY,
    ACCOUNT_LINK,
    ACCOUNT_NAME,
    PARENT,
    PEOPLE,
    ULTIMATE_PARENT,
    account_column,
)
from steward.table.columns import Codes, Column, DistinctTexts, Flags, LinkedColumn
from steward.table.table import Links, Table

NO_ACCOUNT, OPEN_QUESTION, LINKED = "no account", "open question", "linked"
"""What a person's link column says."""
_NONE = -1


def with_links(table: Table, links: Links, fields: Mapping[str, Field], of_people: bool) -> Table:
    """Return a table of people or of companies with those of its linked columns that `fields` has."""
    accounts = _Accounts(list(links.accounts.values()), links)
    columns = accounts.for_people(table.ids, fields) if of_people else accounts.for_companies(table.ids, fields)
    found = {each.field.name: each for each in columns}
    return table.with_linked([found[name] for name in fields if name in found], links)


class _Accounts:
    """The rows of the companies' table, followed by any of the places'."""

    def __init__(self, tables: Sequence[Table], links: Links) -> None:
        self._tables, self._links = tables, links
        self._ids = np.concatenate([each.ids for each in tables])
        self._every_row = np.arange(len(self._ids))
        self._names = self._named()

    def for_companies(self, ids: Numbers, fields: Mapping[str, Field]) -> Iterator[LinkedColumn]:
        rows = _rows_in(self._ids, ids)
        for name, (origin, found) in self._family().items():
            if name in fields:
                yield LinkedColumn(fields[name], origin, found[rows])

    def for_people(self, ids: Numbers, fields: Mapping[str, Field]) -> Iterator[LinkedColumn]:
        links = self._links
        rows = _rows_in(self._ids, np.append(links.works_at[1], 0)[_rows_in(links.works_at[0], ids)])
        states = np.where(rows != _NONE, 2, np.isin(ids, links.asked))
        made = {
            ACCOUNT_NAME: (self._names, rows),
            ACCOUNT_LINK: (_column_of([NO_ACCOUNT, OPEN_QUESTION, LINKED]), states),
            ACCOUNT_ENTITY: (_column_of(list(map(entity_id, self._ids.tolist()))), rows),
        }
        for name, (origin, found) in self._family().items():
            made[account_column(name)] = origin, np.append(found, _NONE)[rows]
        yield from (LinkedColumn(fields[name], *each) for name, each in made.items() if name in fields)
        for name in dict.fromkeys(name for each in self._tables for name in each.fields):
            if (called := account_column(name)) in fields and called not in made:
                yield LinkedColumn(fields[called], self._column(name), rows, self._day_first(name))

    def _family(self) -> dict[str, tuple[Column, Numbers]]:
        """Return each of a company's linked columns, as another column and each company's row in that."""
        children, their_parents = self._links.child_of
        parents = _rows_in(self._ids, np.append(their_parents, 0)[_rows_in(children, self._ids)])
        tops = np.where(parents == _NONE, self._every_row, parents)
        for _ in range(len(children).bit_length()):  # each step climbs twice as far as the last
            tops = tops[tops]
        staffed = _rows_in(self._ids, self._links.works_at[1])
        sizes, size_of = np.unique(np.bincount(staffed[staffed != _NONE], minlength=len(tops)), return_inverse=True)
        people = _column_of(list(map(str, sizes.tolist())))
        return {PARENT: (self._names, parents), ULTIMATE_PARENT: (self._names, tops), PEOPLE: (people, size_of)}

    def _named(self) -> Column:
        """Return each company's name. One without goes by its id, since a blank would say that there is no company."""
        names = self._column("company")
        codes, nameless = names.codes.copy(), np.flatnonzero(names.codes == 0)
        codes[nameless] = names.distinct.add(list(map(entity_id, self._ids[nameless].tolist())))
        return Column(names.field, names.distinct, codes)

    def _column(self, name: str) -> Column:
        """Return a column of all the rows, which is blank in a table that lacks it."""
        first = next((each.column(name) for each in self._tables if name in each.fields), _column_of([]))

        def codes(table: Table) -> Codes:
            if name not in table.fields:
                return np.zeros(len(table.ids), np.int32)
            own = table.column(name)
            return own.codes if own is first else first.distinct.add(own.distinct.texts.tolist())[own.codes]

        return Column(first.field, first.distinct, np.concatenate(list(map(codes, self._tables))))

    def _day_first(self, name: str) -> Flags:
        return np.concatenate([each.day_first(name) for each in self._tables])


def _rows_in(ids: Numbers, wanted: Numbers) -> Numbers:
    """Return where each of some ids is among others, or -1."""
    places = np.full(max(ids.max(initial=0), wanted.max(initial=0)) + 1, _NONE)
    places[ids] = np.arange(len(ids))
    return places[wanted]


def _column_of(cells: Sequence[str]) -> Column:
    distinct = DistinctTexts()
    return Column(Field("", "", "note"), distinct, distinct.add(cells))
