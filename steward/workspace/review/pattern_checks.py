"""How the random check of one pattern's items stands, and what it allows for the rest."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product

from steward.model.decisions import Groups, Judgement, Verdict, records_in
from steward.store import Store
from steward.store.queue import Draw
from steward.support.wording import counted
from steward.workspace.review.sampling import checks_needed, most_wrong

_ONE_WRONG_IN = {True: 10, False: 4}
"""How many of a group may be wrong at worst, to accept the rest and to reject it. A wrong merge does more harm."""


class Answer(Enum):
    """What became of a drawn item."""

    OPEN = auto()
    SAME = auto()
    DIFFERENT = auto()
    LATER = auto()
    MIXED = auto()
    """It was split or regrouped by hand, so that neither answer suits it."""


_WORDS = {Answer.SAME: "the same", Answer.DIFFERENT: "different", Answer.MIXED: "split", Answer.LATER: "for later"}


@dataclass(frozen=True)
class PatternCheck:
    """The items that had one pattern when a sample was drawn from them, and the answers so far."""

    id: int
    """The action that drew it."""
    words: str
    """The pattern's."""
    items: int
    """How many the sample stands for, itself included."""
    sample: list[tuple[int, Answer]]
    """Each drawn item's id and answer, in the order drawn."""
    rest: dict[int, Groups]
    """By id, the entities of each item that was not drawn and is still as it was."""

    @property
    def open(self) -> list[int]:
        """Return the drawn items that are still in the queue, with those left for later last."""
        return [item for state in (Answer.OPEN, Answer.LATER) for item, answer in self.sample if answer == state]

    def count(self, answer: Answer) -> int:
        """Return how many drawn items have an answer."""
        return sum(each == answer for _, each in self.sample)

    @property
    def leans_to_accept(self) -> bool:
        """Return whether more of the sample were the same than were different."""
        return self.count(Answer.SAME) > self.count(Answer.DIFFERENT)

    def against(self, accept: bool) -> int:
        """Return how many drawn items speak against an answer. One that was left for later or split always does."""
        return len(self.sample) - self.count(Answer.OPEN) - self.count(Answer.SAME if accept else Answer.DIFFERENT)

    def more_needed(self, accept: bool) -> int | None:
        """Return how many more must be drawn, and agree, before the rest can get an answer; or None if it never can."""
        against = self.against(accept)
        if against and (accept or against * _ONE_WRONG_IN[accept] >= len(self.sample)):
            return None
        needed = sample_size(self.items, accept, len(self.sample), against)
        return None if needed is None or needed - len(self.sample) >= len(self.rest) else needed - len(self.sample)

    def allows(self, accept: bool) -> bool:
        """Return whether the rest can now be accepted, or rejected, at a stroke."""
        return not self.count(Answer.OPEN) and self.more_needed(accept) == 0

    def could_be_wrong(self, accept: bool, more: int = 0) -> int:
        """Return how many of the rest an answer could be wrong for, at 95% confidence, after `more` that agree."""
        against = self.against(accept)
        return min(most_wrong(self.items, len(self.sample) + more, against) - against, len(self.rest) - more)

    @property
    def tally(self) -> str:
        """Return a sentence on the answers so far."""
        checked = len(self.sample) - self.count(Answer.OPEN)
        counts = ((self.count(answer), said) for answer, said in _WORDS.items())
        found = ", ".join(f"all {said}" if n == checked > 1 else f"{n:,} {said}" for n, said in counts if n)
        return f"{checked:,} of {len(self.sample):,} checked{found and ': '}{found}."

    def risk(self, accept: bool, answering: int | None = None) -> str:
        """Return a sentence on how many of the rest, or of so many among them, could get the wrong answer."""
        items = len(self.rest) if answering is None else answering
        harm = "could be wrong merges" if accept else "could be duplicates that stay apart"
        most = min(self.could_be_wrong(accept), items)
        if not most:
            return f"It is unlikely that any of the other {items:,} is wrong (95% confidence)."
        return f"Up to {most:,} of the other {items:,} {harm} (95% confidence)."

    def gain(self, accept: bool, more: int) -> str:
        """Return a sentence on what checking more would buy."""
        most, left = self.could_be_wrong(accept, more), len(self.rest) - more
        return f"If {counted(more, 'more check')} also agree, that falls to {most:,} of {left:,}."


def sample_size(items: int, accept: bool, checked: int = 0, against: int = 0) -> int | None:
    """Return how many of some items must be checked before the rest can get an answer, or None if it never can."""
    return checks_needed(items, checked, against, items // _ONE_WRONG_IN[accept])


def read_check(store: Store, draw: Draw) -> PatternCheck:
    """Return how a draw stands, going by the decisions in force, so that it follows every undo.

    The sample is the first items in the drawn order. One that an import or an erasure took away gives its place to
    the next. So does one that was answered in bulk, unless that goes against the sample's own answers.
    """
    still_open, postponed = store.queue.unchanged(draw.items), store.queue.postponed()
    settled = _settled(store, draw.action, [item for item in draw.items if item not in still_open])
    sample, unseen, rest, items = list[tuple[int, Answer]](), list[tuple[int, Answer]](), {}, 0
    for item in draw.items:
        key, is_drawn = item[0][0], len(sample) < draw.size
        if item in still_open:
            answer, is_by_hand = Answer.LATER if key in postponed else Answer.OPEN, True
        elif item in settled:
            answer, is_by_hand = settled[item]
        else:
            continue
        items += is_by_hand
        if is_drawn:
            (sample if is_by_hand else unseen).append((key, answer))
        elif answer == Answer.OPEN:
            rest[key] = item
    seen = {answer for _, answer in sample}.intersection((Answer.SAME, Answer.DIFFERENT))
    contrary = [(key, answer) for key, answer in unseen if seen - {answer}]
    return PatternCheck(draw.action, draw.pattern[0], items + len(contrary), sample + contrary, rest)


def _settled(store: Store, since: int, items: Sequence[Groups]) -> dict[Groups, tuple[Answer, bool]]:
    """Return the answer to each item that was decided on since an action, and whether it was given by hand."""
    records = [record for item in items for record in records_in(item)]
    by_hand = {each.id for each in store.log.judgements_made_singly(records)}
    on_record = defaultdict(list)
    for each in store.log.judgements(records):
        for record in each.records if each.action > since else ():
            on_record[record].append(each)
    found = {}
    for item in items:
        if judgements := {each.id: each for record in records_in(item) for each in on_record[record]}:
            in_order = [judgements[key] for key in sorted(judgements)]
            found[item] = _answer(item, in_order), not by_hand.isdisjoint(judgements)
    return found


def _answer(item: Groups, judgements: Iterable[Judgement]) -> Answer:
    """Return what some judgements, oldest first, say of the link between an item's two entities."""
    decided = {pair: same for each in judgements if each.verdict != Verdict.LATER for pair, same in each.pairs()}
    across = {decided.get((min(pair), max(pair))) for pair in product(*item)}
    return Answer.SAME if across == {True} else Answer.DIFFERENT if across == {False} else Answer.MIXED
