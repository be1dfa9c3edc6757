"""Reading in the records what their links are worked out from."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache

from steward.consent.reading import ConsentReader
from steward.fields.address import clean_postcode, country_code
from steward.fields.company import clean_company
from steward.fields.crm_ids import id_key, ids_in, is_unmistakable
from steward.fields.dates import parse_date
from steward.fields.domain import clean_domain, host_forms, is_shared_host
from steward.fields.email import addresses_in, host_of, work_domain
from steward.fields.text import clean_text
from steward.model.kinds import ACCOUNT_ID, PARENT_ID, SAME_AS
from steward.model.link_clues import Clue, Relative
from steward.model.records import Record
from steward.model.sources import Source
from steward.resolution.families import lowest_connected
from steward.resolution.link_names import are_alike
from steward.resolution.link_sites import domain_of, own_page
from steward.standardise.replacing import Replacer
from steward.store.link_clues import Version
from steward.store.records.references import ReferenceCells
from steward.support.progress import Progress, silent
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.core.core import Core
from steward.workspace.core.references import ReferenceColumn, References
from steward.workspace.entities.link_columns import (
    deletion_fields,
    headed_like_account_ids,
    is_deleted,
    parent_name_positions,
    parents_called,
)
from steward.workspace.entities.pushed_clues import keep_as_before_pushes

_FIELDS = ("company", "email", "domain", "city", "postcode", "country")
_STANDING = ("customer", "opportunity")
_LONGEST_NAME = 300
_WEBSITE = re.compile(r"(https?://)?[a-z\d-]{2,60}(\.[a-z\d-]{2,60}){1,3}/?")
"""People fill in their company's website for its name."""
_ENOUGH_TO_JUDGE = 3
_MOST_JUDGED = 500
_Ids = list[tuple[int, int, int, list[str]]]
"""(record, version, column, ids) for each version that has ids."""


def clue_from(company: str, website: str, email: str = "") -> Clue:
    """Return what a company's name, a website and some emails say."""
    hosts = [_work_host(host_of(each)) for each in addresses_in(email)] if email else []
    hosts += [host if "/" in host else host + own_page(website)] if (host := _work_host(website)) else []
    name = clean_company(company) if company else ""
    if _WEBSITE.fullmatch(company):
        hosts.append(_work_host(company))
    return Clue(company[:_LONGEST_NAME] if name else "", name, list(dict.fromkeys(filter(None, hosts))))


class ClueReader:
    """Reads every record's clues. There are none unless there are people and accounts, or parent ids."""

    def __init__(self, core: Core) -> None:
        self._core, self._store = core.whole, core.store
        self._people = [each for each in self._core.sources() if each.kind.is_of_people]
        self._accounts = [each for each in self._core.sources() if not each.kind.is_of_people]
        self._references = References(self._store)
        self._source_of: dict[int, int] = {}
        self._also_known_as: dict[str, list[int]] = defaultdict(list)
        """By id, the accounts that list it as merged into them, or as theirs in another system."""
        self._parent_names: dict[int, str] = {}
        self.clues: dict[int, list[Clue]] = {}
        """By record, those of its versions, oldest first."""

    def read(self, progress: Progress, even_alone: bool = False) -> None:
        """Fill `clues`. With `even_alone`, do so for accounts that nothing could be linked to."""
        has_parents = any(each.reference_positions(PARENT_ID) or parent_name_positions(each) for each in self._accounts)
        if self._accounts and (self._people or has_parents or even_alone):
            self._read_sources([*self._accounts, *self._people], progress)

    def _read_sources(self, sources: Sequence[Source], progress: Progress) -> None:
        """Fill `clues` for some sources, which must include those of the accounts."""
        ids = {}
        for number, source in enumerate(sources):
            ids[source.id] = self._read(
                source, self._store.link_clues.versions(source), progress, number / len(sources)
            )
        for source in sources:
            self._follow_ids(source, ids[source.id])
        people = (each for each in sources if each.kind.is_of_people)
        self._count_users({x for each in people for x in keep_as_before_pushes(self._store, each, self.clues)})
        accounts = {record: self.clues[record][-1] for record in self._source_of}
        for record, parents in parents_called(self._parent_names, accounts):
            if not accounts[record].named:
                self.clues[record][-1] = accounts[record]._replace(parents_by_name=parents)

    def of_rows(self, source: Source, rows: Sequence[Sequence[str]]) -> list[Clue]:
        """Return the clue that each of some people's rows would have if it were imported."""
        first = self._store.facts.last_id() + 1
        dates = source.values_by_field(rows, ["updated_at"]).get("updated_at") or [""] * len(rows)
        moments = (parse_date(each, source.date_order or "mdy") if each else None for each in dates)
        days = [each.isoformat() if each else "" for each in moments]
        versions = [
            Version(first + n, day, 0, 0, list(row)) for n, (row, day) in enumerate(zip(rows, days, strict=True))
        ]
        if ids := self._read(source, [versions], silent, 0):
            self._read_sources(self._accounts, silent)
            self._follow_ids(source, ids)
        return [self.clues.pop(each.record)[0] for each in versions]

    def relatives(self) -> list[Relative]:
        """Return the place of each record that gives a parent or is given as one. Its family is all those join."""
        pairs = [(record, parent) for record in self._source_of for parent in self.clues[record][-1].named]
        # Further records of that name may be the parent's duplicates, which must still merge with it.
        by_name = [
            (record, parent) for record in self._source_of for parent in self.clues[record][-1].parents_by_name[:1]
        ]
        if not (family := lowest_connected(pairs + by_name)):
            return []
        # One account can be in two sources under one long id.
        cells, first, place = ReferenceCells(self._store.connection), dict[str, int](), {}
        for record, key in sorted(row for source in self._accounts for row in cells.keys(source) if row[0] in family):
            place[record] = first.setdefault(id_key(key), record) if is_unmistakable(id_key(key)) else record
        unlike = {child: parent for child, parent in pairs if self.clues[child][-1].name != self.clues[parent][-1].name}
        return [Relative(record, family[record], place[record], unlike.get(record, 0)) for record in family]

    def _read(self, source: Source, batches: Iterable[list[Version]], progress: Progress, done: float) -> _Ids:
        """Add a source's clues, and return the ids in them."""
        is_of_people = source.kind.is_of_people
        positions = source.reference_positions(ACCOUNT_ID if is_of_people else PARENT_ID)
        if is_of_people and not positions:
            positions = headed_like_account_ids(source, self._accounts)
        consent = None if is_of_people else consent_readers(self._store)[source.name]
        found, read_ids = [], cache(ids_in)
        for batch in batches:
            progress("Reading where people work" if is_of_people else "Reading accounts", done)
            for version, clue in zip(batch, self._clues(source, batch, consent), strict=True):
                versions, cells = self.clues.setdefault(version.record, []), version.cells
                for position in positions:
                    if position < len(cells) and (ids := read_ids(cells[position])):
                        found.append((version.record, len(versions), position, ids))
                        break
                versions.append(clue)
            if not is_of_people:
                self._note_accounts(source, batch)
        return found

    def _note_accounts(self, source: Source, batch: list[Version]) -> None:
        """Note some accounts' source, their other ids and their parents' names, and whether they were deleted."""
        names, has_other_ids = parent_name_positions(source), bool(source.reference_positions(SAME_AS))
        may_be_deleted = deletion_fields(tuple(source.field_names))
        for record, *_, cells in batch:
            self._source_of[record] = source.id
            for key in source.references(SAME_AS, cells) if has_other_ids else ():
                self._also_known_as[key].append(record)
            if names:
                self._parent_names[record] = next((cells[at] for at in names if at < len(cells) and cells[at]), "")
        for record, cells in {each.record: each.cells for each in batch if may_be_deleted}.items():
            if is_deleted(Record(record, source.name, "", source.values(cells))):
                self.clues[record][-1] = self.clues[record][-1]._replace(retired=True)

    def _clues(self, source: Source, batch: list[Version], consent: ConsentReader | None) -> Iterator[Clue]:
        replacer = Replacer.of(self._core.of_kind(source.kind.name).matched_rules().cleaning)
        cells = source.values_by_field([each.cells for each in batch], _FIELDS)
        columns = [cells.get(name) or [""] * len(batch) for name in _FIELDS]
        columns = [
            [cell and replacer.cell(name, cell) for cell in column] if name in replacer.final else column
            for name, column in zip(_FIELDS, columns, strict=True)
        ]
        columns[3:] = map(_each_once, (clean_text, clean_postcode, country_code), columns[3:])
        for version, company, email, website, *place in zip(batch, *columns, strict=True):
            # An account's email may be at its accountant's, so beside a website it counts only as one user's.
            said = clue_from(company, website, "" if consent and _work_host(website) else email)
            reasons = {each.reason for each in consent.statements(version.cells)} if consent else ()
            standing = [each for each in _STANDING if each in reasons] if reasons else ()
            when = version.as_of, version.imported_in, bool(version.retired)
            others = set(clue_from("", "", email).hosts) if consent and email else set()
            used = {each: 1 for each in sorted(others) if domain_of(each) not in map(domain_of, said.hosts)}
            yield Clue._make((*said[:3], *place, (), False, *when, standing, used or None, ()))

    def _follow_ids(self, source: Source, found: _Ids) -> None:
        """Put into a source's clues the records that their ids name."""

        def fits(pairs: list[tuple[int, int]]) -> bool:
            step = len(pairs) // _MOST_JUDGED + 1
            clues = (
                (self.clues[found[-row - 1][0]][found[-row - 1][1]], self.clues[account][-1])
                for row, account in pairs[::step]
            )
            votes = Counter(_agree(*each) for each in clues)
            return votes[False] < _ENOUGH_TO_JUDGE or votes[True] >= votes[False]

        for position in sorted({each[2] for each in found}):
            # Earlier versions have no number of their own, so every row gets one that no record has.
            ids = {-row - 1: each[3] for row, each in enumerate(found) if each[2] == position}
            header = source.columns[position].header
            # Any two systems number their accounts from 1, so such ids must be borne out by names and domains.
            are_numbers = source.kind.is_of_people and all(key.isdecimal() for keys in ids.values() for key in keys)
            column = self._references.column(source, header, ids, self._accounts, fits if are_numbers else None)
            is_unread = source.columns[position].target not in (ACCOUNT_ID, PARENT_ID)
            held, wanted = self._holders(column), {key for keys in ids.values() for key in keys}
            if is_unread and 2 * len(held) < len(wanted):
                continue  # it shares only its header with the accounts' ids
            for row, keys in ids.items():
                record, version = found[-row - 1][:2]
                holders = [each for key in keys for each in self._nearest(held.get(key, ()), source)]
                is_absent = bool(column.holders) and not holders and column.unclear.isdisjoint(keys)
                named = [each for each in dict.fromkeys(holders) if each != record]
                self.clues[record][version] = self.clues[record][version]._replace(
                    named=named, names_an_absent=is_absent
                )

    def _holders(self, column: ReferenceColumn) -> dict[str, Sequence[int]]:
        """Return, by id, the accounts that have it, or else that list it. A short id counts only in its own source."""
        found, sources = dict(column.holders), {self._source_of[each[0]] for each in column.holders.values()}
        for key in {key for keys in column.ids.values() for key in keys} - found.keys() - column.unclear:
            listing = self._also_known_as.get(key, ())
            if trusted := [each for each in listing if is_unmistakable(key) or self._source_of[each] in sources]:
                found[key] = trusted
        return found

    def _nearest(self, holders: Sequence[int], source: Source) -> Sequence[int]:
        """Return one of the records that have one id: that of the same source, or else the oldest."""
        return ([each for each in holders if self._source_of[each] == source.id] or holders)[:1]

    def _count_users(self, linked_by_a_push: set[int]) -> None:
        """Note in each account's clue the hosts of the people who have its id, unless it came from Steward."""
        users: dict[int, Counter[str]] = defaultdict(Counter)
        for record, versions in self.clues.items():
            clue, counts_as_one = versions[-1], record not in self._source_of and record not in linked_by_a_push
            if len(clue.named) == 1 and clue.hosts and not clue.retired and counts_as_one:
                users[clue.named[0]].update({domain_of(each): each for each in reversed(clue.hosts)}.values())
        for account, counts in users.items():
            counts |= Counter(self.clues[account][-1].used)
            self.clues[account][-1] = self.clues[account][-1]._replace(used=dict(sorted(counts.items())))


@lru_cache(maxsize=65536)
def _work_host(address: str) -> str:
    """Return the host of a website or an email, in its own letters, or "" if it names no one business."""
    host = clean_domain(address, subdomains_apart=True)
    if host and "/" not in host:
        host = max(host_forms(host), key=lambda form: ("xn--" not in form, form))
    return host if host and work_domain(host) and not is_shared_host(domain_of(host)) else ""


def _each_once(clean: Callable[[str], str], cells: list[str]) -> list[str]:
    cleaned = {cell: cell and clean(cell) for cell in set(cells)}
    return [cleaned[cell] for cell in cells]


def _agree(person: Clue, account: Clue) -> bool | None:
    """Return whether a person's employer has an account's name or domain, or None if neither can be compared."""
    if are_alike(person.name, account.name) or set(map(domain_of, person.hosts)) & set(map(domain_of, account.hosts)):
        return True
    return False if (person.name and account.name) or (person.hosts and account.hosts) else None
