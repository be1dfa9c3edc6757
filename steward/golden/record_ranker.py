"""Ranking an entity's records, best first, and saying what puts the best one ahead."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

from steward.fields.text import is_placeholder
from steward.golden.clues import COMPETITOR, CUSTOMER, ClueColumns, read_clue
from steward.golden.gone_records import GoneRecords
from steward.golden.record_order import id_keys, newest_first, oldest_keys, ranks, scores, value_keys
from steward.model.decisions import Lock
from steward.model.kinds import Field
from steward.model.records import Record
from steward.rules.survivorship import BestRecord, Criterion

_REASONS = {
    "score": "highest score",
    "oldest": "oldest update",
    "lowest_id": "lowest id",
    "highest_id": "highest id",
    "fullest": "has more details",
    "active": "is active",
    "deal": "has a deal",
    "owner": "has an owner",
    "activity": "latest activity",
    "created": "oldest",
}
_NOT_DETAILS = ("name", "date", "flag", "consent")


class Ranking(NamedTuple):
    """Records, best first, with what puts the first ahead of the second."""

    records: list[Record]
    why: str
    lock: Lock | None
    """A steward's choice of the first."""


class RecordRanker:
    """Ranks records: those still in their source, then a steward's choices, then by the rules' criteria."""

    def __init__(self, best: BestRecord, fields: Mapping[str, Field], columns: ClueColumns) -> None:
        self._best, self._fields, self.columns, self.gone = best, fields, columns, GoneRecords(fields)
        self._details = {name for name, each in fields.items() if each.type not in _NOT_DETAILS}
        self._choices: Mapping[int, Lock] = {}

    def obeying(self, choices: Sequence[Lock]) -> "RecordRanker":
        """Return a ranker that puts chosen records first, and the latest choice before the others."""
        other = copy(self)
        other._choices = {lock.record: lock for lock in choices}
        return other

    def explained(self, records: Sequence[Record]) -> Ranking:
        """Return one or more records, best first, with the reason. The newer one wins a tie."""
        if len(records) == 1:
            return Ranking(list(records), "only record", self._choices.get(records[0].id))
        newest = newest_first(records)
        gone = self.gone.among(newest)
        keys = list(
            zip(
                [(each.id not in gone, not each.retired) for each in newest],
                [lock.id if (lock := self._choices.get(each.id)) else 0 for each in newest],
                *(self._keys(criterion, newest) for criterion in self._best.order),
                strict=True,
            )
        )
        places = sorted(range(len(newest)), key=keys.__getitem__, reverse=True)
        ranked = [newest[place] for place in places]
        if lock := self._choices.get(ranked[0].id):
            return Ranking(ranked, "chosen", lock)
        return Ranking(ranked, self._why(ranked[0], ranked[1], keys[places[0]], keys[places[1]]), None)

    def _keys(self, criterion: Criterion, records: Sequence[Record]) -> Sequence[Any]:
        """Return a sort key for each record. The highest wins."""
        match by := criterion.by:
            case "values":
                return value_keys(criterion, records)
            case "score":
                return scores(records, self._best)
            case "newest":
                return [(record.as_of, record.imported_in) for record in records]
            case "oldest":
                return oldest_keys(records)
            case "lowest_id" | "highest_id":
                return id_keys(records, by == "highest_id")
            case "fullest":
                return self._fullness(records)
        columns = self.columns.get(by, {})
        clues = [read_clue(by, record, columns.get(record.source, ())) for record in records]
        return ranks(clues, highest_wins=by == "activity") if by in ("activity", "created") else clues

    def _fullness(self, records: Sequence[Record]) -> list[int]:
        """Count each record's details. One fewer than the most is as good, so that a lone cell does not decide."""
        counts = [
            sum(name in self._details and not is_placeholder(cell) for name, cell in record.values.items())
            for record in records
        ]
        enough = max(counts) - 1
        return [min(count, enough) for count in counts]

    def _why(self, best: Record, second: Record, ours: Sequence[Any], theirs: Sequence[Any]) -> str:
        """Return what first tells the two records apart, given their keys."""
        if ours[0] != theirs[0]:
            return "still in its source"
        for criterion, our_key, their_key in zip(self._best.order, ours[2:], theirs[2:], strict=True):
            if our_key == their_key:
                continue
            if criterion.by == "newest":
                break
            if criterion.by == "contact":
                return {CUSTOMER: "is a customer", COMPETITOR: "is a competitor"}.get(our_key[1], "is a contact")
            if name := criterion.by == "values" and criterion.field:
                return f"{self._fields[name].label if name in self._fields else name} is {best.values.get(name, '')}"
            return _REASONS[criterion.by]
        if best.as_of != second.as_of:
            return "newest"
        if best.imported_in != second.imported_in:
            return "imported last"
        return _REASONS["fullest"] if len(best.values) > len(second.values) else "listed first"
