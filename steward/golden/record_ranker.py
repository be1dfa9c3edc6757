"""Ranking an entity's records, best first, and saying what puts the best one ahead."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

from steward.golden.gone_records import GoneRecords
from steward.golden.record_order import _criterion_keys, newest_first
from steward.model.decisions import Lock
from steward.model.kinds import Field
from steward.model.records import Record
from steward.rules.survivorship import BestRecord


class Ranking(NamedTuple):
    """Records, best first, with what puts the first ahead of the second."""

    records: list[Record]
    why: str
    lock: Lock | None
    """A steward's choice of the first."""


class RecordRanker:
    """Ranks records: those still in their source, then a steward's choices, then by the rules' criteria."""

    def __init__(self, best: BestRecord, fields: Mapping[str, Field]) -> None:
        self._best, self.gone = best, GoneRecords(fields)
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
        reasons, columns = zip(*self._criteria(newest), strict=True)
        keys = list(zip(*columns, strict=True))
        places = sorted(range(len(newest)), key=keys.__getitem__, reverse=True)
        compared = zip(reasons, keys[places[0]], keys[places[1]], strict=True)
        why = next((reason for reason, ours, theirs in compared if ours != theirs), "newest")
        ranked = [newest[place] for place in places]
        lock = self._choices.get(ranked[0].id)
        return Ranking(ranked, "chosen" if lock else why, lock)

    def _criteria(self, records: Sequence[Record]) -> Iterator[tuple[str, Sequence[Any]]]:
        """Yield each criterion's reason, with a sort key for each record. The highest wins."""
        gone = self.gone.among(records)
        yield "still in its source", [(each.id not in gone, not each.retired) for each in records]
        yield "chosen", [lock.id if (lock := self._choices.get(each.id)) else 0 for each in records]
        for criterion in self._best.order:
            yield criterion.by, _criterion_keys(criterion, records, self._best)
