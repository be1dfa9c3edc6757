"""The changes to load into a CRM's surviving records, with files to empty cells and to take it all back."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from steward.fields.flags import word_key
from steward.files.formulas import neutralise
from steward.model.records import Record
from steward.support.wording import counted, joined
from steward.workspace.exports.crm.columns import CONSENT_FIELDS, Column, cell_in, crm_headers
from steward.workspace.exports.crm.link_cells import LinkUpdates
from steward.workspace.exports.crm.record_updates import RecordUpdate, RecordUpdates
from steward.workspace.exports.crm.survivors import chosen_source, crm_preset
from steward.workspace.exports.options import CellChange, Companion, FieldChanges
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables.entity_rows import EntityRows

ROLLBACK = "-rollback"
"""What the name of the table with the old values ends in."""
_EXAMPLES = 3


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
        self._preset = crm_preset(request)
        self._request, self._source, self._found = request, chosen_source(request), EntityRows(request, for_a_crm=True)
        self._rules = RecordUpdates(request, self._source, self._found.check, self._preset)
        self._own = self._rules.columns
        objects, of_people = self._preset.get("objects", {}), request.core.kind.is_of_people
        self._headers = {name: crm_headers(self._own, each, of_people) for name, each in objects.items()}
        self._headers = self._headers or {"": {column: column.header for column in self._own}}
        self._links, self._for_links = LinkUpdates(request, self._source, self._preset), dict[str, set[Column]]()
        for name, each in self._links.columns.items():
            self._for_links[name] = each.headers.keys() - self._headers[name].keys()
            self._headers[name] |= each.headers
        self._uncarried = Counter[str]()
        self._usual_object = self._preset.get("people" if request.core.kind.is_of_people else "companies", "")
        if "Lead" in objects and word_key(self._source.id_column or "").startswith("lead"):
            self._usual_object = "Lead"
        self._objects_seen = Counter[str]()

    def updates(self) -> dict[str, list[Update]]:
        """Return the updates by type of object, since a CRM loads one type at a time."""
        found, updates = self._found, defaultdict(list)
        for row, why, entity in found.with_entities():
            survivors = self._rules.survivors(entity)
            if survivors and why:
                found.leave_out(why)
            for survivor in survivors:
                object_type = survivor.system.object_type
                name = object_type if object_type in self._headers else self._usual_object
                self._objects_seen[name] += 1
                for each in self._rules.of(entity, survivor, None if why else row.values.copy, self._links, name):
                    update = self._update(each, self._headers[name])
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
        added = {each.header for each in self._own if each.position is None}
        for header in sorted(added.intersection(each.column for each in result.changes)):
            yield f"The source has no column for “{header}”, so one is added. Match it to the CRM's as you load it."
        if guarded := sum(neutralise(cell) != cell for row in result.rows for cell in row):
            yield f"In CSV, but not XLSX, an apostrophe goes before {counted(guarded, 'cell')} that could be a formula."

    def _update(self, found: RecordUpdate, headers: Mapping[Column, str]) -> Update:
        record, values, locked, links = found
        update, wanted = Update(record, [], [], []), self._request.options.columns
        for column, header in headers.items():
            old, new = values.pop(column)
            update.old.append(old)
            update.new.append(new)
            if new != old and (not wanted or header in wanted):
                is_locked = links[column].is_decided if column in links else column.field in locked
                how = "emptied" if not new else "locked" if is_locked else "changed" if old else "filled"
                how, old = ("opt-out", cell_in(record, column)) if column.field in CONSENT_FIELDS else (how, old)
                name = " → ".join(filter(None, (record.label, links[column].company if column in links else "")))
                update.changes.append(CellChange(record.source_id, name, header, old, new, how))
        self._uncarried.update(
            each.header for each, (old, new) in values.items() if new != old and (old or each.field in locked)
        )
        self._uncarried.update(set(locked) - {each.field for each in self._own})
        return update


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
