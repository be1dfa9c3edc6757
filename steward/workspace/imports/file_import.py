"""Applying one file to its source: new records, new versions, opt-outs and retirements."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import zip_longest
from operator import itemgetter

from steward.consent.details import INDEXED_FIELDS
from steward.files.table import SetAsideRow
from steward.model.entries import PERMANENT
from steward.model.packed_records import batch_of
from steward.model.pairs import FROM_IMPORT, NEVER, Caution, Pair
from steward.model.row_keys import REPEAT, Cells
from steward.rules import Importing
from steward.store import Store
from steward.store.records.facts import StoredRow
from steward.support.cores import map_ahead
from steward.support.progress import Progress, part_of
from steward.support.wording import counted
from steward.workspace.core.contact_index import NewestRecords, consent_readers
from steward.workspace.core.erased import ErasedPeople
from steward.workspace.entities.indexing import index, search_texts
from steward.workspace.imports.file_rows import FileRows, Update
from steward.workspace.imports.kept_cells import KeptCells
from steward.workspace.imports.remapping import reread_if_mapped_anew
from steward.workspace.imports.report import ImportReport
from steward.workspace.imports.reused_ids import ReusedIds
from steward.workspace.imports.row_identity import key_ranges, keys_for_new, pair_up
from steward.workspace.imports.source_update import reading_of, source_after
from steward.workspace.imports.unreadable import count_unreadable
from steward.workspace.lists.rereading import follow_new_reading, lift_or_mention, misread_entries
from steward.workspace.lists.row_opt_outs import RowOptOuts
from steward.workspace.matcher.cleaning import CleaningJob
from steward.workspace.planning.checks import check_retiring
from steward.workspace.planning.notes import cautions, findings
from steward.workspace.planning.plan import ImportPlan

_ROWS_AT_ONCE = 2500
_NEW_EMAIL = "new email under the same id"
_SMALL_PART = 5
"""A file with so many times fewer rows than the workspace has records looks up only its own ids."""


class FileImport:
    """The import of one file. Call `update_known`, `add_new`, `retire_unseen` or `retire_gone`, and `save_report`.

    Creating it saves the source. `seen` gathers the source's records that any file of the same action has.
    """

    def __init__(self, store: Store, rules: Importing, plan: ImportPlan, action: int, seen: set[int]) -> None:
        self._store, self._rules, self._plan, self._action, self._seen = store, rules, plan, action, seen
        self._earlier = next((each for each in store.facts.sources() if each.name == plan.source.strip()), None)
        read = len(plan.table.rows) + len(plan.table.set_aside)
        self._report = ImportReport(plan.table.path.name, plan.source.strip(), read)
        self._source_before = store.imports.source_settings(self._report.source)
        self._read_before = consent_readers(store)
        self._source = store.facts.save_source(source_after(plan, self._earlier, store.facts.sources()))
        store.answers.add(action, plan.answers)
        self._reader = consent_readers(store)[self._source.name]
        self._erased = ErasedPeople(store, self._source, may_lack_names=plan.has_names_by_values)
        self._stored: list[StoredRow] = []
        self.new: list[tuple[int, str, Cells]] = []
        """The (id, key, cells) of each new record."""
        self._file = FileRows(plan, self._source)
        self._opt_outs = RowOptOuts(store, self._reader, action)
        self.regrouped: set[int] = set()
        """The records whose entities must be worked out again."""

    def update_known(self, progress: Progress) -> None:
        """Give the source's records their new versions, and work out which rows are new."""
        step = f"Importing {self._report.file}"
        progress(step, 0)
        paired = self._pair_with_stored()
        changed = self._changed(paired)
        progress(step, 0.5)
        changed = changed if self._plan.is_pulled else self._without_outdated(changed)
        unchanged = [old for number, old in paired.items() if number not in changed]
        updates = [
            (old, cells) for number, (old, cells) in changed.items() if self._admit(self._file.ids[number], cells)
        ]
        unpaired = [
            row for number, row in enumerate(zip(self._file.ids, self._file.cells, strict=True)) if number not in paired
        ]
        newcomers = [row for row in unpaired if self._admit(*row)] if self._erased.are_any else unpaired
        if self._earlier:
            reread_if_mapped_anew(
                self._store, self._action, self._earlier, self._source, self._plan.dates, self._file.date_of
            )
        follow_new_reading(self._store, self._action, self._read_before)
        reused = ReusedIds(self._store, self._rules, self._source, self._action, self._report)
        updates, reassigned = reused.separate(updates, len(paired), self._plan.is_pulled)
        self.regrouped |= reused.regrouped
        filled_in = self._only_filled_in(updates)
        self._save_versions(updates, unchanged, filled_in)
        self._number_new_records(newcomers, reassigned)
        self._count(len(updates) - len(filled_in), len(unchanged) + len(filled_in))

    def add_new(self, progress: Progress, cleaning: CleaningJob | None) -> None:
        """Store the new records, and only then index them, so that a helper process can clean them meanwhile."""
        for batch in self._new_in_batches(f"Importing {self._report.file}", part_of(progress, 0, 0.3)):
            packed = self._store.record_changes.add(self._source, self._action, batch, self._file.date_of)
            refusing = self._reader.may_give(PERMANENT, [cells for _, _, cells in batch])
            self._opt_outs.of_records(self._as_stored(*batch[number]) for number in refusing)
            if cleaning:
                cleaning.give(packed)
        if cleaning:
            cleaning.end_input()
        if self.new:
            self._store.derived.add_unmatched(self.new[0][0])
        batches = self._new_in_batches(f"Indexing {self._report.file}", part_of(progress, 0.3, 1))
        for texts in map_ahead(partial(search_texts, self._source), batches, threads=1):
            self._store.search.add(texts)

    def newest_records(self, progress: Progress) -> NewestRecords | None:
        """Return the new records for the contact index, or None if there are none. No file may have come since."""
        batches = (
            batch_of(self._source, [record for record, _, _ in batch], [cells for _, _, cells in batch], INDEXED_FIELDS)
            for batch in self._new_in_batches("Indexing contact details", progress)
        )
        return NewestRecords(self.new[0][0], batches) if self.new else None

    def retire_unseen(self) -> None:
        """Retire the source's records that no file had. Raise `LargeRetirementError` if they are many."""
        missing = [row.id for row in self._stored if row.id not in self._seen and not row.retired]
        if self._plan.table.set_aside and missing:
            self._report.notes.append("No record was retired, since a missing one may be among the rows set aside.")
        else:
            check_retiring(self._plan, len(missing), sum(not row.retired for row in self._stored))
            self._store.record_changes.set_retired(self._action, missing, True)
            self._report.retired = len(missing)

    def retire_gone(self) -> None:
        """Retire the records that the plan says are gone."""
        gone = set(self._plan.gone)
        stored = self._store.facts.stored_rows(self._source, key_ranges(gone))
        leaving = [row.id for row in stored if row.key in gone and not row.retired]
        self._store.record_changes.set_retired(self._action, leaving, True)
        self._report.retired = len(leaving)

    def save_report(self) -> ImportReport:
        """Complete the report, store it with the rows set aside, and return it.

        The opt-outs in those rows are listed here, and a misread column's entries are lifted if the plan says so.
        """
        report, table = self._report, self._plan.table
        report.invalid = count_unreadable(self._source, self._file.cells)
        report.mapping, report.id_column, report.encoding = self._plan.mapping, self._plan.id_column, table.encoding
        rows, erased = list[SetAsideRow](), list[SetAsideRow]()
        for row in table.set_aside:
            (erased if self._erased.may_be_in(row.cells) else rows).append(row)
        self._opt_outs.of_erased_malformed(table, erased)
        if guarded := self._opt_outs.of_malformed(table, rows):
            report.notes.append(
                f"Rows set aside may refuse email, so {counted(guarded, 'address', 'addresses')} went on a list."
            )
        report.opt_outs = len(self._opt_outs.opted_out)
        report.set_aside, report.erased = len(rows), report.erased + len(erased)
        report.notes += [*(found := findings(self._plan)), *cautions(self._plan)]
        report.consent = self._plan.consent_columns(self._store.answers.in_force())
        corrected = {(self._source.name, header) for header in self._plan.corrected}
        report.notes += filter(None, [lift_or_mention(self._store, self._action, corrected, self._plan.lift)])
        report.misread = len(misread_entries(self._store, corrected)) if corrected else 0
        report.notes[:0] = [*table.notes, *(f"Line {row.line} was set aside: {row.reason}" for row in rows[:5])]
        report.findings = [n for n, note in enumerate(report.notes) if note in (*table.notes, *found)]
        set_aside = ((row.line, row.reason, row.cells) for row in rows)
        # The values could name someone, and the records have them anyway.
        path, stored = str(table.path.resolve()), asdict(replace(report, consent=[]))
        reading = reading_of(self._plan, report.consent, self._store.hashes.of)
        self._store.imports.add(self._action, self._source, self._source_before, path, stored, set_aside, reading)
        return report

    def _pair_with_stored(self) -> dict[int, StoredRow]:
        """Read the source's records, and return by row number the one that each row is a version of."""
        is_part = not self._plan.snapshot and len(self._file.cells) * _SMALL_PART < self._store.facts.last_id()
        self._stored = self._store.facts.stored_rows(self._source, key_ranges(self._file.ids) if is_part else None)
        given = self._file.fields - {""}
        known = given.intersection(self._earlier.field_names if self._earlier else ())
        # A CRM has one record for an id, which goes on under the plain key.
        stored = [row for row in self._stored if not REPEAT.search(row.key)] if self._plan.is_pulled else self._stored
        paired = pair_up(self._source, self._file.cells, self._file.ids, stored, sorted(known or given))
        self._seen.update(old.id for old in paired.values())
        return paired

    def _changed(self, paired: dict[int, StoredRow]) -> dict[int, Update]:
        """Return, by row number, the records that the file changes."""
        kept, changed = KeptCells(self._source, self._reader, self._plan.mapping, self._file.fields), {}
        if not self._plan.is_pulled:
            self._report.notes += kept.notes()
        for number, old in paired.items():
            cells = kept.completed(old.cells, self._file.cells[number])
            if cells != old.cells:
                changed[number] = old, cells
        return changed

    def _only_filled_in(self, updates: list[Update]) -> set[int]:
        """Return the records whose cells differ only in the plan's `filling` columns, and so get no new version."""
        filling = {n for n, column in enumerate(self._source.columns) if column.header in self._plan.filling}
        return {
            old.id
            for old, cells in (updates if filling else ())
            if all(
                n in filling or was == now for n, (was, now) in enumerate(zip_longest(old.cells, cells, fillvalue=""))
            )
        }

    def _save_versions(self, updates: list[Update], unchanged: list[StoredRow], filled_in: set[int]) -> None:
        """Store the new versions with their opt-outs, and note that all these records are in the file."""
        changes, gone = self._store.record_changes, set(self._plan.gone)
        versions = [(old.id, cells, self._file.date_of(cells)) for old, cells in updates]
        changes.add_versions(self._action, [each for each in versions if each[0] not in filled_in])
        changes.fill_in(self._action, [each for each in versions if each[0] in filled_in])
        index(self._store, self._source, [(old.id, old.key, cells) for old, cells in updates])
        self._opt_outs.of_new_versions((old, self._as_stored(old.id, old.key, cells)) for old, cells in updates)
        self._opt_outs.end_holds(self._file.cells)
        present = [*unchanged, *(old for old, _ in updates)]
        changes.set_retired(self._action, [old.id for old in present if old.retired and old.key not in gone], False)
        changes.mark_seen(self._action, [old.id for old in present])

    def _number_new_records(self, newcomers: list[tuple[str, Cells]], reassigned: list[Update]) -> None:
        """Fill in `new`. A record that takes over a retired one's key is paired with it, as doubtful."""
        keyed = keys_for_new(newcomers, {row.key for row in self._stored})
        self.new = [(record, *row) for record, row in enumerate(keyed, self._store.facts.last_id() + 1)]
        pairs = []
        for record, (old, cells) in enumerate(reassigned, self._store.facts.last_id() + len(keyed) + 1):
            self.new.append((record, old.key, cells))
            self.regrouped.add(record)
            pairs.append(Pair(old.id, record, NEVER, Caution.DOUBT, _NEW_EMAIL, FROM_IMPORT, direct=True))
        self._store.matches.add(pairs)
        self._seen.update(map(itemgetter(0), self.new))

    def _count(self, changed: int, unchanged: int) -> None:
        report, ids = self._report, self._file.ids
        report.new, report.changed, report.unchanged = len(self.new), changed, unchanged
        report.erased = len(self._file.cells) - report.new - changed - unchanged
        if repeats := len(ids) - ids.count("") - len(set(filter(None, ids))):
            report.notes.append(f"{counted(repeats, 'row')} repeated an id, and became records of their own (id#2).")

    def _as_stored(self, record: int, key: str, cells: Cells) -> StoredRow:
        return StoredRow(record, key, cells, False, self._file.date_of(cells))

    def _admit(self, row_id: str, cells: Cells) -> bool:
        """Return whether a row may be stored. An erased person's may not, but its opt-outs are listed as hashes."""
        is_erased = self._erased.includes(row_id, cells)
        if is_erased:
            self._opt_outs.of_erased(cells)
        return not is_erased

    def _without_outdated(self, changed: dict[int, Update]) -> dict[int, Update]:
        """Drop the updates that are older than the stored version, but list their opt-outs."""

        def updated(cells: Cells) -> str:
            return self._file.date_of(cells) if "updated_at" in self._source.values(cells) else ""

        outdated = {
            n: (old, cells) for n, (old, cells) in changed.items() if "" < updated(cells)[:10] < updated(old.cells)[:10]
        }
        self._opt_outs.of_outdated(self._as_stored(old.id, old.key, cells) for old, cells in outdated.values())
        if outdated:
            self._report.notes.append(
                f"Left unchanged, as the workspace has a newer version: {counted(len(outdated), 'row')}."
            )
        return {number: each for number, each in changed.items() if number not in outdated}

    def _new_in_batches(self, step: str, progress: Progress) -> Iterator[list[tuple[int, str, Cells]]]:
        for start in range(0, len(self.new), _ROWS_AT_ONCE):
            progress(step, start / len(self.new))
            yield self.new[start : start + _ROWS_AT_ONCE]
