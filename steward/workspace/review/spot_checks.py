"""Measuring how often merges that nobody saw are right."""

import random
from dataclasses import dataclass

from steward.model.actions import ActionType
from steward.model.decisions import Verdict, group_numbers, records_in
from steward.model.entities import Status
from steward.support.errors import StewardError
from steward.support.shares import likely_range
from steward.support.wording import counted
from steward.workspace.core.core import Core, Outcome


@dataclass(frozen=True)
class SpotCheck:
    """A random sample of the matcher's merges, and how many a person has found right or wrong."""

    drawn: int
    right: int
    wrong: int
    open: list[tuple[int, ...]]
    """The sampled entities that still await an approval or a split, each as its records."""

    @property
    def precision(self) -> float | None:
        """Return the share of the checked merges that were right, or None if none was checked."""
        return self.right / (self.right + self.wrong) if self.right + self.wrong else None

    @property
    def interval(self) -> tuple[float, float]:
        """Return the 95% interval for `precision`."""
        return likely_range(self.right, self.right + self.wrong)

    @property
    def summary(self) -> str:
        """Return the result so far, as sentences."""
        if not self.drawn:
            return "No spot check has been drawn yet."
        left = f" {len(self.open):,} left to check." if self.open else ""
        if self.precision is None:
            return f"{counted(self.drawn, 'merge')} drawn.{left}"
        low, high = self.interval
        return (
            f"{self.right:,} of {counted(self.right + self.wrong, 'merge')} checked were right: {self.precision:.1%} "
            f"(95% confidence: {low:.1%} to {high:.1%}).{left}"
        )


class SpotChecks:
    """Samples the merges that nobody saw, and reports how many were right."""

    def __init__(self, core: Core) -> None:
        self._core, self._store = core, core.store

    def draw(self, size: int = 50, seed: int | None = None) -> Outcome:
        """Draw at random from the entities that the matcher merged unseen, and return the outcome.

        Then approve the right ones and split the rest. Raise `StewardError` if there is nothing to draw.
        """
        with self._core.write(ActionType.SPOT_CHECK) as action:
            unseen = self._store.derived.largest_first(Status.AUTO)
            if not unseen or size < 1:
                raise StewardError("There are no unseen merges to check.")
            drawn = random.Random(seed).sample(unseen, min(size, len(unseen)))
            members = {entity.id: entity.members for entity in self._store.derived.entities(drawn)}
            # In the order drawn, so that stopping early still leaves a random sample.
            self._store.log.add_spot_check(action, (members[entity] for entity in drawn))
            return self._core.finish(action, f"Drew {counted(len(drawn), 'merge')} for a spot check.")

    def latest(self) -> SpotCheck:
        """Return the latest spot check, which is empty if none was drawn. A merge is right if it was kept whole."""
        with self._store.connection.reading():
            sample = self._store.log.last_spot_check()
            records = records_in(sample)
            judgements = self._store.log.judgements_made_singly(records)
            entities = self._store.derived.entities_of(records)
        entity_of = {record: entity for entity in entities for record in entity.members}
        sides = [(group_numbers(each.groups), each.verdict == Verdict.PARTITION) for each in reversed(judgements)]
        verdicts, still_open = [], []
        for members in sample:
            for side_of, confirms in sides:
                placed = [side_of[record] for record in members if record in side_of]
                if len(set(placed)) > 1 or (confirms and len(placed) == len(members)):
                    verdicts.append(len(set(placed)) == 1)
                    break
            else:
                if members[0] in entity_of and set(members) <= set(entity_of[members[0]].members):
                    still_open.append(entity_of[members[0]].members)
        return SpotCheck(len(sample), sum(verdicts), len(verdicts) - sum(verdicts), still_open)
