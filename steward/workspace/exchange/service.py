"""Handing out part of the queue, and handing it in again."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from steward.model.actions import ActionType
from steward.model.hand_outs import HandOutLabel
from steward.store.backups import workspace_id_of
from steward.store.team.hand_outs import HandOut, Holder
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of, silent
from steward.support.wording import joined
from steward.workspace.browse.team import HandedOut
from steward.workspace.core.core import Core, Outcome, Ref
from steward.workspace.entities.service import EntityService
from steward.workspace.exchange.answers import AnswerReader, ItemAnswers
from steward.workspace.exchange.arrivals import Arrivals
from steward.workspace.exchange.clashes import Clash, ClashReader
from steward.workspace.exchange.handing_in import HandIn
from steward.workspace.exchange.making import HandOutMaker
from steward.workspace.exchange.planning import HandOutPlanner
from steward.workspace.exchange.report import HandInReport
from steward.workspace.exchange.returned import read_returned
from steward.workspace.exchange.shares import Choice, HandOutPlan, Share, described
from steward.workspace.exchange.waiting import WaitingFor
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.table.service import TableService

_EVERYTHING = Choice()


@dataclass(frozen=True)
class ErasureRequest:
    """Someone whom a hand-out erased, or merged with an erased person.

    Erase any of the records to confirm it for all of them, or undo `action` to decline.
    """

    action: int
    author: str
    at: str
    records: list[int]
    refs: list[str]
    label: str
    remark: str
    """What else to know before answering, or ""."""


class _NothingToSaveError(Exception):
    pass


class ExchangeService:
    """Makes hand-outs, says who has what, and hands them in. A hand-out refuses all of that."""

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks, table: TableService) -> None:
        self._core, self._store, self._entities, self._checks = core, core.store, entities, checks
        self._planner = HandOutPlanner(core, table, WaitingFor(core, entities, checks))
        self._maker = HandOutMaker(core, entities, checks)
        self.arrivals = Arrivals(core, self.hand_in)

    @property
    def label(self) -> HandOutLabel | None:
        """Return whom this workspace was handed out to, or None if it is a main workspace."""
        return self._store.own_hand_out.label

    def plan(self, to: str | Sequence[str], choice: Choice = _EVERYTHING) -> HandOutPlan:
        """Return what one recipient, or each of several, would get. Raise `StewardError` if the choice is not valid."""
        self._core.require_main("be handed out further")
        with self._store.connection.reading():
            return self._planner.for_names([to] if isinstance(to, str) else to, choice)

    def plan_by(self, column: str, choice: Choice = _EVERYTHING) -> HandOutPlan:
        """Return a share for each value of a column, such as Owner. Raise `StewardError` if there is no such column."""
        self._core.require_main("be handed out further")
        with self._store.connection.reading():
            return self._planner.for_values(column, choice)

    def hand_out(self, share: Share, path: str | PathLike[str], note: str = "", progress: Progress = silent) -> HandOut:
        """Write a share as a hand-out. Raise `StewardError` if the file exists, or none of its items is still open."""
        action = self._maker.make(share, Path(path), note, progress)
        return next(each for each in self.hand_outs() if each.id == action)

    def hand_out_all(
        self, shares: Sequence[Share], folder: str | PathLike[str], note: str = "", progress: Progress = silent
    ) -> list[HandOut]:
        """Write each share into a folder, or none of them. A file name that is taken gains a number."""
        taken, actions = set[str](), []
        with self._core.together():
            for done, share in enumerate(shares):
                path, number = (first := Path(folder) / share.file_name), 1
                while path.name.casefold() in taken or path.exists():
                    path = first.with_stem(f"{first.stem} {(number := number + 1)}")
                taken.add(path.name.casefold())
                part = part_of(progress, done / len(shares), (done + 1) / len(shares))
                actions.append(self._maker.make(share, path, note, part))
        return [each for each in self.hand_outs() if each.id in actions]

    def hand_outs(self) -> list[HandOut]:
        """Return every hand-out that was made, oldest first."""
        return self._store.hand_outs.all()

    def holders(self, items: Collection[int] | None, questions: bool = False) -> dict[int, list[Holder]]:
        """Return who has each of some items, or of all, and since when. With `questions`, they are link questions."""
        return self._store.hand_outs.holders(items, questions)

    def take_back(
        self,
        hand_out: int | None = None,
        items: Collection[int] | None = None,
        questions: Collection[int] | None = None,
        note: str = "",
    ) -> Outcome:
        """Free some items and questions, or else all of a hand-out's. Answers that are handed in later still count.

        Raise `StewardError` if nobody holds any of them.
        """
        with self._core.write(ActionType.TAKE_BACK, note) as action:
            is_whole = hand_out is not None and items is None and questions is None
            holds = {
                (each.hand_out, item, is_question): each.to
                for is_question, named in ((False, items), (True, questions))
                for item, holders in self.holders(None if is_whole else named or (), is_question).items()
                for each in holders
                if hand_out in (None, each.hand_out)
            }
            if not holds:
                raise StewardError("There is nothing to take back: nobody holds that.")
            self._store.hand_outs.take_back(action, holds)
            sizes = (len({item for _, item, is_question in holds if is_question == sort}) for sort in (False, True))
            return self._core.finish(
                action, f"Took back {described(*sizes)} from {joined(sorted(set(holds.values())))}."
            )

    def preview(self, path: str | PathLike[str], progress: Progress = silent) -> HandInReport:
        """Return what `hand_in` would report, and change nothing. Raise as it does."""
        with self._core.dry_run():
            report = self.hand_in(path, progress)
        report.action = 0
        return report

    def hand_in(self, path: str | PathLike[str], progress: Progress = silent) -> HandInReport:
        """Bring in what is new in a hand-out, and return the report. If nothing is, nothing is logged.

        Raise `StewardError`, having changed nothing, if the file is damaged, or is not a hand-out of this workspace.
        """
        self._core.require_main("take in another")
        progress("Reading the hand-out", 0)
        returned = read_returned(Path(path))
        if returned.label.workspace != workspace_id_of(self._store.connection):
            raise StewardError(f"{Path(path).name} was handed out from another workspace. Hand it in there.")
        with suppress(_NothingToSaveError), self._core.together():
            report = HandIn(self._core, self._entities, self._checks, returned).run(part_of(progress, 0.1, 0.99))
            if report.is_empty:
                report.action = 0
                raise _NothingToSaveError
        return report

    def erasure_requests(self) -> list[ErasureRequest]:
        """Return the requests to erase someone that are neither confirmed nor declined, oldest first."""
        found = []
        with self._store.connection.reading():
            for number, ids in self._store.erasure_requests.waiting().items():
                records, action = list(self._store.facts.records(ids).values()), self._store.log.action(number)
                if records and action:
                    named = [each.id for each in records], [each.ref for each in records]
                    remark = action.summary.partition(". ")[2]
                    found.append(ErasureRequest(number, action.author, action.at, *named, records[0].label, remark))
        return found

    def clashes(self, refs: Iterable[Ref]) -> list[Clash]:
        """Return the open clashes on some entities, each with its answers. Raise `StewardError` if one is unknown."""
        with self._store.connection.reading():
            entities = self._store.derived.entities_of(list(map(self._core.whole.record_id, refs)))
            return ClashReader(self._core).on([record for each in entities for record in each.members])

    def clashing_items(self) -> list[int]:
        """Return this kind's review items that have an open clash."""
        with self._store.connection.reading():
            records = [each.records[0] for each in self._store.suspensions.clashes(None)]
            return sorted({each.item for each in self._store.derived.entities_of(records) if each.item})

    def answers(self, hand_out: int | None = None) -> list[ItemAnswers]:
        """Return every item and question that was handed out, or one hand-out's, with the answers that came back."""
        with self._store.connection.reading():
            return AnswerReader(self._store).of(each for each in self.hand_outs() if hand_out in (None, each.id))

    def figures(self) -> HandedOut:
        """Return who holds how many of this kind's items and questions, and whether those who shared one agreed."""
        held = [
            (each.to, each.since)
            for holders in (self.holders(None), self.holders(None, questions=True))
            for item in self._store.scope.among(holders)
            for each in holders[item]
        ]
        shared = [each for each in self.answers() if each.agree is not None] if self.hand_outs()[1:] else []
        own = set(self._store.scope.among([each.item for each in shared]))
        return HandedOut(held, [bool(each.agree) for each in shared if each.item in own])
