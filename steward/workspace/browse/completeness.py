"""How well each field is filled, in the golden records and in the records that they were made from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from steward.fields.values import real_values
from steward.model.golden_rows import GoldenBatch
from steward.model.kinds import Field
from steward.store import Store
from steward.support.progress import Progress
from steward.workspace.entities.golden_table import GoldenTable

_MAIN_FIELDS = (
    *("email", "phone", "company", "title", "address", "city", "country", "postcode", "domain", "linkedin_url"),
    *("first_name", "last_name", "full_name"),
)
"""Those whose gaps keep someone from being reached or recognised, the most wanted first."""


@dataclass(frozen=True)
class Completeness:
    """How many golden records, or records, have a real value for one field, and how many lack it."""

    field: Field
    filled: int
    missing: int

    @property
    def percent(self) -> int:
        """Return the share that is filled, rounded down so that 100 means that none lacks it."""
        return 100 * self.filled // max(self.filled + self.missing, 1)

    @property
    def is_main(self) -> bool:
        """Return whether a gap here is worth filling, unlike a missing middle name."""
        return self.field.name in _MAIN_FIELDS


def fields_to_count(in_use: dict[str, Field]) -> list[Field]:
    """Return the fields in which a blank is a gap, the main ones first.

    Consent is left out. So is a full name that its parts stand for, and a field that a cleaning rule works out.
    """
    ordered = [in_use[name] for name in dict.fromkeys([*_MAIN_FIELDS, *in_use]) if name in in_use]
    stood_for = "full_name" if "last_name" in in_use else ""
    return [each for each in ordered if not (each.is_consent or each.is_derived or each.name == stood_for)]


def of_golden_records(table: GoldenTable, fields: Sequence[Field], progress: Progress) -> list[Completeness]:
    """Return how well the golden records are filled. Call it inside a transaction."""
    filled, total = Counter[str](), 0
    for batch in _golden_batches(table, progress):
        total += len(batch.entities)
        filled.update({each.name: sum(_are_real(each, batch.column(each.name))) for each in fields})
    return [Completeness(each, filled[each.name], total - filled[each.name]) for each in fields]


def of_records(store: Store, fields: Sequence[Field], progress: Progress) -> list[Completeness]:
    """Return how well the records that are still in their sources are filled. Call it inside a transaction."""
    by_name, filled, retired = {each.name: each for each in fields}, Counter[str](), store.figures.retired_records()
    records, read = store.facts.count(), 0
    for packed in store.facts.packed_cells():
        progress("Reading records", read / records)
        batch = packed.unpacked(by_name)
        for name, cells in batch.cells.items():
            current = [cell for record, cell in zip(batch.ids, cells, strict=True) if record not in retired]
            filled[name] += sum(_are_real(by_name[name], current))
        read += len(batch.ids)
    return [Completeness(each, filled[each.name], records - len(retired) - filled[each.name]) for each in fields]


def lacking(table: GoldenTable, field: Field, progress: Progress) -> Iterator[int]:
    """Yield the entities whose golden record has no value for a field. Call it inside a transaction."""
    for batch in _golden_batches(table, progress):
        found = zip(batch.entities, _are_real(field, batch.column(field.name)), strict=True)
        yield from (entity for entity, is_real in found if not is_real)


def _golden_batches(table: GoldenTable, progress: Progress) -> Iterator[GoldenBatch]:
    return (batch.without(batch.left_out) for batch in table.batches(progress=progress))


def _are_real(field: Field, cells: Sequence[str]) -> list[bool]:
    """Return whether each cell holds more than a blank or a placeholder such as "n/a"."""
    real = {cell for cell in set(cells) if cell and real_values(field.type, cell)}
    return [cell in real for cell in cells]
