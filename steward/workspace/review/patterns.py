"""Grouping review items by their pattern of evidence, so that a random check of a few can answer the rest."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from steward.model.actions import ActionType
from steward.model.decisions import Groups
from steward.model.pairs import SCORED_ELSEWHERE
from steward.store.queue import Draw
from steward.support.errors import StewardError
from steward.support.progress import Progress, reporting, silent
from steward.support.wording import counted
from steward.workspace.core.core import Core, Outcome
from steward.workspace.matcher.cleaning import Cleaning
from steward.workspace.review.bulk import OPTED_OUT, STALE, BulkAnswers, BulkItem, BulkPreview
from steward.workspace.review.pattern_checks import Answer, PatternCheck, read_check, sample_size
from steward.workspace.review.queue import LIKELY, how_likely

FEWEST_IN_A_GROUP = 10
MOST_RECORDS = 6
_BATCH = 500


@dataclass(frozen=True)
class PatternGroup:
    """Open review items whose records compare in the same way."""

    words: str
    """Such as "Same name and phone, another employer"."""
    likelihood: str
    """What `how_likely` says of each item."""
    items: list[int]
    check: PatternCheck | None = None
    """The check that is under way, if any. It does not cover items that joined the group after its draw."""

    @property
    def key(self) -> tuple[str, str]:
        """Return what tells it from the other groups."""
        return self.words, self.likelihood

    @property
    def first_sample(self) -> int:
        """Return how many to draw: enough, if they agree, for the answer that the items are likely to get."""
        return self.checks_to(accept=self.likelihood == LIKELY)

    def checks_to(self, accept: bool) -> int:
        """Return how many must be checked, and agree, before the rest can be accepted, or rejected."""
        return sample_size(len(self.items), accept) or len(self.items)


class Patterns:
    """Groups the review items, draws a random sample from a group, and answers the rest as the sample allows."""

    def __init__(self, core: Core, bulk: BulkAnswers) -> None:
        self._core, self._store, self._bulk = core, core.store, bulk

    def groups(self, progress: Progress = silent) -> list[PatternGroup]:
        """Return the groups of ten items or more, and smaller ones with a check under way, the largest first.

        An item is in none if it is large, was left for later, or would be skipped by a bulk answer.
        """
        with self._store.connection.reading():
            grouped = self._grouped(self._store.queue.between_two(MOST_RECORDS), progress)
            groups = [replace(each, check=self._under_way(each.key, set(each.items))) for each in grouped]
        listed = (each for each in groups if each.check or len(each.items) >= FEWEST_IN_A_GROUP)
        return sorted(listed, key=lambda each: (-len(each.items), each.words, each.likelihood))

    def draw(self, group: PatternGroup, progress: Progress = silent, seed: int | None = None) -> Outcome:
        """Draw a random sample from a group, and return the outcome, whose `action` is the check's id.

        Then answer the sample's items as usual. Raise `StewardError` if the group has a check under way, since drawing
        again would let an unwelcome sample be thrown away.
        """
        with self._core.write(ActionType.SPOT_CHECK) as action:
            now = self._still_alike(group.key, group.items, progress)
            if now is None:
                raise StewardError("These items have been answered or changed since they were grouped.")
            if self._under_way(group.key, set(now.items)):
                raise StewardError("A sample has already been drawn from this group. Go on with that one.")
            items = list(self._entities_in(now.items).values())
            random.Random(seed).shuffle(items)
            self._store.queue.save_draw(Draw(action, group.key, now.first_sample, tuple(items)))
            drew = f"Drew {now.first_sample:,} of {counted(len(items), 'item')} at random: {group.words}."
            return self._core.finish(action, drew)

    def draw_more(self, check: int, more: int) -> Outcome:
        """Add to a check's sample, and return the outcome. Raise `StewardError` if nothing is left to draw."""
        with self._core.write(ActionType.SPOT_CHECK) as action:
            draw = self._draw(check)
            if more < 1 or not read_check(self._store, draw).rest:
                raise StewardError("There are no more items to draw.")
            self._store.queue.save_draw(draw._replace(size=draw.size + more))
            return self._core.finish(action, f"Drew {counted(more, 'more item')} at random.")

    def check(self, check: int) -> PatternCheck | None:
        """Return how a check stands, or None if there is none with that id, as after a restore."""
        with self._store.connection.reading():
            draws = (each for each in self._store.queue.draws() if each.action == check)
            return next((read_check(self._store, each) for each in draws), None)

    def preview(self, check: int, accept: bool, progress: Progress = silent) -> BulkPreview:
        """Return what accepting or rejecting the rest would do. Raise `StewardError` unless the sample allows it."""
        with self._store.connection.reading():
            draw = self._draw(check)
            found = read_check(self._store, draw)
            if not found.allows(accept):
                raise StewardError(_refusal(found, accept))
            alike = self._still_alike(draw.pattern, list(found.rest), progress)
            kept, preview = set(alike.items if alike else ()), self._bulk.preview(sorted(found.rest), accept)
        items = [each if each.conflict or each.id in kept else replace(each, conflict=STALE) for each in preview.items]
        if not accept:
            # A sample allows some wrong rejections, and here one would mail someone who opted out.
            items = [replace(each, conflict=each.conflict or OPTED_OUT * each.frees_from_an_opt_out) for each in items]
        risk = found.risk(accept, sum(not each.conflict for each in items))
        return replace(preview, items=items, basis=f"{found.words}. {found.tally} {risk}")

    def answer_rest(self, check: int, preview: BulkPreview, note: str = "", progress: Progress = silent) -> Outcome:
        """Do what `preview` returned, as one bulk answer, and return the outcome.

        Raise `StewardError` if the sample no longer allows it.
        """
        with self._core.together():
            found = read_check(self._store, self._draw(check))
            if not found.allows(preview.accept):
                raise StewardError(_refusal(found, preview.accept))
            items = [
                each if each.conflict or each.id in found.rest else BulkItem(each.id, "", "", (), STALE)
                for each in preview.items
            ]
            return self._bulk.decide(replace(preview, items=items), note, progress)

    def _draw(self, check: int) -> Draw:
        if draw := next((each for each in self._store.queue.draws() if each.action == check), None):
            return draw
        raise StewardError(f"Action {check} drew no sample from a group.")

    def _under_way(self, key: tuple[str, str], items: set[int]) -> PatternCheck | None:
        """Return the oldest check of a pattern that still has any of the items to answer."""
        checks = (read_check(self._store, each) for each in self._store.queue.draws() if each.pattern == key)
        return next((each for each in checks if not items.isdisjoint([*each.open, *each.rest])), None)

    def _still_alike(self, key: tuple[str, str], items: Sequence[int], progress: Progress) -> PatternGroup | None:
        """Return the group of those of the items that have a pattern now, or None."""
        eligible = sorted(set(self._store.queue.between_two(MOST_RECORDS)).intersection(items))
        return next((each for each in self._grouped(eligible, progress) if each.key == key), None)

    def _grouped(self, ids: Sequence[int], progress: Progress) -> list[PatternGroup]:
        from steward.matching.patterns import patterns_of

        settings, model = Cleaning(self._core).settings(self._core.matched_rules()), self._core.model()
        grouped = defaultdict(list)
        progress("Setting aside the items that need their own look", 0)
        eligible = self._bulk.preview(ids, accept=True).answered
        for start in reporting(range(0, len(eligible), _BATCH), "Comparing the items", progress, every=1):
            fit = eligible[start : start + _BATCH]
            items = self._store.derived.items([each.id for each in fit])
            links = [(items[each.id].left, items[each.id].right) for each in fit]
            records = self._store.facts.records({record for link in links for record in link})
            pairs = [(records[left], records[right]) for left, right in links]
            for item, words in zip(fit, patterns_of(pairs, settings, model), strict=True):
                # What raised the item may be evidence that the comparisons do not show.
                by_step = f" (your step “{item.reason}”)" if item.probability is None else ""
                elsewhere = f" ({SCORED_ELSEWHERE})" if item.reason == SCORED_ELSEWHERE else ""
                grouped[words + by_step + elsewhere, how_likely(item.probability)].append(item.id)
        return [PatternGroup(words, likelihood, items) for (words, likelihood), items in grouped.items()]

    def _entities_in(self, items: Sequence[int]) -> dict[int | None, Groups]:
        found: dict[int | None, Groups] = {}
        for entity in self._store.derived.entities_in(items):
            found[entity.item] = (*found.get(entity.item, ()), entity.members)
        return found


def _refusal(check: PatternCheck, accept: bool) -> str:
    """Return why a check does not allow an answer for the rest."""
    if not check.rest:
        return "Nothing is left of this group but its sample."
    if waiting := check.count(Answer.OPEN):
        return f"Answer the whole sample first: {waiting:,} to go."
    if more := check.more_needed(accept):
        return f"{check.tally} Check {more:,} more first."
    return f"{check.tally} So the rest cannot be {'accepted' if accept else 'rejected'} at once."
