"""Which decisions still stand, and which of them only one steward is behind."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from steward.model.actions import Action, ActionType, Trait
from steward.model.decisions import Judgement, Verdict, contradicts, group_numbers
from steward.model.entity_links import LinkDecision
from steward.model.stewards import Stewards
from steward.store import Store


@dataclass(frozen=True)
class Decision:
    """What one action decided about some records. A bulk answer makes one for each of its items."""

    action: Action
    by: str
    """Its author's present name."""
    authors_names: tuple[str, ...]
    """Every name that its author may be working under, case folded."""
    records: tuple[int, ...]
    what: str
    """To follow the name, as in "merged these records"."""
    only_parts: bool = False
    """Whether it keeps records apart and confirms nothing, so that no CRM is sent anything for it."""
    company: int = 0
    """Of a decision on a link, the record of the account or parent."""

    def is_by(self, name: str) -> bool:
        """Return whether whoever works under a name may be its author, and so cannot be its second steward."""
        return name.casefold() in self.authors_names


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
    linked = store.link_decisions.decided(store.scope) if records is None else records
    links = list(_standing_links(store, store.link_decisions.of(linked)))
    agreements = store.comments.in_force(ActionType.AGREE, records)
    actions = store.log.numbered(
        {each.action for found in (judgements.oldest_first, locks, links, agreements) for each in found}
    )
    by = {number: stewards.behind(each) for number, each in actions.items()}
    names = _names_of(set(by.values()), store, stewards)

    def are_by_two(one: int, other: int) -> bool:
        return one in by and by[other].casefold() not in names[by[one]]

    agreed = {
        (each.about, record) for each in agreements if are_by_two(each.about, each.action) for record in each.records
    }
    found = []

    def add(action: int, named: Sequence[int], what: str, only_parts: bool = False, company: int = 0) -> None:
        if not all((action, record) in agreed for record in named):
            author = by[action]
            found.append(
                Decision(actions[action], author, names[author], tuple(sorted(named)), what, only_parts, company)
            )

    for judgement, earlier, later in judgements:
        alike = (actions[each.action] for each in _repeated_by(judgement, earlier))
        is_repeated = any(
            are_by_two(each.id, judgement.action) and Trait.MANY_ITEMS not in each.type.traits for each in alike
        )
        if not is_repeated and not any(replaces(each, judgement) for each in later):
            what = _in_words(judgement, actions[judgement.action].type)
            add(judgement.action, judgement.records, what, judgement.verdict == Verdict.APART)
    for lock in locks:
        label = store.kind.fields[lock.field].label if lock.field in store.kind.fields else lock.field
        what = f"chose {lock.value} to survive" if lock.is_choice else f"locked {label} to “{lock.value}”"
        add(lock.action, [lock.record], what)
    companies = store.facts.records({each.to_record for each in links})
    for link in links:
        what = f"{'linked this to' if link.is_yes else 'ruled out a link to'} {companies[link.to_record].label}"
        add(link.action, [link.from_record], what, company=link.to_record)
    return sorted(dict.fromkeys(found), key=lambda each: each.action.id)


def _names_of(authors: Collection[str], store: Store, stewards: Stewards) -> dict[str, tuple[str, ...]]:
    """Return each author's names, case folded.

    A hand-out starts under the name that it was made out to, so a recipient goes on using one that they have changed.
    """
    label = store.own_hand_out.label
    recipients = [label.to] if label else store.hand_outs.recipients()
    pairs = [{each.casefold(), stewards.today(each).casefold()} for each in recipients]
    return {
        author: tuple(sorted({author.casefold()}.union(*(pair for pair in pairs if author.casefold() in pair))))
        for author in authors
    }


def _standing_links(store: Store, newest_first: Sequence[LinkDecision]) -> Iterator[LinkDecision]:
    """Yield the last word on each entity's link to each company, less the links that a later one replaced."""
    named = {record for each in newest_first for record in (each.from_record, each.to_record)}
    entity_of = {record: each.id for each in store.derived.entities_of(named) for record in each.members}
    decided, replaced = set[tuple[int, int]](), set[tuple[int, int]]()
    for link in newest_first:
        entity, company = entity_of.get(link.from_record, 0), entity_of.get(link.to_record, 0)
        is_replaced = link.is_yes and (entity, link.from_record) in replaced
        if company and not is_replaced and (entity, company) not in decided:
            decided.add((entity, company))
            yield link
        replaced.update((entity, record) for record in link.holds)


def _repeated_by(judgement: Judgement, earlier: Sequence[Judgement]) -> Iterator[Judgement]:
    """Yield the earlier judgements that say the same, unless one in between said otherwise."""
    since = takewhile(lambda each: not contradicts(judgement, each), reversed(earlier))
    return (each for each in since if _says_the_same(each, judgement))


def _says_the_same(one: Judgement, other: Judgement) -> bool:
    def said(judgement: Judgement) -> dict[frozenset[int], dict[str, str] | None]:
        digests = judgement.approved or [None] * len(judgement.groups)
        return dict(zip(map(frozenset, judgement.groups), digests, strict=True))

    return one.verdict == other.verdict and said(one) == said(other)


def replaces(later: Judgement, earlier: Judgement) -> bool:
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
