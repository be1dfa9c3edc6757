"""What each of a CRM's records should hold. The update files and a push both take their changes from here."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple

from steward.consent.check import ConsentCheck
from steward.consent.reading import ConsentReader
from steward.fields.flags import word_key
from steward.fields.text import stands_for_blank
from steward.golden.survivors import Survivor
from steward.model.decisions import locks_in_force
from steward.model.entries import CONSENT_OF_REASON
from steward.model.records import Record
from steward.model.sources import OPTED_OUT, Source
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.crm.cleaned import replaced_cell, standardised_cells
from steward.workspace.exports.crm.columns import CONSENT_FIELDS, Column, cell_in, main_first, own_columns
from steward.workspace.exports.crm.contacts import ContactUpdate
from steward.workspace.exports.crm.context import Comparison, Context
from steward.workspace.exports.crm.link_cells import LinkCell, LinkUpdates
from steward.workspace.exports.crm.survivors import survivors_of
from steward.workspace.exports.crm.values import ValueUpdate
from steward.workspace.exports.table import Request

_YES_FOR = {"allow": "Do Not Allow", "false": "true"}


class RecordUpdate(NamedTuple):
    """One record's cells, changed or not."""

    record: Record
    cells: dict[Column, tuple[str, str]]
    """Each as (old, new)."""
    locked: Collection[str]
    """The fields that a steward's locks decide."""
    links: Mapping[Column, LinkCell]


class RecordUpdates:
    """Applies the field rules to one source's records. `preset` is a CRM's part of crms.toml, or nothing."""

    def __init__(self, request: Request, source: Source, check: ConsentCheck, preset: Mapping[str, Any]) -> None:
        self._source, self._preset, self._check = source, preset, check
        self._reader: ConsentReader = consent_readers(request.store)[source.name]
        self.columns = own_columns(self._reader, request.store.locks.locked_fields())
        self._main_first = main_first(self.columns, source.kind.is_of_people)
        builder = request.entities.golden_builder(request.options.policy)
        self._context = Context(request.core.sources(), builder, check, request.options.overwrite)

    def survivors(self, entity: GoldenEntity) -> list[Survivor]:
        """Return an entity's survivors in the source, one for each type of object."""
        return [each for each in survivors_of(entity) if each.record.source == self._source.name]

    def of(
        self,
        entity: GoldenEntity,
        survivor: Survivor,
        golden: Callable[[], Mapping[str, str]] | None,
        links: LinkUpdates | None,
        object_type: str,
        merged: Collection[int] = (),
    ) -> Iterator[RecordUpdate]:
        """Yield the update of a survivor, then those of its duplicates. Without `golden` values, only opt-outs change.

        The duplicates in `merged` are about to go, so that even a unique email of theirs can be the survivor's. A
        survivor with no duplicate and no ground for a change is passed over.
        """
        refused = self._check.refused(entity.entity.members)
        columns = links.columns.get(object_type) if links else None
        for record in (survivor.record, *survivor.duplicates):
            # An opt-out goes to every record at once. It must not wait for a review, or for the merge.
            compared, linked = None, {}
            if golden and record is survivor.record:
                may_differ = self._may_differ(entity, record)
                compared = Comparison(self._context, record, entity, golden()) if may_differ else None
                linked = links.cells(object_type, entity, survivor, locks_in_force(entity.locks)) if links else {}
            if not (compared or linked or refused or survivor.duplicates):
                return
            cells = self._cells(record, columns.headers if columns else (), compared, refused, merged)
            cells |= {column: (cells[column][0], each.value) for column, each in linked.items()}
            yield RecordUpdate(record, cells, compared.locks.keys() if compared else (), linked)

    def _may_differ(self, entity: GoldenEntity, record: Record) -> bool:
        builder, cleaner = self._context.builder, self._context.cleaner
        is_cleaned = not cleaner.rules.keys().isdisjoint(record.values) or "full_name" in cleaner.standards
        return len(entity.records) > 1 or bool(entity.locks) or not builder.has_default_rules or is_cleaned

    def _cells(
        self,
        record: Record,
        others: Collection[Column],
        compared: Comparison | None,
        refused: set[str],
        merged: Collection[int],
    ) -> dict[Column, tuple[str, str]]:
        cells = {each: cell_in(record, each) for each in (*self.columns, *others)}
        values = {each: ("", "") if stands_for_blank(cell) else (cell, cell) for each, cell in cells.items()}
        if compared:
            written = {each: values[each][0] for each in self.columns if each.field not in CONSENT_FIELDS}
            new_values, kept = self._new_values(compared, written, merged), self._remarks_to_keep(compared, refused)
            values |= {each: (written[each], new) for each, new in new_values.items() if each.position not in kept}
        for column in (each for each in self.columns if each.field in CONSENT_FIELDS):
            values[column] = self._opt_out(record, column, cells[column], column.field in refused)
        return values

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

    def _new_values(
        self, compared: Comparison, written: Mapping[Column, str], merged: Collection[int]
    ) -> dict[Column, str]:
        single, is_unique = ValueUpdate(compared), self._preset.get("emails_are_unique", False)
        contacts = {
            name: ContactUpdate(compared, compared.fields[name], columns, is_unique and name == "email", merged)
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
