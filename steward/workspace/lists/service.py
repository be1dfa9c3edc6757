"""Curating suppression lists."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

from steward.consent.lookup import keys_like
from steward.consent.repeats import BY_HAND, Sorted, sort_for_a_list
from steward.consent.summary import about_unknown
from steward.consent.values import listed_in, with_parents
from steward.consent.verdict import reasons_in
from steward.fields.domain import is_shared_host
from steward.fields.email import addresses_in, mailbox_key
from steward.model.actions import ActionType
from steward.model.entries import NOT_NOW, OUTSIDE, UNKNOWN, Entry
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, part_of, silent
from steward.support.wording import counted, joined
from steward.workspace.core.core import Core, Outcome, Ref
from steward.workspace.core.erased import hide_erased
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.entities.indexing import search_words
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.lists.list_files import (
    MALFORMED,
    NOTHING_TO_LIST,
    READING,
    Found,
    all_listed_in,
    bare_list,
    is_own_list,
    own_list,
    read_list,
)
from steward.workspace.lists.list_tables import A_BLOCK, ListTable, is_named_for_blocks
from steward.workspace.lists.meanings import Meanings
from steward.workspace.lists.options import EntryOptions, ListReading, ListReport

_EXAMPLES = 3
_NO_HASH_MATCHES = "No hash matches anyone here. If the list is salted, or not MD5 or SHA-256, it never will."


class FreeMailError(StewardError):
    def __init__(self, domains: Sequence[str]) -> None:
        super().__init__(
            f"Anyone can have an address at {joined(domains)}, so this blocks many strangers. Confirm it.",
            Setting("yes"),
        )


class ListService:
    """Keeps the suppression lists. `meanings` has the consent columns, and `checks` says who may be contacted."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store
        self._entities = entities
        self.checks = ConsentChecks(core, entities)
        self.meanings = Meanings(core)

    def add_file(
        self,
        path: str | PathLike[str],
        terms: EntryOptions,
        *,
        confirmed: bool = False,
        progress: Progress = silent,
        **how: Any,
    ) -> ListReport:
        """Load a list. `how` takes the options of `ListReading`.

        Raise `FreeMailError` for a free-mail domain unless `confirmed`, and `WhichRowsError` if `rows` is needed.
        """
        file, found = Path(path), self._read_list(Path(path), terms, ListReading(**how), part_of(progress, 0, 0.5))
        with self._core.write(ActionType.SUPPRESS, terms.note) as action:
            report = self._list(action, found, confirmed, file.name)
            self._store.imports.protect(action, str(file.resolve()))
            hashes = [each for each in found.entries if each.type == "hash"]
            progress("Checking the list", 0.5)
            report.notes += [_NO_HASH_MATCHES] if hashes and not self._reached_by(hashes) else []
            progress("Checking the list", 1)
            return report

    def preview_file(
        self, path: str | PathLike[str], terms: EntryOptions, *, progress: Progress = silent, **how: Any
    ) -> ListReport:
        """Return what `add_file` would report, with `newly_covered`, and change nothing. It raises the same."""
        with self._store.connection.reading():
            found = self._read_list(Path(path), terms, ListReading(**how), part_of(progress, 0, 0.5))
            new = self._sorted(hide_erased(self._store, found.entries)).new
            report = _report_of(0, found, new, Path(path).name)
            progress("Finding whom it covers", 0.5)
            reached = self._reached_by(new)
            check, reasons = self.checks.around(reached), {each.reason for each in new}
            before = (reasons_in(check.entries_on(each.entity.members)) for each in reached)
            report.newly_covered = sum(map(reasons.isdisjoint, before))
            report.notes += (
                [_NO_HASH_MATCHES] if new and not reached and all(each.type == "hash" for each in new) else []
            )
        return report

    def add_text(self, text: str, terms: EntryOptions, *, confirmed: bool = False) -> ListReport:
        """Add one value, or many that were pasted: a line each, or separated by commas or tabs."""
        template, found = self._by_hand(terms), Found()
        for cell in filter(None, map(str.strip, text.replace("\t", "\n").replace(";", "\n").splitlines())):
            parts = [cell] if addresses_in(cell) and "<" in cell else cell.split(",")
            values = [each for part in parts for each in all_listed_in(part, self._core.usual_region())]
            found.entries += [replace(template, type=each.type, value=each.value, key=each.key) for each in values]
            if not values:
                found.leave_out(NOTHING_TO_LIST, [cell])
        with self._core.write(ActionType.SUPPRESS, terms.note) as action:
            return self._list(action, found, confirmed, "the text")

    def add_entities(self, refs: Iterable[Ref], terms: EntryOptions) -> Outcome:
        """Each entity is covered whatever addresses it has later. A bounce covers only its golden email."""
        with self._core.write(ActionType.SUPPRESS, terms.note) as action:
            anchors = {self._entities.named([record])[0].id: record for record in map(self._core.record_id, refs)}
            for record in anchors.values():
                self.add_entity_in(action, record, terms)
            whom = (
                joined([self._entities.label(each) for each in anchors])
                if len(anchors) <= _EXAMPLES
                else f"{len(anchors):,} entities"
            )
            return self._core.done(action, f"Suppressed {whom}: {terms.reason}.")

    def remove(self, ids: Iterable[int], reason: str) -> Outcome:
        """The only way to lift an opt-out. The reason, such as a mistake or new consent, is kept in the history."""
        if not reason.strip():
            raise StewardError("Give the reason for removing it, which is kept in the history.", Setting("reason"))
        with self._core.write(ActionType.LIFT, reason.strip()) as action:
            wanted = set(ids)
            entries = [each for each in self._store.lists.by_id(wanted) if not each.removed_on]
            if missing := sorted(wanted - {each.id for each in entries}):
                raise StewardError(f"Entry {missing[0]} is not on any list.")
            self._store.lists.remove(action, wanted)
            what = f"{entries[0].value} from “{entries[0].list}”" if len(entries) == 1 else f"{len(entries):,} entries"
            return self._core.done(action, f"Removed {what}.")

    def sizes(self) -> dict[str, int]:
        """By name, how many entries each has."""
        return self._store.lists.sizes()

    def find(self, search: str = "", list_name: str | None = None, removed_too: bool = False) -> list[int]:
        """Newest first. An address also finds its other spellings, its hashes and its domain."""
        keys = {
            key
            for each in listed_in(search, self._core.usual_region())
            for key in keys_like(each.key, [each.value], self._store.hashes.of)
        }
        keys.update(with_parents(search.strip().lower().rpartition("@")[2]) if "@" in search else ())
        named = self._store.search.records_with(words) if (words := search_words(search)) else []
        keys.update(map(str, named))  # an entity's entry is keyed by its record
        return self._store.lists.find(list_name, search.split()[:20], keys, removed_too)

    def entries(self, ids: Iterable[int]) -> list[Entry]:
        return self._store.lists.by_id(list(ids))

    def hit_by(self, entry: int) -> list[GoldenEntity]:
        """The entities that an entry covers, or whose addresses it blocks. It reads the whole workspace."""
        with self._store.connection.reading():
            if not (found := self.entries([entry])):
                raise StewardError(f"There is no entry {entry}.")
            return self._reached_by(found)

    def _reached_by(self, entries: Sequence[Entry]) -> list[GoldenEntity]:
        entities = self._entities.load_all(with_earlier=True) if entries else []
        coverage = self.checks.coverage(entries, entities)
        return [each for each in entities if coverage.on_anything_of(each.entity.id)]

    def _read_list(self, path: Path, terms: EntryOptions, how: ListReading, progress: Progress) -> Found:
        progress(READING, 0)
        region, reading = (how.region or self._core.usual_region()).upper(), part_of(progress, 0.2, 1)
        table, template = (
            read_list(path, how.encoding, how.sheet, region, part_of(progress, 0, 0.2)),
            terms.template(path.name),
        )
        if is_own_list(table):
            return own_list(table, region, reading)
        if template.reason and not how.mapping and (bare := bare_list(table, template, region, reading)):
            is_blocks = template.reason == "bounce" and how.rows != "all" and is_named_for_blocks(path)
            return Found(left_out={A_BLOCK: [each.value for each in bare.entries]}) if is_blocks else bare
        return ListTable(self._store, table, template, region, how.mapping or {}).read(how.rows, reading)

    def add_entity_in(self, action: int, anchor: int, terms: EntryOptions) -> None:
        template = replace(self._by_hand(terms), date=date.today().isoformat())
        (entity,) = self._entities.load(self._entities.named([anchor]))
        if terms.reason == "bounce":
            addresses = addresses_in(entity.golden["email"].value) if "email" in entity.golden else []
            if not addresses:
                raise StewardError(f"{entity.label} has no email that could have bounced.")
            entries = [replace(template, type="email", value=addresses[0], key=mailbox_key(addresses[0]))]
        else:
            # An opt-out goes on every record, so that no split can lose it.
            records = [each for each in entity.records if each.id == anchor or template.is_permanent]
            entries = [replace(template, value=each.ref, key=str(each.id), record=each.id) for each in records]
        self._store.lists.add(action, self._not_yet_listed(action, entries))

    def _by_hand(self, terms: EntryOptions) -> Entry:
        if not terms.reason:
            raise StewardError("Choose the reason.", Setting("reason"))
        if terms.reason == "disqualified" and not terms.note.strip():
            raise StewardError("Say why they are disqualified.", Setting("note"))
        return terms.template(BY_HAND)

    def _list(self, action: int, found: Found, confirmed: bool, where: str) -> ListReport:
        new, today = self._not_yet_listed(action, hide_erased(self._store, found.entries)), date.today().isoformat()
        report = _report_of(action, found, new, where)
        shared = sorted({each.key for each in new if each.type == "domain" and is_shared_host(each.key)})
        if shared and not confirmed:
            raise FreeMailError(shared[:_EXAMPLES])
        holds = (each for each in self._store.lists.holds() if each.reason == NOT_NOW and each.cells)
        still_held = {each.key for each in found.entries if each.reason == NOT_NOW}
        ended = [
            each.id
            for each in holds
            if each.key not in still_held
            and all(cell.source == OUTSIDE and (cell.column, each.key) in found.released for cell in each.cells)
        ]
        self._store.lists.remove(action, ended)
        self._store.lists.add(action, [replace(each, date=each.date or today) for each in new])
        report.notes += [f"No longer on hold: {counted(len(ended), 'address', 'addresses')}."] if ended else []
        self._core.done(action, f"From {where}: {report.summary}")
        return report

    def _sorted(self, entries: Sequence[Entry]) -> Sorted:
        return sort_for_a_list(entries, self._store.lists.naming([each.key for each in entries], ()))

    def _not_yet_listed(self, action: int, entries: Sequence[Entry]) -> list[Entry]:
        """Return the new ones, and note that the action repeats the others."""
        new, repeats = self._sorted(entries)
        self._store.lists.repeat(action, repeats)
        return new


def _examples(rows: Sequence[str]) -> str:
    return joined([f"“{row[:60]}”" for row in rows[:_EXAMPLES]])


def _report_of(action: int, found: Found, new: Sequence[Entry], where: str) -> ListReport:
    # A preview goes on, so that the steward can correct what its columns are read as.
    if (action or not found.mapping) and not found.entries and found.left_out.keys() <= {NOTHING_TO_LIST, MALFORMED}:
        raise StewardError(f"There is no email, domain, phone, LinkedIn address or hash in {where}.")
    notes = [
        f"Left out: {counted(len(rows), 'row')} {why}, such as {_examples(rows)}."
        for why, rows in found.left_out.items()
    ]
    waiting = about_unknown(found.consent) if any(each.reason == UNKNOWN for each in found.entries) else []
    added, left_out = dict(Counter(each.list for each in new)), {why: len(rows) for why, rows in found.left_out.items()}
    return ListReport(
        action, added, len(found.entries) - len(new), notes + waiting, found.mapping, found.consent, left_out
    )
