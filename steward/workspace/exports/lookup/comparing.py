"""A looked-up row beside the stored entity that it may be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from steward.model.entities import Entity, Item, Status
from steward.model.explanations import Explanation
from steward.model.kinds import Field
from steward.model.records import Record
from steward.workspace.browse import ClusterView, FieldRow, standardised
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.lookup.result import LookupResult, Question


@dataclass(frozen=True)
class SideBySide:
    """The file's rows and then an entity's records, with that entity's golden values as they stand."""

    view: ClusterView
    pair: tuple[int, int]
    """The positions of the row and the record that are most alike."""
    explanation: Explanation
    opt_outs: Sequence[str]
    """The entity's, which hold the rows back until they are settled as different."""


def side_by_side(result: LookupResult, question: Question, stored: ClusterView) -> SideBySide:
    """Return what to show for a question, given the view of its entity alone."""
    from steward.matching.explain import explain

    group, candidate = result.asked_in(question)
    rows = [result.file_rows[row].record for row in group.rows]
    records, first = [*rows, *stored.records], rows[0].id
    ids = [record.id for record in records]
    one, other = (ids.index(candidate.pair.right), ids.index(candidate.pair.left)) if candidate.pair else (0, len(rows))
    members = tuple(row.id for row in rows)
    outsider = GoldenEntity(Entity(first, members, Status.UNMATCHED, first), rows, [], stored.entities[0].builder, None)
    view = replace(
        stored,
        entities=[outsider, *stored.entities],
        records=records,
        rows=[_with_rows(each, rows) for each in (*stored.rows, *_only_in_the_file(result, rows, stored))],
        item=Item(first, 0, candidate.doubt, 0, len(records), ids[other], ids[one]),
    )
    scoring, names = result.scoring, [f"record {one + 1}", f"record {other + 1}"]
    explanation = explain([records[one], records[other]], scoring.settings, scoring.model, names)
    return SideBySide(view, (one, other), explanation, result.known[candidate.entity.id].opt_outs)


def _only_in_the_file(result: LookupResult, rows: Sequence[Record], stored: ClusterView) -> list[FieldRow]:
    shown, fields, width = {each.field.name for each in stored.rows}, result.plan.kind.fields, len(stored.records)
    names = dict.fromkeys(name for row in rows for name in row.values if name not in shown)
    return [
        FieldRow(fields.get(name) or Field(name, name, "note"), [""] * width, [frozenset()] * width, None)
        for name in names
    ]


def _with_rows(stored: FieldRow, rows: Sequence[Record]) -> FieldRow:
    cells = [row.values.get(stored.field.name, "") for row in rows]
    keys = [standardised(stored.field, cell, row) for cell, row in zip(cells, rows, strict=True)]
    return replace(stored, cells=[*cells, *stored.cells], keys=[*keys, *stored.keys])
