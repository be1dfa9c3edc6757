"""The changes to load into a CRM's surviving records, with files to empty cells and to take it all back."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from steward.consent.reading import ConsentReader
from steward.fields.flags import word_key
from steward.fields.text import stands_for_blank
from steward.files.formulas import neutralise
from steward.model.decisions import locks_in_force
from steward.model.entries import CONSENT_OF_REASON
from steward.model.records import Record
from steward.model.sources import OPTED_OUT
from steward.support.wording import counted, joined
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.exports.crm.cleaned import replaced_cell, standardised_cells
from steward.workspace.exports.crm.columns import CONSENT_FIELDS, Column, cell_in, crm_headers, main_first, own_columns
from steward.workspace.exports.crm.contacts import ContactUpdate
from steward.workspace.exports.crm.context import Comparison, Context
from steward.workspace.exports.crm.link_cells import LinkCell, LinkUpdates
from steward.workspace.exports.crm.survivors import chosen_source, crm_preset, survivors_of
from steward.workspace.exports.crm.values import ValueUpdate
from steward.workspace.exports.options import CellChange, Companion, FieldChanges
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables.entity_rows import EntityRows

ROLLBACK = "-rollback"
"""What the name of the table with the old values ends in."""
_EXAMPLES = 3
_YES_FOR = {"allow": "Do Not Allow", "false": "true"}


class Update(NamedTuple):
    """One record's row as it is and as it should be, with the cells that differ."""

    record: Record
    old: list[str]
    new: list[str]
    changes: list[CellChange]


def table(request: Request) -> ExportTable:
    """Return the rows that would change something. An unchanged cell is repeated, since a blank can clear a field."""
    files, report = _UpdateFiles(request), request.report
    updates = files.updates()
    main, *others = sorted(updates, key=lambda name: (-len(updates[name]), name)) or [files.commonest_object]
    result = ExportTable.of(request, files.headers(main), files.rows(main, updates[main]))
    updates[main] = updates[main][: request.options.limit]
    for name in (main, *others):
        prefix = f"-{name}" if name != main else ""
        if prefix:
            result.companions.append(Companion(prefix, files.headers(name), files.rows(name, updates[name])))
            report.notes.append(f"{counted(len(updates[name]), name)} go into a file of their own, ending in {prefix}.")
        result.companions += files.companions(name, updates[name], prefix)
        result.changes += [change for update in updates[name] for change in update.changes]
    report.field_changes = _by_field(result.changes)
    report.notes += files.notes(result, updates)
    return result


class _UpdateFiles:
    def __init__(self, request: Request) -> None:
        options, self._preset = request.options, crm_preset(request)
        self._request, self._source, self._found = request, chosen_source(request), EntityRows(request)
        self._reader: ConsentReader = consent_readers(request.store)[self._source.name]
        self._own = own_columns(self._reader, request.store.log.locked_fields())
        objects, of_people = self._preset.get("objects", {}), request.core.kind.is_of_people
        self._headers = {name: crm_headers(self._own, each, of_people) for name, each in objects.items()}
        self._headers = self._headers or {"": {column: column.header for column in self._own}}
        self._links, self._for_links = LinkUpdates(request, self._source, self._preset), dict[str, set[Column]]()
        for name, each in self._links.columns.items():
            self._for_links[name] = each.headers.keys() - self._headers[name].keys()
            self._headers[name] |= each.headers
        self._main_first, self._uncarried = main_first(self._own, of_people), Counter[str]()
        self._usual_object = self._preset.get("people" if request.core.kind.is_of_people else "companies", "")
        if "Lead" in objects and word_key(self._source.id_column or "").startswith("lead"):
            self._usual_object = "Lead"
        self._objects_seen = Counter[str]()
        builder = request.entities.golden_builder(options.policy)
        self._context = Context(request.core.sources(), builder, self._found.check, options.overwrite)

    def updates(self) -> dict[str, list[Update]]:
        """Return the updates by type of object, since a CRM loads one type at a time."""
        found, updates = self._found, defaultdict(list)
        for row, why, entity in found.with_entities():
            survivors = [each for each in survivors_of(entity) if each.record.source == self._source.name]
            if survivors and why:
                found.leave_out(why)
            for survivor in survivors:
                object_type = survivor.system.object_type
                name = object_type if object_type in self._headers else self._usual_object
                self._objects_seen[name] += 1
                for record in (survivor.record, *survivor.duplicates):
                    # An opt-out goes to every record at once. It must not wait for a review, or for the merge.
                    is_whole = not why and record is survivor.record
                    may_differ = len(entity.records) > 1 or entity.locks or not self._context.builder.has_default_rules
                    may_differ = may_differ or not self._context.cleaner.rules.keys().isdisjoint(record.values)
                    may_differ = may_differ or "full_name" in self._context.cleaner.standards
                    compared = (
                        Comparison(self._context, record, entity, row.values) if is_whole and may_differ else None
                    )
                    links = self._links.cells(name, entity, survivor, locks_in_force(entity.locks)) if is_whole else {}
                    refused = found.check.refused(row.members)
                    update = self._update(record, self._headers[name], compared, refused, links)
                    if update.changes:
                        self._request.records_written.update(row.members)
                        updates[name].append(update)
        for name in self._for_links:
            self._drop_idle_columns(name, updates.get(name, ()))
        return updates

    def _drop_idle_columns(self, name: str, updates: Sequence[Update]) -> None:
        """Take out the columns that were added for links and change nothing. The CRM may not even have them."""
        needed = {
            *(change.column for each in updates for change in each.changes),
            *(self._request.options.columns or ()),
        }
        for place, (column, header) in reversed(list(enumerate(self._headers[name].items()))):
            if column in self._for_links[name] and header not in needed:
                del self._headers[name][column]
                for each in updates:
                    del each.old[place], each.new[place]

    @property
    def commonest_object(self) -> str:
        """Return the type of most records that `updates` saw, which gives an empty file its headers."""
        return max(self._objects_seen, key=self._objects_seen.__getitem__, default=self._usual_object)

    def headers(self, name: str) -> list[str]:
        return [self._preset.get("id", self._source.id_column), *self._headers[name].values()]

    def rows(self, name: str, updates: Sequence[Update]) -> list[list[str]]:
        # These CRMs leave a blank cell alone. An apostrophe would change one that was meant to stay, and an account
        # that stays may be merged away by the time that the file is loaded.
        are_links = [each in self._for_links.get(name, ()) for each in self._headers[name]]
        return [
            [each.record.source_id]
            + [
                "" if self._preset and new == old and (is_link or new != neutralise(new)) else new
                for old, new, is_link in zip(each.old, each.new, are_links, strict=True)
            ]
            for each in updates
        ]

    def companions(self, name: str, updates: Sequence[Update], prefix: str) -> Iterator[Companion]:
        """Yield the rollback and clearing tables. A blank in them empties its field, so they have no opt-out column."""
        columns, unknown = list(enumerate(self._headers[name].values())), self._links.with_unknown_past(name)
        for suffix, hows in ((ROLLBACK, ("filled", "changed", "locked", "emptied")), ("-clear", ("emptied",))):
            changed = {change.column for each in updates for change in each.changes if change.how in hows}
            changed.difference_update(unknown)
            chosen = [
                each for each in updates if any(one.how in hows and one.column in changed for one in each.changes)
            ]
            places = [place for place, header in columns if header in changed]
            rows = [
                [each.record.source_id, *((each.new if suffix == "-clear" else each.old)[place] for place in places)]
                for each in chosen
            ]
            headers = self.headers(name)
            yield Companion(
                prefix + suffix, [headers[0], *(headers[place + 1] for place in places)], rows, suffix == ROLLBACK
            )

    def notes(self, result: ExportTable, updates: Mapping[str, Sequence[Update]]) -> Iterator[str]:
        changed = {name: {one.column for each in found for one in each.changes} for name, found in updates.items()}
        yield from self._links.notes(changed)
        hows = Counter(each.how for each in result.changes)
        if "note" in self._preset and hows["opt-out"]:
            yield self._preset["note"]
        if hows["emptied"]:
            how = self._preset.get("clearing", "Load it so that a blank empties its field.")
            cells = counted(hows["emptied"], "cell")
            yield f"A CRM takes a blank for no change, so a file ending in -clear has the {cells} to empty. {how}"
        if self._uncarried:
            missed = joined([f"{count:,} in {name}" for name, count in self._uncarried.most_common()], 8)
            yield f"The file has no column for some changes, so make them in the CRM itself: {missed}."
        if not {each.header for each in self._own if each.position is None}.isdisjoint(
            each.column for each in result.changes
        ):
            yield "The source has no column for an opt-out, so one is added. Match it to the CRM's as you load it."
        if guarded := sum(neutralise(cell) != cell for row in result.rows for cell in row):
            yield f"In CSV, but not XLSX, an apostrophe goes before {counted(guarded, 'cell')} that could be a formula."

    def _update(
        self,
        record: Record,
        headers: Mapping[Column, str],
        compared: Comparison | None,
        refused: set[str],
        links: Mapping[Column, LinkCell],
    ) -> Update:
        cells = {each: cell_in(record, each) for each in (*self._own, *headers)}
        values = {each: ("" if stands_for_blank(cell) else cell,) * 2 for each, cell in cells.items()}
        if compared:
            written = {each: values[each][0] for each in self._own if each.field not in CONSENT_FIELDS}
            new_values, kept = self._new_values(compared, written), self._remarks_to_keep(compared, refused)
            values |= {each: (written[each], new) for each, new in new_values.items() if each.position not in kept}
        for column in (each for each in self._own if each.field in CONSENT_FIELDS):
            values[column] = self._opt_out(record, column, cells[column], column.field in refused)
        values |= {column: (values[column][0], each.value) for column, each in links.items()}
        update, wanted = Update(record, [], [], []), self._request.options.columns
        for column, header in headers.items():
            old, new = values.pop(column)
            update.old.append(old)
            update.new.append(new)
            if new != old and (not wanted or header in wanted):
                is_locked = links[column].is_decided if column in links else compared and column.field in compared.locks
                how = "emptied" if not new else "locked" if is_locked else "changed" if old else "filled"
                how, old = ("opt-out", cells[column]) if column.field in CONSENT_FIELDS else (how, old)
                update.changes.append(CellChange(record.source_id, record.label, header, old, new, how))
        locked = compared.locks.keys() if compared else set()
        self._uncarried.update(
            each.header for each, (old, new) in values.items() if new != old and (old or each.field in locked)
        )
        self._uncarried.update(locked - {each.field for each in self._own})
        return update

    def _remarks_to_keep(self, compared: Comparison, refused: set[str]) -> set[int]:
        """Return the positions of the cells that hold a refusal. Only a lock replaces one, beside its opt-out."""
        stated = zip(self._reader.columns, self._reader.statements(compared.record.cells), strict=True)
        return {
            column.position
            for column, said in stated
            if column.has_remarks and said.reason
            if not (
                CONSENT_OF_REASON.get(said.reason) in refused
                and self._source.field_names[column.position] in compared.locks
            )
        }

    def _new_values(self, compared: Comparison, written: Mapping[Column, str]) -> dict[Column, str]:
        single, is_unique = ValueUpdate(compared), self._preset.get("emails_are_unique", False)
        contacts = {
            name: ContactUpdate(compared, compared.fields[name], columns, is_unique and name == "email")
            for name in ("email", "phone")
            if (columns := [each for each in self._main_first if each.field == name])
        }
        new = {}
        for column in (each for each in self._main_first if each in written):
            cell, contact = replaced_cell(compared, column, written[column]), contacts.get(column.field)
            if contact and cell != written[column] and not contact.may_be_put(written[column], cell):
                cell = written[column]
            new[column] = (contact or single).new_value(column, cell)
        return standardised_cells(compared, written, new) if self._context.cleaner.standards else new

    def _opt_out(self, record: Record, column: Column, cell: str, is_refused: bool) -> tuple[str, str]:
        """Return an opt-out cell as (old, new). A blank changes nothing, where "false" could lift a later opt-out."""
        if not is_refused:
            return "", ""
        yes = self._preset.get("yes") or _YES_FOR.get(word_key(cell), OPTED_OUT)
        stated = zip(self._reader.columns, self._reader.statements(record.cells), strict=True)
        says_so = (
            column.position in (None, each.position) and CONSENT_OF_REASON.get(said.reason) == column.field
            for each, said in stated
        )
        if not any(says_so):
            return "", yes
        return (yes, yes) if self._preset or column.position is None else (cell, cell)


def _by_field(changes: Sequence[CellChange]) -> list[FieldChanges]:
    """Return the changes by column. What overwrites comes first, since it most needs a look."""
    by_column = defaultdict(list)
    for change in changes:
        by_column[change.column].append(change)
    return [
        FieldChanges(
            column, dict(Counter(each.how for each in found)), sorted(found, key=lambda each: not each.old)[:_EXAMPLES]
        )
        for column, found in sorted(
            by_column.items(), key=lambda each: [-sum(bool(c.old) for c in each[1]), -len(each[1])]
        )
    ]
