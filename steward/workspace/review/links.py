"""A steward's decisions on who works where, and on which company is whose child."""

from collections.abc import Iterable

from steward.model.actions import ActionType
from steward.model.decisions import Verdict
from steward.model.entities import Entity
from steward.model.kinds import load_kind
from steward.support.errors import StewardError
from steward.support.wording import counted, joined
from steward.workspace.core.core import Core, Outcome, Ref
from steward.workspace.core.shown_state import Seen
from steward.workspace.entities.service import EntityService

_MOST_NAMED = 3


class LinkDecisions:
    """Makes and refuses links. No import or match changes what is decided here.

    References may be of any kind. Each call raises `StewardError` if one is unknown, and `StaleError` if the entities
    have changed since `seen`.
    """

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store, self._entities = core.whole, core.store, entities

    def link(self, ref: Ref, other: Ref, note: str = "", seen: Seen = None) -> Outcome:
        """Link a person to a company, given in either order, or do as `make_parent` does. Return the outcome.

        The link replaces any that the person had, and follows the record named if they are split. Raise
        `StewardError` for two people.
        """
        with self._core.together():
            ref, other = self._person_first(ref, other)
            if not self._is_a_person(ref):
                return self.make_parent(ref, other, note, seen)
            with self._core.write(ActionType.LINK, note) as action:
                self._core.check_unchanged(seen)
                person, account = self._say_yes(action, ref, other)
                self._entities.relink_around([person.id, account.id])
                return self._core.finish(action, f"{self._label(person)} works at {self._label(account)}.")

    def make_parent(self, child: Ref, parent: Ref, note: str = "", seen: Seen = None) -> Outcome:
        """Keep two companies apart, make the second the parent of the first, and return the outcome.

        Raise `StewardError` if either is a person, if they are one company, or if the link would close a cycle.
        """
        with self._core.write(ActionType.LINK, note) as action:
            self._core.check_unchanged(seen)
            if self._is_a_person(child) or self._is_a_person(parent):
                raise StewardError("Only a company or a place can be a parent or have one.")
            below, above = self._say_yes(action, child, parent)
            if below.id == above.id:
                raise StewardError(f"These records are both of {self._label(below)}. Split it first.")
            if below.id in self._entities.links.ancestors(above.id):
                raise StewardError(
                    f"{self._label(above)} belongs to {self._label(below)}, so it cannot also be its parent. "
                    "Remove that link first."
                )
            if self._entities.kind_of(child) == self._entities.kind_of(parent):
                self._store.log.judge(action, Verdict.APART, (below.members, above.members))
            self._entities.rebuild_around([*below.members, *above.members])
            return self._core.finish(action, f"{self._label(above)} is the parent of {self._label(below)}.")

    def unlink(self, ref: Ref, other: Ref, note: str = "", seen: Seen = None) -> Outcome:
        """Say that two are not linked, given in either order, and return the outcome.

        Raise `StewardError` if they are neither linked nor asked about.
        """
        with self._core.together():
            for one, two in ((ref, other), (other, ref)):
                if self._entity(two).id in self._proposed_for(self._entity(one).id):
                    return self.none_of(one, [two], note, seen)
            names = joined([self._label(self._entity(each)) for each in (ref, other)])
            raise StewardError(f"{names} are not linked.")

    def none_of(self, ref: Ref, candidates: Iterable[Ref], note: str = "", seen: Seen = None) -> Outcome:
        """Say that none of some companies is a person's account, or a company's parent, and return the outcome.

        Raise `StewardError` if there are none, or one is a person.
        """
        with self._core.write(ActionType.UNLINK, note) as action:
            self._core.check_unchanged(seen)
            entity, others = self._entity(ref), {each.id: each for each in map(self._entity, candidates)}
            if not others or any(map(self._is_a_person, others)):
                raise StewardError("Name the companies to rule out.")
            records = [record for each in others.values() for record in each.members]
            self._store.link_decisions.say_no(action, entity.members, records)
            self._entities.relink_around([entity.id, *others])
            is_many = len(others) > _MOST_NAMED
            names = (
                f"any of {counted(len(others), 'company', 'companies')}"
                if is_many
                else " or ".join(map(self._label, others.values()))
            )
            said = "does not work at" if self._is_a_person(ref) else "is not a child of"
            return self._core.finish(action, f"{self._label(entity)} {said} {names}.")

    def check_no_cycle(self, entities: Iterable[Entity]) -> None:
        """Raise `StewardError` if merging some companies would make one its own ancestor."""
        ids = {each.id for each in entities}
        for each in ids:
            line = self._entities.links.ancestors(each)
            top = max((at for at, ancestor in enumerate(line) if ancestor in ids), default=0)
            if between := [ancestor for ancestor in line[:top] if ancestor not in ids]:
                name = self._entities.label(between[0])
                raise StewardError(
                    f"{name} is the child of one of these and the parent of another, so merging them would make it "
                    "its own parent. Remove one of its links first, or merge it too."
                )

    def _say_yes(self, action: int, ref: Ref, other: Ref) -> tuple[Entity, Entity]:
        one, two = self._entity(ref), self._entity(other)
        self._store.link_decisions.say_yes(action, self._core.record_id(ref), self._core.record_id(other), one.members)
        return one, two

    def _person_first(self, ref: Ref, other: Ref) -> tuple[Ref, Ref]:
        if not self._is_a_person(other):
            return ref, other
        if self._is_a_person(ref):
            raise StewardError("Two people cannot be linked. Name a person and a company, or a company and its parent.")
        return other, ref

    def _proposed_for(self, entity: int) -> set[int]:
        """Return the entities that one is or was linked to, or that its question offers."""
        question = self._entities.links.question(entity)
        linked = {each.to_entity for each in self._store.links.links_from([entity])}
        return linked.union(each.entity for each in (question.candidates if question else ()))

    def _is_a_person(self, ref: Ref) -> bool:
        return load_kind(self._entities.kind_of(ref)).is_of_people

    def _entity(self, ref: Ref) -> Entity:
        return self._store.derived.entities_of([self._core.record_id(ref)])[0]

    def _label(self, entity: Entity) -> str:
        return self._entities.label(entity.id)
