"""Adding to the suppression lists, searching them, and removing entries."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

from steward.consent.lookup import keys_like
from steward.consent.repeats import BY_HAND, NewAndRepeated, divide_for_a_list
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
from steward.workspace.lists.households import Households
from steward.workspace.lists.list_files import MALFORMED, NOTHING_TO_LIST, ListContents
from steward.workspace.lists.meanings import Meanings
from steward.workspace.lists.missed_files import MissedFiles
from steward.workspace.lists.options import EntryOptions, ListReading, ListReport
from steward.workspace.lists.reading import read_file, read_text

_EXAMPLES = 3
_NO_HASH_MATCHES = "No hash matches anyone here. If the list is salted, or not MD5 or SHA-256, it never will."


class FreeMailError(StewardError):
    """An entry would block a domain at which anyone can have an address. Pass `confirmed` to add it anyway."""

    def __init__(self, domains: Sequence[str]) -> None:
        super().__init__(
            f"Anyone can have an address at {joined(domains)}, so this blocks many strangers. Confirm it.",
            Setting("confirmed"),
        )


class ListService:
    """Keeps the suppression lists.

    `meanings` has the consent columns, `checks` says who may be contacted, and `households` who lives together.
    """

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store
        self._entities = entities
        self.checks, self.missed_files = ConsentChecks(core, entities), MissedFiles(core)
        self.meanings = Meanings(core)
        self.households = Households(core, entities)

    def add_file(
        self,
        path: str | PathLike[str],
        options: EntryOptions,
        *,
        confirmed: bool = False,
        progress: Progress = silent,
        **how: Any,
    ) -> ListReport:
        """Add a suppression file's entries, and return a report. `how` takes the fields of `ListReading`.

        Raise `FreeMailError` for a free-mail domain unless `confirmed`, `WhichRowsError` if `rows` is needed,
        `SeveralSheetsError` if `sheet` is, and `StewardError` if the file is unreadable, names nobody or needs a
        reason.
        """
        file = Path(path)
        contents = read_file(self._core, file, options, ListReading(**how), part_of(progress, 0, 0.5))
        with self._core.write(ActionType.SUPPRESS, options.note) as action:
            report = self._add_contents(action, contents, confirmed, file.name)
            self._store.imports.add_loaded_file(
                action, str(file.resolve()), contents.reading, options.template("").list
            )
            hashes = [each for each in contents.entries if each.type == "hash"]
            progress("Checking the list", 0.5)
            if hashes and not self._reached_by(hashes):
                report.notes.append(_NO_HASH_MATCHES)
            progress("Checking the list", 1)
            return report

    def preview_file(
        self, path: str | PathLike[str], options: EntryOptions, *, progress: Progress = silent, **how: Any
    ) -> ListReport:
        """Return what `add_file` would report, with `newly_covered`, and change nothing.

        Raise as `add_file` does, except for a free-mail domain, or for a table whose columns name nobody as they are
        read.
        """
        with self._store.connection.reading():
            contents = read_file(self._core, Path(path), options, ListReading(**how), part_of(progress, 0, 0.5))
            new = self._new_and_repeated(hide_erased(self._store, contents.entries)).new
            report = _report_of(0, contents, new, Path(path).name)
            progress("Finding whom it covers", 0.5)
            reached = self._reached_by(new)
            check, reasons = self.checks.around(reached), {each.reason for each in new}
            before = (reasons_in(check.entries_on(each.entity.members)) for each in reached)
            report.newly_covered = sum(map(reasons.isdisjoint, before))
            if new and not reached and all(each.type == "hash" for each in new):
                report.notes.append(_NO_HASH_MATCHES)
        return report

    def add_text(self, text: str, options: EntryOptions, *, confirmed: bool = False) -> ListReport:
        """Add one value, or many separated by lines, commas, semicolons or tabs, and return a report.

        Raise `FreeMailError` for a free-mail domain unless `confirmed`, and `StewardError` if the text names nobody or
        the options are incomplete.
        """
        contents = read_text(text, _template_by_hand(options), self._core.usual_region())
        with self._core.write(ActionType.SUPPRESS, options.note) as action:
            return self._add_contents(action, contents, confirmed, "the text")

    def add_entities(self, refs: Iterable[Ref], options: EntryOptions) -> Outcome:
        """Suppress entities, whatever addresses they have later, and return the action.

        A bounce covers only the golden email. Raise `StewardError` if a reference is unknown, the options are
        incomplete, or a bounce has no email.
        """
        with self._core.write(ActionType.SUPPRESS, options.note) as action:
            anchors = {self._entities.named([record])[0].id: record for record in map(self._core.record_id, refs)}
            self.add_entities_in(action, list(anchors.values()), options)
            is_few = len(anchors) <= _EXAMPLES
            whom = (
                joined([self._entities.label(each) for each in anchors])
                if is_few
                else f"{len(anchors):,} {self._core.kind.plural}"
            )
            return self._core.finish(action, f"Suppressed {whom}: {options.reason}.")

    def remove(self, ids: Iterable[int], reason: str) -> Outcome:
        """Take entries off their lists, and return the action. The history keeps the reason, such as new consent.

        Raise `StewardError` if the reason is blank, or an entry is not in force.
        """
        if not reason.strip():
            raise StewardError("Give the reason for removing it, which is kept in the history.", Setting("reason"))
        with self._core.write(ActionType.LIFT, reason.strip()) as action:
            wanted = set(ids)
            entries = [each for each in self._store.lists.by_id(wanted) if not each.removed_on]
            if missing := sorted(wanted - {each.id for each in entries}):
                raise StewardError(f"Entry {missing[0]} is not on any list.")
            self._store.lists.remove(action, wanted)
            what = f"{entries[0].value} from “{entries[0].list}”" if len(entries) == 1 else f"{len(entries):,} entries"
            return self._core.finish(action, f"Removed {what}.")

    def sizes(self) -> dict[str, int]:
        """Return the number of entries in force, by list."""
        return self._store.lists.sizes()

    def find(self, search: str = "", list_name: str | None = None, removed_too: bool = False) -> list[int]:
        """Return the ids of the entries that fit a search, newest first.

        An address also finds its other spellings, its hashes and its domain.
        """
        keys = {
            key
            for each in listed_in(search, self._core.usual_region())
            for key in keys_like(each.key, [each.value], self._store.hashes.all_of)
        }
        keys.update(with_parents(search.strip().lower().rpartition("@")[2]) if "@" in search else ())
        named = self._store.search.records_with(words) if (words := search_words(search)) else []
        keys.update(map(str, named))  # an entity's entry is keyed by its record
        return self._store.lists.find(list_name, search.split()[:20], keys, removed_too)

    def entries(self, ids: Iterable[int]) -> list[Entry]:
        """Return the entries with these ids, removed or not, oldest first. Unknown ids are skipped."""
        return self._store.lists.by_id(list(ids))

    def covered_by(self, entry: int) -> list[GoldenEntity]:
        """Return the entities that an entry covers, or whose addresses it blocks. It reads the whole workspace.

        Raise `StewardError` if there is no such entry.
        """
        with self._store.connection.reading():
            if not (found := self.entries([entry])):
                raise StewardError(f"There is no entry {entry}.")
            return self._reached_by(found)

    def _reached_by(self, entries: Sequence[Entry]) -> list[GoldenEntity]:
        entities = list(self._entities.every(with_earlier=True).of_every_kind()) if entries else []
        coverage = self.checks.coverage(entries, entities)
        staff = self.checks.accounts.reached_by(entries)
        placed = (each.entity for each in entities)
        return self._entities.load([each for each in placed if each.id in staff or coverage.on_anything_of(each.id)])

    def check_options(self, options: EntryOptions) -> None:
        """Raise `StewardError` if entries cannot be made by hand with these options."""
        _template_by_hand(options)

    def add_entities_in(self, action: int, anchors: Collection[int], options: EntryOptions) -> None:
        """Suppress the entities of some records, within an action under way. Raise as `add_entities` does."""
        template, entries = replace(_template_by_hand(options), date=date.today().isoformat()), []
        named = set(anchors)
        for entity in self._entities.every().only(self._store.figures.entities_holding(list(anchors))):
            if options.reason == "bounce":
                if not (addresses := addresses_in(entity.values.get("email", ""))):
                    raise StewardError(f"{entity.label} has no email that could have bounced.")
                entries.append(replace(template, type="email", value=addresses[0], key=mailbox_key(addresses[0])))
            else:
                # An opt-out goes on every record, so that no split can lose it.
                records = [each for each in entity.records if each.id in named or template.is_permanent]
                entries += [replace(template, value=each.ref, key=str(each.id), record=each.id) for each in records]
        self._store.lists.add(action, self._not_yet_listed(action, entries))

    def _add_contents(self, action: int, contents: ListContents, confirmed: bool, where: str) -> ListReport:
        new, today = self._not_yet_listed(action, hide_erased(self._store, contents.entries)), date.today().isoformat()
        report = _report_of(action, contents, new, where)
        shared = sorted({each.key for each in new if each.type == "domain" and is_shared_host(each.key)})
        if shared and not confirmed:
            raise FreeMailError(shared[:_EXAMPLES])
        ended = self._holds_ended_by(contents)
        self._store.lists.remove(action, ended)
        self._store.lists.add(action, [replace(each, date=each.date or today) for each in new])
        report.notes += [f"No longer on hold: {counted(len(ended), 'address', 'addresses')}."] if ended else []
        self._core.finish(action, f"From {where}: {report.summary}")
        return report

    def _holds_ended_by(self, contents: ListContents) -> list[int]:
        """Return the ids of the "not now" holds from earlier files that the same columns no longer give."""
        holds = (each for each in self._store.lists.holds() if each.reason == NOT_NOW and each.cells)
        still_held = {each.key for each in contents.entries if each.reason == NOT_NOW}
        return [
            each.id
            for each in holds
            if each.key not in still_held
            and all(cell.source == OUTSIDE and (cell.column, each.key) in contents.released for cell in each.cells)
        ]

    def _new_and_repeated(self, entries: Sequence[Entry]) -> NewAndRepeated:
        return divide_for_a_list(entries, self._store.lists.naming([each.key for each in entries], ()))

    def _not_yet_listed(self, action: int, entries: Sequence[Entry]) -> list[Entry]:
        """Return the entries that are new, and note that the action repeats those that are listed."""
        new, repeats = self._new_and_repeated(entries)
        self._store.lists.repeat(action, repeats)
        return new


def _template_by_hand(options: EntryOptions) -> Entry:
    if not options.reason:
        raise StewardError("Choose the reason.", Setting("reason"))
    if options.reason == "disqualified" and not options.note.strip():
        raise StewardError("Say why they are disqualified.", Setting("note"))
    return options.template(BY_HAND)


def _examples(rows: Sequence[str]) -> str:
    return joined([f"“{row[:60]}”" for row in rows[:_EXAMPLES]])


def _report_of(action: int, contents: ListContents, new: Sequence[Entry], where: str) -> ListReport:
    names_nobody = not contents.entries and contents.left_out.keys() <= {NOTHING_TO_LIST, MALFORMED}
    # A preview goes on, so that the steward can correct what its columns are read as.
    if names_nobody and (action or not contents.mapping):
        raise StewardError(f"There is no email, domain, phone, LinkedIn address or hash in {where}.")
    notes = [
        f"Left out: {counted(len(rows), 'row')} {why}, such as {_examples(rows)}."
        for why, rows in contents.left_out.items()
    ]
    notes += about_unknown(contents.consent) if any(each.reason == UNKNOWN for each in contents.entries) else []
    added = dict(Counter(each.list for each in new))
    left_out = {why: len(rows) for why, rows in contents.left_out.items()}
    already_listed = len(contents.entries) - len(new)
    return ListReport(action, added, already_listed, notes, contents.mapping, contents.consent, left_out)
