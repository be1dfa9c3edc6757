"""Flagging records with a question for another steward, and answering it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from steward.model.actions import Action, ActionType
from steward.model.decisions import Verdict
from steward.model.stewards import Stewards, checked_name
from steward.store.team.comments import Comment
from steward.support.errors import StewardError
from steward.workspace.core.core import Core, Outcome, Ref
from steward.workspace.core.shown_state import Seen
from steward.workspace.entities.service import EntityService


@dataclass(frozen=True)
class Flag:
    """A question about some records. The names are the stewards' present ones."""

    number: int
    """That of its action."""
    at: str
    by: str
    asked: str
    """Whom it is for, or "" for anyone."""
    question: str
    records: tuple[int, ...]
    answered_by: str = ""
    answer: str = ""

    @property
    def is_open(self) -> bool:
        """Return whether it still awaits an answer."""
        return not self.answered_by

    def is_for(self, name: str) -> bool:
        """Return whether it asks a steward. A question for anyone asks all but its author."""
        return self.asked == name if self.asked else self.by != name


class Flags:
    """Keeps the questions. One is closed by anyone's answer, or when the steward who was asked decides the records."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store, self._entities = core, core.store, entities

    @property
    def are_in_use(self) -> bool:
        """Return whether anyone has ever asked a question here."""
        return self._store.comments.has_any(ActionType.FLAG)

    def ask(self, refs: Iterable[Ref], question: str, to: str = "", seen: Seen = None) -> Outcome:
        """Flag some entities with a question for a steward, or for anyone, and return the outcome.

        The flag covers the whole of any review item that they are in, which goes to the end of the queue. Raise
        `StewardError` if the question is blank, and `StaleError` if the entities have changed since `seen`.
        """
        with self._core.write(ActionType.FLAG, question.strip()) as action:
            self._core.check_unchanged(seen)
            if not (entities := self._entities.named(refs)) or not question.strip():
                raise StewardError("Say what you want to ask, and about whom.")
            asked, items = checked_name(to) if to.strip() else "", {each.item for each in entities if each.item}
            records = {
                record for each in (*entities, *self._store.derived.entities_in(items)) for record in each.members
            }
            self._store.comments.add(action, sorted(records), asked=asked)
            for item in sorted(items):
                self._store.log.judge(action, Verdict.LATER, ((item,),))
            self._entities.rebuild_around(items)
            return self._core.finish(action, f"Asked {asked or 'the team'} about {self._entities.label(min(records))}.")

    def answer(self, number: int, answer: str) -> Outcome:
        """Answer an open question, given by its number, and return the outcome.

        Raise `StewardError` if the answer is blank, or no such question is open.
        """
        with self._core.write(ActionType.ANSWER, answer.strip()) as action:
            if not answer.strip():
                raise StewardError("Write an answer.")
            near = self.on(self._store.log.records_named_by(number))
            if not (flag := next((each for each in near if each.number == number and each.is_open), None)):
                raise StewardError(f"There is no open question {number}. It may have been answered, or undone.")
            self._store.comments.add(action, flag.records, about=number)
            (entity, *_) = self._entities.remaining(flag.records)
            return self._core.finish(action, f"Answered {flag.by} about {entity.label}.")

    def on(self, records: Collection[int] | None = None) -> list[Flag]:
        """Return the questions on any of some records, or on all of this kind, answered or not, oldest first."""
        store = self._store
        with store.connection.reading():
            if not (questions := store.comments.in_force(ActionType.FLAG, records)):
                return []
            flagged = {record for each in questions for record in each.records}
            answers = {
                each.about: each.action for each in reversed(store.comments.in_force(ActionType.ANSWER, flagged))
            }
            decided: dict[int, set[int]] = {record: set() for record in flagged}
            for judgement in store.log.judgements(flagged):
                for record in flagged.intersection(judgement.records) if judgement.verdict != Verdict.LATER else ():
                    decided[record].add(judgement.action)
            numbers = {*(each.action for each in questions), *answers.values()}.union(*decided.values())
            actions, stewards = store.log.numbered(numbers), self._core.names.stewards()
        return [
            _flag(
                each,
                actions[each.action],
                actions.get(answers.get(each.action, 0)),
                [actions[number] for number in sorted(set.intersection(*map(decided.__getitem__, each.records)))],
                stewards,
            )
            for each in questions
        ]

    def for_me(self) -> list[Flag]:
        """Return the open questions for whoever is working, then the answers to theirs about items still in review."""
        with self._store.connection.reading():
            flags, own = self.on(), self._core.author
            answered = [each for each in flags if each.by == own and each.answered_by not in ("", own)]
            entities = self._store.derived.entities_of([each.records[0] for each in answered])
        in_review = {record for each in entities if each.item for record in each.members}
        asked = [each for each in flags if each.is_open and each.is_for(own)]
        return [*asked, *(each for each in answered if each.records[0] in in_review)]


def _flag(question: Comment, made: Action, reply: Action | None, decisions: list[Action], stewards: Stewards) -> Flag:
    """Return a question with its answer. `decisions` are those that cover all its records."""
    asked = question.asked and stewards.today(question.asked, made.at)
    flag = Flag(made.id, made.at, stewards.behind(made), asked, made.note, question.records)
    later = (each for each in decisions if each.id > made.id and each.at >= made.at)
    if closing := reply or next((each for each in later if flag.is_for(stewards.behind(each))), None):
        # A hand-out has none of an earlier decision's words.
        did = "Decided these records." if closing.type == ActionType.EARLIER else closing.summary
        words = closing.note if reply else f"{did} {closing.note}".strip()
        return replace(flag, answered_by=stewards.behind(closing), answer=words)
    return flag
