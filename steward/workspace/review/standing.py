"""Which decisions still stand, which of them only one steward is behind, and which were overturned."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from steward.model.actions import Action, ActionType, Trait
from steward.model.decisions import Judgement, Verdict, contradicts, group_numbers
from steward.model.stewards import Stewards
from steward.store import Store


@dataclass(frozen=True)
class Decision:
    """What one action decided about some records. A bulk answer makes one for each of its items."""

    action: Action
    by: str
    """Its author's present name."""
    records: tuple[int, ...]
    what: str
    """To follow the name, as in "merged these records"."""
    only_parts: bool = False
    """Whether it keeps records apart and confirms nothing, so that no CRM is sent anything for it."""


class Judgements:
    """The judgements in force on some records or on all, other than "later", with the others on the same records."""

    def __init__(self, store: Store, records: Collection[int] | None) -> None:
        self.oldest_first = [
            each for each in store.log.judgements(records) if each.verdict != Verdict.LATER and each.groups
        ]
        self._on: dict[int, list[int]] = defaultdict(list)
        for position, judgement in enumerate(self.oldest_first):
            for record in judgement.records:
                self._on[record].append(position)

    def __iter__(self) -> Iterator[tuple[Judgement, list[Judgement], list[Judgement]]]:
        """Yield each judgement, then the earlier and the later ones that share a record with it."""
        for position, judgement in enumerate(self.oldest_first):
            near = sorted({other for record in judgement.records for other in self._on[record]})
            earlier = [self.oldest_first[other] for other in near if other < position]
            yield judgement, earlier, [self.oldest_first[other] for other in near if other > position]


def unconfirmed(store: Store, stewards: Stewards, records: Collection[int] | None) -> list[Decision]:
    """Return the decisions that stand on some records, or on all, and that no second steward is behind.

    A second steward is behind one that they agreed with, or that they made themselves, on the same values.
    """
    judgements, locks = Judgements(store, records), store.locks.all_locks(records)
    links = store.link_decisions.of(store.link_decisions.decided(store.scope) if records is None else records)
    agreements = store.comments.in_force(ActionType.AGREE, records)
    actions = store.log.numbered(
        {each.action for found in (judgements.oldest_first, locks, links, agreements) for each in found}
    )
    by = {number: stewards.behind(each) for number, each in actions.items()}
    agreed = {
        (each.about, record) for each in agreements if by[each.action] != by.get(each.about) for record in each.records
    }
    found = []

    def add(action: int, named: Sequence[int], what: str, only_parts: bool = False) -> None:
        if not all((action, record) in agreed for record in named):
            found.append(Decision(actions[action], by[action], tuple(sorted(named)), what, only_parts))

    for judgement, earlier, later in judgements:
        alike = (actions[each.action] for each in _repeated_by(judgement, earlier))
        is_repeated = any(
            by[each.id] != by[judgement.action] and Trait.MANY_ITEMS not in each.type.traits for each in alike
        )
        if not is_repeated and not any(_replaces(each, judgement) for each in later):
            what = _in_words(judgement, actions[judgement.action].type)
            add(judgement.action, judgement.records, what, judgement.verdict == Verdict.APART)
    for lock in locks:
        label = store.kind.fields[lock.field].label if lock.field in store.kind.fields else lock.field
        what = f"chose {lock.value} to survive" if lock.is_choice else f"locked {label} to “{lock.value}”"
        add(lock.action, [lock.record], what)
    decided = set[tuple[int, int]]()
    for link in links:
        if (link.from_record, link.to_record) not in decided:
            add(link.action, [link.from_record], "chose the link" if link.is_yes else "refused a link")
        decided.add((link.from_record, link.to_record))
    return sorted(dict.fromkeys(found), key=lambda each: each.action.id)


def overturned(judgements: Judgements, by: dict[int, str]) -> Iterator[tuple[Judgement, Judgement]]:
    """Yield each judgement that another steward overturned, with theirs. `by` has each action's steward."""
    for judgement, _, later in judgements:
        against = [each for each in later if contradicts(each, judgement)]
        if not against or by[judgement.action] in (by[each.action] for each in against):
            continue
        # Someone may have put it back since, as in settling a clash.
        if not any(_replaces(each, judgement) for each in later[later.index(against[-1]) + 1 :]):
            yield judgement, against[-1]


def _repeated_by(judgement: Judgement, earlier: Sequence[Judgement]) -> Iterator[Judgement]:
    """Yield the earlier judgements that say the same, unless one in between said otherwise."""
    since = takewhile(lambda each: not contradicts(judgement, each), reversed(earlier))
    return (each for each in since if _says_the_same(each, judgement))


def _says_the_same(one: Judgement, other: Judgement) -> bool:
    def said(judgement: Judgement) -> dict[frozenset[int], dict[str, str] | None]:
        digests = judgement.approved or [None] * len(judgement.groups)
        return dict(zip(map(frozenset, judgement.groups), digests, strict=True))

    return one.verdict == other.verdict and said(one) == said(other)


def _replaces(later: Judgement, earlier: Judgement) -> bool:
    """Return whether a judgement settles everything that an earlier one did, in whichever way."""
    side = group_numbers(later.groups)
    if not side.keys() >= set(earlier.records):
        return False
    if later.verdict == Verdict.PARTITION:
        return True
    if earlier.verdict == Verdict.PARTITION:
        return 1 < len(earlier.records) == len({side[record] for record in earlier.records})
    sides = [{side[record] for record in group} for group in earlier.groups]
    return sum(map(len, sides)) == len(set[int]().union(*sides))


def _in_words(judgement: Judgement, action_type: ActionType) -> str:
    if judgement.verdict == Verdict.APART:
        did = "kept these apart"
    elif len(judgement.groups) > 1:
        did = "split these records"
    else:
        is_approval = action_type in (ActionType.APPROVE, ActionType.BULK_APPROVAL)
        did = "approved this" if is_approval else "merged these records"
    return did + " in bulk" * (Trait.MANY_ITEMS in action_type.traits)
