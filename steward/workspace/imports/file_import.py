"""Applying one file to its source: new records, new versions, opt-outs and retirements."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import cache, cached_property, partial
from itertools import zip_longest
from operator import itemgetter

from steward.consent.details import INDEXED_FIELDS
from steward.fields.crm_ids import id_key
from steward.fields.dates import DateOrder, parse_date
from steward.fields.text import is_damaged
from steward.files.table import SetAsideRow
from steward.model.entries import PERMANENT
from steward.model.packed_records import batch_of
from steward.model.pairs import FROM_IMPORT, NEVER, Caution, Pair
from steward.model.row_keys import REPEAT, Cells, trimmed
from steward.model.sources import Source, unguarded
from steward.resolution.resolver import REPLACED
from steward.rules import Importing
from steward.store import Store
from steward.store.facts import StoredRow
from steward.support.cores import map_ahead
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, part_of
from steward.support.wording import counted, joined
from steward.workspace.core.contact_index import NewestRecords, consent_readers
from steward.workspace.core.erased import ErasedPeople
from steward.workspace.entities.indexing import index, search_texts
from steward.workspace.imports.report import ImportReport
from steward.workspace.imports.row_identity import has_another_email, is_someone_else, key_ranges, keys_for_new, pair_up
from steward.workspace.imports.source_update import reading_of, source_after
from steward.workspace.imports.unreadable import count_unreadable
from steward.workspace.lists.rereading import follow_new_reading, lift_or_mention, misread_entries
from steward.workspace.lists.row_opt_outs import RowOptOuts
from steward.workspace.matcher.cleaning import CleaningJob
from steward.workspace.planning.checks import check_retiring, date_order
from steward.workspace.planning.column_changes import with_implied_names
from steward.workspace.planning.notes import cautions, findings
from steward.workspace.planning.plan import ImportPlan

_ROWS_AT_ONCE = 2500
_SMALL_PART = 5
"""A file with so many times fewer rows than the workspace has records looks up only its own ids."""
_NEW_EMAIL = "new email under the same id"

_Update = tuple[StoredRow, Cells]
"""A record as it is stored, and the cells of its new version."""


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
        self._source = store.facts.save_source(source_after(plan, self._earlier))
        store.answers.add(action, plan.answers)
        self._reader = consent_readers(store)[self._source.name]
        self._erased = ErasedPeople(store, self._source, may_lack_names=plan.has_names_by_values)
        self._stored: list[StoredRow] = []
        self.new: list[tuple[int, str, Cells]] = []
        """The (id, key, cells) of each new record."""
        self._date_of = _date_reader(
            self._source, {name: date_order(plan, name) for name in ("updated_at", "created_at")}, plan.kept_dates
        )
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
        updates = [(old, cells) for number, (old, cells) in changed.items() if self._admit(self._ids[number], cells)]
        unpaired = [row for number, row in enumerate(zip(self._ids, self._rows, strict=True)) if number not in paired]
        newcomers = [row for row in unpaired if self._admit(*row)] if self._erased.are_any else unpaired
        self._reread_if_mapped_anew()
        follow_new_reading(self._store, self._action, self._read_before)
        updates, reassigned = self._separate_other_people(updates, len(paired))
        filled_in = self._only_filled_in(updates)
        self._save_versions(updates, unchanged, filled_in)
        self._number_new_records(newcomers, reassigned)
        self._count(len(updates) - len(filled_in), len(unchanged) + len(filled_in))

    def add_new(self, progress: Progress, cleaning: CleaningJob | None) -> None:
        """Store the new records, and only then index them, so that a helper process can clean them meanwhile."""
        for batch in self._new_in_batches(f"Importing {self._report.file}", part_of(progress, 0, 0.3)):
            packed = self._store.facts.add(self._source, self._action, batch, self._date_of)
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
            self._store.facts.set_retired(self._action, missing, True)
            self._report.retired = len(missing)

    def retire_gone(self) -> None:
        """Retire the records that the plan says are gone."""
        gone = set(self._plan.gone)
        stored = self._store.facts.stored_rows(self._source, key_ranges(gone))
        leaving = [row.id for row in stored if row.key in gone and not row.retired]
        self._store.facts.set_retired(self._action, leaving, True)
        self._report.retired = len(leaving)

    def save_report(self) -> ImportReport:
        """Complete the report, store it with the rows set aside, and return it.

        The opt-outs in those rows are listed here, and a misread column's entries are lifted if the plan says so.
        """
        report, table = self._report, self._plan.table
        report.invalid = count_unreadable(self._source, self._rows)
        report.mapping, report.id_column, report.encoding = self._plan.mapping, self._plan.id_column, table.encoding
        rows, erased = list[SetAsideRow](), list[SetAsideRow]()
        for row in table.set_aside:
            (erased if self._erased.may_be_in(row.cells) else rows).append(row)
        self._opt_outs.of_erased_malformed(table, erased)
        if guarded := self._opt_outs.of_malformed(table, rows):
            report.notes.append(
                f"Rows set aside may refuse email, so {counted(guarded, 'address', 'addresses')} went on a list."
            )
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
        is_part = not self._plan.snapshot and len(self._rows) * _SMALL_PART < self._store.facts.last_id()
        self._stored = self._store.facts.stored_rows(self._source, key_ranges(self._ids) if is_part else None)
        given = self._fields_in_file - {""}
        known = given.intersection(self._earlier.field_names if self._earlier else ())
        # A CRM has one record for an id, which goes on under the plain key.
        stored = [row for row in self._stored if not REPEAT.search(row.key)] if self._plan.is_pulled else self._stored
        paired = pair_up(self._source, self._rows, self._ids, stored, sorted(known or given))
        self._seen.update(old.id for old in paired.values())
        return paired

    def _changed(self, paired: dict[int, StoredRow]) -> dict[int, _Update]:
        """Return, by row number, the records that the file changes."""
        carried, changed = self._columns_to_carry(), {}
        for number, old in paired.items():
            row = self._rows[number]
            cells = _with_cells_of(old.cells, self._still_true(carried, old.cells, row), row)
            if cells != old.cells:
                changed[number] = old, cells
        return changed

    def _separate_other_people(self, updates: list[_Update], known: int) -> tuple[list[_Update], list[_Update]]:
        """Deal with ids that now name someone else. Return the updates that remain, and those that are new records."""
        replaced = [old for old, cells in updates if is_someone_else(self._source, old.cells, cells)]
        if not self._plan.is_pulled:
            self._stop_if_another_source(len(replaced), known)
        reassigned = self._retire_where_email_changed(updates)
        retired = {old.id for old, _ in reassigned}
        self._question_replaced({old.id for old in replaced if old.id not in retired})
        return [(old, cells) for old, cells in updates if old.id not in retired], reassigned

    def _only_filled_in(self, updates: list[_Update]) -> set[int]:
        """Return the records whose cells differ only in the plan's `filling` columns, and so get no new version."""
        filling = {n for n, column in enumerate(self._source.columns) if column.header in self._plan.filling}
        return {
            old.id
            for old, cells in (updates if filling else ())
            if all(
                n in filling or was == now for n, (was, now) in enumerate(zip_longest(old.cells, cells, fillvalue=""))
            )
        }

    def _save_versions(self, updates: list[_Update], unchanged: list[StoredRow], filled_in: set[int]) -> None:
        """Store the new versions with their opt-outs, and note that all these records are in the file."""
        facts, gone = self._store.facts, set(self._plan.gone)
        versions = [(old.id, cells, self._date_of(cells)) for old, cells in updates]
        facts.add_versions(self._action, [each for each in versions if each[0] not in filled_in])
        facts.fill_in(self._action, [each for each in versions if each[0] in filled_in])
        index(self._store, self._source, [(old.id, old.key, cells) for old, cells in updates])
        self._opt_outs.of_new_versions((old, self._as_stored(old.id, old.key, cells)) for old, cells in updates)
        self._opt_outs.end_holds(self._rows)
        present = [*unchanged, *(old for old, _ in updates)]
        facts.set_retired(self._action, [old.id for old in present if old.retired and old.key not in gone], False)
        facts.mark_seen(self._action, [old.id for old in present])

    def _number_new_records(self, newcomers: list[tuple[str, Cells]], reassigned: list[_Update]) -> None:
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
        report, ids = self._report, self._ids
        report.new, report.changed, report.unchanged = len(self.new), changed, unchanged
        report.erased = len(self._rows) - report.new - changed - unchanged
        if repeats := len(ids) - ids.count("") - len(set(filter(None, ids))):
            report.notes.append(f"{counted(repeats, 'row')} repeated an id, and became records of their own (id#2).")

    def _as_stored(self, record: int, key: str, cells: Cells) -> StoredRow:
        return StoredRow(record, key, cells, False, self._date_of(cells))

    def _still_true(self, carried: list[int], old: Cells, new: Cells) -> list[int]:
        """Return the carried columns, less any that tell of a bounce if the row has a new address."""
        if not carried or not self._reader.columns:
            return carried
        stated = zip(self._reader.columns, self._reader.statements(old), strict=True)
        bounced = {column.position for column, each in stated if each.reason == "bounce"}
        is_new = bounced and has_another_email(self._source, old, _with_cells_of(old, carried, new))
        return [each for each in carried if each not in bounced] if is_new else carried

    def _admit(self, row_id: str, cells: Cells) -> bool:
        """Return whether a row may be stored. An erased person's may not, but its opt-outs are listed as hashes."""
        is_erased = self._erased.includes(row_id, cells)
        if is_erased:
            self._opt_outs.of_erased(cells)
        return not is_erased

    def _without_outdated(self, changed: dict[int, _Update]) -> dict[int, _Update]:
        """Drop the updates that are older than the stored version, but list their opt-outs."""

        def updated(cells: Cells) -> str:
            return self._date_of(cells) if "updated_at" in self._source.values(cells) else ""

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

    def _retire_where_email_changed(self, updates: list[_Update]) -> list[_Update]:
        """Retire the records with a new email and free their keys, if the rules say so. Return their updates."""
        if self._rules.same_person_when_email_changes:
            return []
        found = [(old, cells) for old, cells in updates if has_another_email(self._source, old.cells, cells)]
        keys = {old.id: f"{old.key}~{old.id}" for old, _ in found}
        self._store.facts.rekey(self._action, keys)
        self._store.facts.set_retired(self._action, keys, True)
        return found

    @cached_property
    def _ids(self) -> list[str]:
        """Return each row's id, or "" where it has none."""
        table, id_column = self._plan.table, self._plan.id_column
        if not id_column:
            return [""] * len(table.rows)
        ids = map(str.strip, map(itemgetter(table.headers.index(id_column)), table.rows))
        # Ids that a spreadsheet rounded, such as 4.4E+11, no longer tell rows apart.
        return ["" if is_damaged(each) else unguarded(each) for each in ids]

    @cached_property
    def _rows(self) -> list[Cells]:
        """Return the file's rows, with their cells in the order of the source's columns."""
        table = self._plan.table
        headers = [column.header for column in self._source.columns]
        rows = table.rows
        if headers != table.headers:
            positions = [table.headers.index(header) if header in table.headers else None for header in headers]
            rows = [["" if position is None else row[position] for position in positions] for row in rows]
        return [row if row[-1] else trimmed(row) for row in rows]

    @property
    def _fields_in_file(self) -> set[str]:
        fields = zip(self._source.columns, self._source.field_names, strict=True)
        return {name for column, name in fields if column.header in self._plan.mapping}

    def _columns_to_carry(self) -> list[int]:
        """Return the positions of the columns that the file lacks, except where another now gives the same field."""
        given = with_implied_names(self._fields_in_file - {"email", "phone"})  # each may have several columns
        lacking = (n for n, column in enumerate(self._source.columns) if column.header not in self._plan.mapping)
        carried = [position for position in lacking if self._source.field_names[position] not in given]
        if carried and not self._plan.is_pulled:
            headers = joined([f"“{self._source.columns[position].header}”" for position in carried])
            self._report.notes.append(f"This file lacks {headers}, so the values from earlier imports are kept.")
        return carried

    def _stop_if_another_source(self, replaced: int, known: int) -> None:
        if replaced > max(1, known / 2) or replaced > max(20, known / 10):
            raise StewardError(
                f"In {self._report.file}, {replaced:,} of {known:,} known ids now have another name and other "
                f"contact details, so it is probably not “{self._report.source}”. Rename its source.",
                Setting("source"),
            )

    def _question_replaced(self, ids: set[int]) -> None:
        """Take the records that now describe someone else out of their entities, and send them to review."""
        for entity in self._store.derived.entities_of(ids):
            stays = next((member for member in entity.members if member not in ids), None)
            self._store.matches.add(
                Pair(min(record, stays), max(record, stays), -2, Caution.DOUBT, REPLACED, FROM_IMPORT, direct=True)
                for record in ids.intersection(entity.members)
                if stays
            )
        self.regrouped.update(ids, self._store.matches.neighbours(ids))
        self._store.matches.forget(ids)
        self._store.facts.mark_replaced(self._action, ids)
        if ids:
            self._report.notes.append(f"{counted(len(ids), 'id')} now seem to be someone else, and went to review.")

    def _reread_if_mapped_anew(self) -> None:
        """Mark the source's records as changed if this file changes how their cells are read."""
        earlier, source = self._earlier, self._source
        if not earlier:
            return
        if (
            (source.field_names[: len(earlier.columns)], source.region) != (earlier.field_names, earlier.region)
            or any(now.target != then.target for now, then in zip(source.columns, earlier.columns, strict=False))
            or self._plan.dates not in (None, earlier.date_order)
        ):
            rows = [(row.id, row.key, row.cells) for row in self._store.facts.stored_rows(source)]
            self._store.facts.reread(self._action, {record: self._date_of(cells) for record, _, cells in rows})
            index(self._store, source, rows)
        elif "date_of_birth" in earlier.field_names and (earlier.date_order == "dmy") != (source.date_order == "dmy"):
            # This file has shown how the birth dates in the earlier ones are to be read.
            self._store.facts.reread(self._action, {row.id: row.as_of for row in self._store.facts.stored_rows(source)})


def _date_reader(
    source: Source, orders: dict[str, DateOrder | None], kept: Mapping[str, str]
) -> Callable[[Cells], str]:
    """Return a function that gives a row's date: one `kept` for its id, when it was updated, or else created."""
    id_position = [each.header for each in source.columns].index(source.id_column or "") if kept else 0
    columns = [
        (n, order) for name, order in orders.items() for n, each in enumerate(source.field_names) if each == name
    ]

    @cache
    def read(cell: str, order: DateOrder | None) -> str:
        # A date such as 13/02 can be read only one way, whatever the rest of its column does.
        moment = parse_date(cell, order or "mdy") or parse_date(cell, "mdy" if order == "dmy" else "dmy")
        return moment.isoformat() if moment else ""

    def date_of(cells: Cells) -> str:
        if kept and (moment := kept.get(id_key(cells[id_position]))):
            return moment
        for position, order in columns:
            if position < len(cells) and (moment := read(cells[position].strip(), order)):
                return moment
        return ""

    return date_of


def _with_cells_of(old: Cells, positions: list[int], new: Cells) -> Cells:
    """Return the new cells, with the old ones kept at `positions`."""
    if not positions:
        return new
    cells = new + [""] * (len(old) - len(new))
    for position in positions:
        if position < len(old):
            cells[position] = old[position]
    return trimmed(cells)
