"""Loading the table, and finding the rows that a filter asks for."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np

from steward.consent.check import ConsentCheck
from steward.model.entities import BETWEEN_NAMES
from steward.model.golden_rows import GoldenRow
from steward.model.kinds import Field
from steward.model.memberships import Numbers
from steward.rules.filters import HEALTH, SEARCH, STATUS, SUPPRESSED, ColumnFilter, Filter, account_column
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of, silent
from steward.table.columns import Flags
from steward.table.facets import MOST_VALUES
from steward.table.filtering import rows_passing
from steward.table.linking import with_links
from steward.table.table import RETIRED, Links, Table
from steward.workspace.core.core import Core
from steward.workspace.core.linked_fields import account_kinds, linked_fields
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.table.views import View, make_view

OTHER_CONTACTS = ("phone", "other_phones", "other_emails")
"""The ways to reach someone that the suppressed column, which is about their email, does not answer for."""
_AMONG = "\0among"
_FEW = 200
"""Up to this many entities, reading those who bear on them is quicker than the check of everyone."""


class Suppression(NamedTuple):
    """What the consent check said at one revision. `Table.with_suppression` takes its `reasons`."""

    revision: int
    reasons: dict[int, str]
    """By entity, for those that have any."""


class TableReader:
    """Loads the golden records as a `Table`, and gives views of it. Use one table on one thread at a time."""

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks) -> None:
        self._core, self._store = core, core.store
        self._entities, self._checks = entities, checks
        self._last_search: tuple[Numbers, str, Flags] | None = None
        """A table's ids, some words and the rows found, so that a sort or a facet need not search again."""

    def load(self, earlier: Table | None = None, progress: Progress = silent) -> Table:
        """Return today's table, not yet `checked`. Given an `earlier` one, it reads only what has changed since."""
        with self._store.connection.reading():
            table = _own_columns(self._core, self._entities, earlier, None, progress)
            return (
                table
                if table is earlier
                else self._with_links(table, earlier.links if earlier else None, None, progress)
            )

    def with_only(self, columns: Collection[str] | None, progress: Progress = silent) -> Table:
        """Return today's table with just some of its golden and linked columns, which is quicker, or with None all."""
        with self._store.connection.reading():
            table = _own_columns(self._core, self._entities, None, columns, progress)
            return self._with_links(table, None, columns, progress)

    def checked(self, table: Table | None = None, progress: Progress = silent) -> Table:
        """Return today's table, with the suppressed column as the consent check has it."""
        with self._store.connection.reading():
            table = self.load(table, part_of(progress, 0, 0.3))
            return table if table.is_checked else self._with_suppression(table, part_of(progress, 0.3, 1))

    def suppression(
        self, only: Collection[int] | None = None, progress: Progress = silent, columns: Collection[str] = ()
    ) -> Suppression:
        """Return why everyone, or `only` some, are suppressed. It needs no table, so another thread can run it.

        For any of `OTHER_CONTACTS` among `columns`, it adds what forbids the use of that column's numbers or addresses.
        """
        with self._store.connection.reading():
            if only is not None and len(only) <= _FEW:
                check = self._checks.around(self._entities.remaining(only))
            else:
                every = self._entities.every(with_earlier=True, progress=part_of(progress, 0, 0.5))
                check = self._checks.for_export(every, self._checks.campaign())
            reasons, contacts = {}, [name for name in OTHER_CONTACTS if name in columns]
            for batch in self._entities.table.batches(only, progress=part_of(progress, 0.5, 1)):
                for at, found in enumerate(check.suppressed_reasons_in(batch, {})):
                    for name in contacts:
                        found = [*found, *_against_using(check, batch.row(at), name)]
                    if found:
                        reasons[batch.entities[at]] = BETWEEN_NAMES.join(dict.fromkeys(found))
            return Suppression(self._core.revision(), reasons)

    def view(
        self,
        table: Table | None = None,
        wanted: Filter | None = None,
        *,
        sort_by: str | None = None,
        descending: bool = False,
        facets: Mapping[str, str] | Collection[str] = (),
        among: Collection[int] | None = None,
        most_values: int = MOST_VALUES,
        may_check: bool = True,
        progress: Progress = silent,
    ) -> View:
        """Return today's rows that pass a filter, and are `among` some entities if those are given.

        Pass the last view's `table`, so that only changes are read. `facets` names the columns to count, each with a
        search among its values if it is a mapping. Those who are no longer in any source are in view only if they are
        asked for: by status, by a search or by `among`. Unless it `may_check`, the suppressed column is taken as it is.
        Raise `StewardError` if a column is unknown.
        """
        wanted = wanted or {}
        searches = facets if isinstance(facets, Mapping) else dict.fromkeys(facets, "")
        with self._store.connection.reading():
            needs_lists = may_check and SUPPRESSED in (*wanted, *searches, sort_by)
            table = (self.checked if needs_lists else self.load)(table, progress)
            passing = self._passing(table, wanted, among, date.today())
        return make_view(table, wanted, passing, (sort_by, descending) if sort_by else None, searches, most_values)

    def entities(self, wanted: Filter, today: date | None = None, progress: Progress = silent) -> list[int]:
        """Return the entities that pass a filter, in order of id. It loads only the columns that it needs."""
        with self._store.connection.reading():
            self.check(wanted)
            table = self.with_only(None if HEALTH in wanted else wanted, part_of(progress, 0, 0.5))
            table = self._with_suppression(table, part_of(progress, 0.5, 1)) if SUPPRESSED in wanted else table
            passing = self._passing(table, wanted, None, today or date.today())
        ids: list[int] = table.ids[np.all(list(passing.values()), axis=0)].tolist()
        return ids

    def fields(self) -> Mapping[str, Field]:
        """Return the table's columns by name, without loading it."""
        return self._blank().fields

    def name_of(self, column: str) -> str:
        """Return the name of the column that has this name or label, in any case. Raise `StewardError` if none has."""
        fields, wanted = self.fields(), column.strip().casefold()
        alike = [name for name, each in fields.items() if wanted in (name.casefold(), each.label.casefold())]
        name = column if column in fields or not alike else alike[0]
        self.check({name: ColumnFilter(words="")})
        return name

    def check(self, wanted: Filter) -> None:
        """Raise `StewardError` if a filter names an unknown column, or asks of one what it cannot answer."""
        self._passing(self._blank(), wanted, None, date.today())

    def _blank(self) -> Table:
        table, none = Table.blank(self._core.fields()), np.zeros((2, 0), np.int64)
        if not (fields := linked_fields(self._core)):
            return table
        kinds = self._linked_kinds()
        accounts = {name: Table.blank(self._core.of_kind(name).fields()) for name in kinds}
        return with_links(table, Links(0, accounts, none, none, none[0]), fields, self._core.kind.is_of_people)

    def _linked_kinds(self) -> list[str]:
        own = [] if self._core.kind.is_of_people else [self._core.kind.name]
        return list(dict.fromkeys([*own, *account_kinds(self._core)]))

    def _with_links(
        self, table: Table, earlier: Links | None, only: Collection[str] | None, progress: Progress
    ) -> Table:
        """Return a table with its linked columns, or `only` some. Given `earlier` links, it reads what has changed."""
        core, reader = self._core, self._entities.links
        fields = {name: each for name, each in linked_fields(core).items() if only is None or name in only}
        if not fields:
            return table
        accounts = {}
        for kind in self._linked_kinds():
            of_kind, before = core.of_kind(kind), earlier.accounts.get(kind) if earlier else None
            wanted = ["company", *(name for name in of_kind.fields() if account_column(name) in fields)]
            is_at_hand = kind == core.kind.name and "company" in table.fields
            entities = self._entities.of_kind(kind)
            accounts[kind] = table if is_at_hand else _own_columns(of_kind, entities, before, wanted, progress)
        changed = reader.changed_after(earlier.revision) if earlier and earlier.revision <= table.revision else None
        works_at = _updated(earlier.works_at if earlier else None, changed, reader.accounts(changed))
        child_of = _updated(earlier.child_of if earlier else None, changed, reader.parents(changed))
        links = Links(table.revision, accounts, works_at, child_of, np.array(reader.question_ids(), np.int64))
        return with_links(table, links, fields, core.kind.is_of_people)

    def _with_suppression(self, table: Table, progress: Progress) -> Table:
        return table.with_suppression(self.suppression(progress=progress).reasons)

    def _passing(self, table: Table, wanted: Filter, among: Collection[int] | None, today: date) -> dict[str, Flags]:
        """Return, by column, the rows that pass its filter."""
        passing = {
            name: self._found(table, each) if name == SEARCH else rows_passing(table, name, each, today)
            for name, each in wanted.items()
        }
        if among is not None:
            passing[_AMONG] = table.rows_of(among)
        elif SEARCH not in wanted and not (STATUS in wanted and RETIRED in (wanted[STATUS].values or ())):
            passing[STATUS] = passing.get(STATUS, True) & ~table.column(STATUS).having([RETIRED])
        return passing

    def _found(self, table: Table, wanted: ColumnFilter) -> Flags:
        if wanted != ColumnFilter(words=wanted.words or ""):
            raise StewardError(f"A filter on “{SEARCH}” takes only `words`.")
        last, words = self._last_search, wanted.words or ""
        if last and last[0] is table.ids and last[1] == words:
            return last[2]
        found = table.rows_of(self._entities.find(words) if len(table.ids) else ())
        self._last_search = table.ids, words, found
        return found


def _own_columns(
    core: Core, entities: EntityService, earlier: Table | None, only: Collection[str] | None, progress: Progress
) -> Table:
    """Return one kind's table with no linked column, or the `earlier` one itself if nothing has changed."""
    goldens = entities.table
    revision, fingerprint = core.revision(), goldens.fingerprint()
    if earlier and earlier.fingerprint == fingerprint and earlier.revision <= revision:
        if earlier.revision == revision:
            return earlier
        if (changed := goldens.changed_after(earlier.revision)) is not None:
            return earlier.updated(changed, goldens.batches(changed, progress=progress), revision)
    blank = replace(Table.blank(core.fields(), only), fingerprint=fingerprint)
    return blank.updated((), goldens.batches(progress=progress), revision)


def _updated(earlier: Numbers | None, changed: Collection[int] | None, now: Mapping[int, int]) -> Numbers:
    """Return links as two rows: the `earlier` ones less those of the `changed` entities, and their links `now`."""
    links = np.array([list(now), list(now.values())], np.int64)
    if earlier is None or changed is None:
        return links
    return np.concatenate([earlier[:, ~np.isin(earlier[0], list(changed))], links], axis=1)


def _against_using(check: ConsentCheck, row: GoldenRow, name: str) -> list[str]:
    """Return the reasons not to use the numbers or addresses in one of a row's cells."""
    if not (cell := row.values.get(name, "")):
        return []
    if name == "other_emails":
        return [entry.reason for entry in check.on_emails(cell, row.members)]
    refusals = [entry.reason for entry in check.on_people(row.members) if entry.is_about_calls]
    return refusals or ["do-not-call"] * check.blocks_number(cell, row.members)
