"""Open clashes, with each side's answer in words."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from steward.model.actions import ActionType
from steward.model.clashes import About, OpenClash
from steward.model.decisions import Groups, Judgement, Verdict
from steward.model.kinds import Kind
from steward.support.wording import joined
from steward.workspace.core.core import Core

_MOST_NAMED = 6


@dataclass(frozen=True)
class Answer:
    """One side of a clash."""

    action: int
    author: str
    at: str
    note: str
    type: ActionType
    says: str
    """The decision, in a sentence."""
    groups: Groups = ()
    verdict: Verdict | None = None
    value: str | None = None
    """Of a lock, what it sets."""
    records: tuple[int, ...] = ()
    """Of a lock, its record. Of a link, whose it is, and then the company's records or those of the refused ones."""
    is_yes: bool = False
    """Whether it makes a link."""


@dataclass(frozen=True)
class Clash:
    """Decisions that are suspended until a person answers their review item."""

    about: About
    is_changed: bool
    """Whether their records changed, and nobody disagreed."""
    records: tuple[int, ...]
    answers: list[Answer]
    field: str = ""


class ClashReader:
    """Reads the open clashes."""

    def __init__(self, core: Core) -> None:
        self._core, self._store, self._stored = core, core.store, core.store.suspensions

    def on(self, records: Collection[int]) -> list[Clash]:
        """Return the open clashes that have any of some records."""
        found = map(self._described, self._stored.clashes(records))
        return sorted(found, key=lambda each: (each.about, each.field, each.records))

    def _described(self, clash: OpenClash) -> Clash:
        found = list(self._answers(clash))
        found += self._earlier(clash, found) if clash.about == "grouping" and not clash.is_changed else ()
        found.sort(key=lambda each: (each.at, each.author, each.action))
        # Someone who said the same again is shown once, unless that would hide a note.
        answers = [
            each
            for place, each in enumerate(found, 1)
            if not any(
                (each.author, each.says, each.records) == (later.author, later.says, later.records)
                and each.note in ("", later.note)
                for later in found[place:]
            )
        ]
        locks = self._stored.lock_changes("id", _ids(clash, "lock"))
        return Clash(clash.about, clash.is_changed, clash.records, answers, locks[0].field if locks else "")

    def _answers(self, clash: OpenClash) -> Iterator[Answer]:
        for each in self._stored.judgements("id", _ids(clash, "grouping")):
            yield self._answer(each.action, self._grouping(each), each.groups, each.verdict)
        for lock in self._stored.lock_changes("id", _ids(clash, "lock")):
            field = self._core.of_kind(next(iter(self._store.scope.by_kind([lock.record])))).fields().get(lock.field)
            name = field.label if field else f"The {lock.field}"
            did = "is unlocked" if lock.value is None else f"is “{lock.value}”" if lock.value else "is empty"
            yield replace(self._answer(lock.action, f"{name} {did}."), value=lock.value, records=(lock.record,))
        links = self._stored.links("id", _ids(clash, "link"))
        for action, is_yes in {each.action: each.is_yes for each in links}.items():
            own = [each for each in links if each.action == action]
            records = self._store.facts.records({own[0].from_record, *(each.to_record for each in own)})
            others = joined(
                [f"{records[key].label} ({records[key].ref})" for key in sorted({e.to_record for e in own})]
            )
            says = f"{records[own[0].from_record].label} is {'' if is_yes else 'not '}linked to {others}."
            if not self._kind_of(own[0].from_record).is_of_people:
                child = records[own[0].from_record]
                says = f"The parent of {child.label} ({child.ref}) is {'' if is_yes else 'not '}{others}."
            named = own[0].from_record, *(each.to_record for each in own)
            yield replace(self._answer(action, says), records=named, is_yes=is_yes)

    def _kind_of(self, record: int) -> Kind:
        return self._core.of_kind(next(iter(self._store.scope.by_kind([record])))).kind

    def _earlier(self, clash: OpenClash, shown: Collection[Answer]) -> Iterator[Answer]:
        """Yield the last answer of each other steward who handed one in, which a settled clash may have overruled."""
        judgements = [
            each
            for each in self._stored.decisions_on(clash.records).judgements
            if each.verdict != Verdict.LATER and each.records[1:] and set(each.records) <= set(clash.records)
        ]
        origins, authors = self._stored.origins({each.action for each in judgements}), {each.author for each in shown}
        handed_in = (each for each in sorted(judgements, key=lambda each: each.order) if origins[each.action].hand_out)
        answers = (self._answer(each.action, self._grouping(each), each.groups, each.verdict) for each in handed_in)
        yield from {each.author: each for each in answers if each.author not in authors}.values()

    def _grouping(self, judgement: Judgement) -> str:
        records, kind = self._store.facts.records(judgement.records), self._core.kind
        sides = [joined([records[each].ref for each in group], _MOST_NAMED) for group in judgement.groups]
        if len(sides) > 1:
            return f"Different {kind.plural}: {' | '.join(sides)}."
        return f"The same {kind.name}: {sides[0]}." if len(records) > 1 else f"Approved as it is: {sides[0]}."

    def _answer(self, action: int, says: str, groups: Groups = (), verdict: Verdict | None = None) -> Answer:
        found = self._store.log.action(action)
        assert found
        return Answer(action, found.author, found.at, found.note, found.type, says, groups, verdict)


def _ids(clash: OpenClash, about: About) -> list[int]:
    return [key for sort, key in clash.parts if sort == about]
