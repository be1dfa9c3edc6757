"""Choosing the fields that survive together: the parts of an address, and a title with its company."""

from collections.abc import Collection, Mapping, Sequence

from steward.golden.contacts import EntityContext
from steward.golden.field_chooser import BY_DATE, FieldChooser
from steward.golden.units import has_filler_street, records_for_unit
from steward.golden.values import CandidateValue, Chosen, GoldenValue, candidates_of, filled_cells
from steward.model.decisions import Lock
from steward.model.records import Record

LEAD_FIELDS = {"address": "address", "job": "company"}
"""By unit, the field whose rule orders the records."""


class UnitChooser:
    """Takes a unit's fields from its best record, and fills their blanks from records of that address or employer."""

    def __init__(self, unit: str, choosers: Mapping[str, FieldChooser]) -> None:
        self._lead, self._choosers = LEAD_FIELDS[unit], choosers
        self.names = frozenset(choosers)
        self._telling = [each.field for each in choosers.values() if each.field.tells_apart]

    def choose(self, names: Collection[str], locks: Mapping[str, Lock], context: EntityContext) -> Chosen:
        """Choose the unit's fields that are in `names`, or all of them if some record is of another unit."""
        records = context.records
        chosen: Chosen = {}
        lead = self._choosers.get(self._lead) or self._first_filled(records)
        if lead.field.type == "address" and lead.rule.rule == "current":
            records = _without_filler_streets(records)
        leading = ordered = records
        if not lead.ranks_by_date:
            leading = _leading_records(lead, records)
            ordered = list({record.id: record for record in (*leading, *records)}.values())
        fitting = records_for_unit(self._telling, ordered, locks)
        for name, chooser in self._choosers.items():
            if name not in names and len(fitting) == len(context.records):
                continue
            field, chosen[name] = chooser.field, None
            real = candidates_of(field, fitting)
            if not (candidates := real or filled_cells(field, fitting)):
                continue
            first, spellings = candidates[0], candidates
            if field.type == "company" and (fitting != leading or not real):
                # A typo in a short name looks like another employer, so every record may spell it.
                spellings = [first, *candidates_of(field, [each for each in leading if each is not first.record])]
            winner, why = chooser.refine(spellings, context)
            if context.needs_reasons and not why:
                best_alone, why = chooser.explain(candidates_of(field, records) or candidates)
                if best_alone.value != first.value:
                    why = "only value" if chooser is lead else f"goes with the {self._lead}"
            chosen[name] = GoldenValue(chooser.written(winner), why, winner.record)
        return chosen

    def _first_filled(self, records: Sequence[Record]) -> FieldChooser:
        filled = (each for name, each in self._choosers.items() if any(name in record.values for record in records))
        return next(filled, next(iter(self._choosers.values())))


def _without_filler_streets(records: Sequence[Record]) -> Sequence[Record]:
    """Return the records less those whose street is filler, provided that one of the others has a street."""
    kept = [each for each in records if not has_filler_street(each.values)]
    return kept if len(kept) < len(records) and any("address" in each.values for each in kept) else records


def _leading_records(lead: FieldChooser, records: Sequence[Record]) -> Sequence[Record]:
    """Return the records that could lead the unit, best first by the rule of its lead field."""
    cells = [CandidateValue(record.values.get(lead.field.name, ""), record) for record in records]
    if lead.rule.rule not in (*BY_DATE, "oldest", "best_record"):
        # The other rules judge the value itself, so a record without one cannot lead.
        cells = candidates_of(lead.field, records) or cells
    return [each.record for each in lead.rank(cells)]
