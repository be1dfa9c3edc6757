"""What a steward should do next, worked out from the state of the workspace."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import StrEnum

from steward.model.entities import Status
from steward.support.progress import Progress, silent
from steward.support.wording import counted
from steward.workspace.core.core import Core
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.service import ListService
from steward.workspace.matcher.service import MatchService
from steward.workspace.review.spot_checks import SpotChecks

_DAYS_UNTIL_OLD = 7
_RESULTS = ("send-list", "golden", "updates", "crm-updates", "merge-plan")
"""The exports that take the cleaned list out of the workspace."""


class Task(StrEnum):
    """What a step asks for."""

    IMPORT = "import"
    MISSED_LIST = "missed list"
    CONSENT = "consent"
    MATCH = "match"
    REVIEW = "review"
    OTHER_KIND = "other kind"
    LINKS = "links"
    UNSUBSCRIBES = "unsubscribes"
    APPROVALS = "approvals"
    DISPUTES = "disputes"
    SPOT_CHECK = "spot check"
    WEEKLY_RUN = "weekly run"
    EXPORT = "export"
    REPORT = "report"


@dataclass(frozen=True)
class Step:
    """Something to do, and why."""

    task: Task
    title: str
    why: str
    can_wait: bool = False
    """Whether it has been done, or the steward has gone on without it, so that it no longer comes first."""
    entities: tuple[str, ...] = ()
    """The ids of those whom it is about, for changed approvals."""
    kind: str = ""
    """The name of the other kind that has items to review."""


class NextSteps:
    """Lists what is left to do."""

    def __init__(
        self, core: Core, entities: EntityService, matcher: MatchService, lists: ListService, spot_checks: SpotChecks
    ) -> None:
        self._core, self._store = core, core.store
        self._entities, self._matcher, self._lists, self._spot_checks = entities, matcher, lists, spot_checks

    def find(self, today: date | None = None, progress: Progress = silent) -> list[Step]:
        """Return at least one step. The first is the one to take now."""
        with self._store.connection.reading():
            if not self._store.facts.count():
                return [Step(Task.IMPORT, "Import your files", "Steward looks for duplicates in CSV and Excel files.")]
            steps = list(self._before_matching())
            # Until then, the queue and the merges are not what they will be.
            if not self._matcher.is_due():
                steps += [*self._review(), *self._review_of_other_kinds(), *self._unsubscribes()]
                steps += [*self._changed_values(progress), *self._spot_check(), *self._links()]
                steps += [*self._weekly_run(today or date.today()), self._export()]
        if all(each.can_wait for each in steps):
            steps.append(Step(Task.REPORT, "Report on the results", "Nothing has changed since your last export."))
        return sorted(steps, key=lambda each: each.can_wait)

    def lacks_unsubscribes(self) -> bool:
        """Return whether no list of unsubscribes has been loaded or pasted."""
        return not self._store.figures.has_opt_out_list()

    def _before_matching(self) -> Iterator[Step]:
        if warning := self._lists.missed_files.warning():
            yield Step(Task.MISSED_LIST, "Bring in the missing opt-outs", warning)
        if unknown := sum(len(each.unknown) for each in self._lists.meanings.columns() if each.is_read):
            title = f"Say what {counted(unknown, 'consent value means', 'consent values mean')}"
            yield Step(Task.CONSENT, title, "Whoever has a value that Steward does not understand is held back.")
        if self._matcher.is_due():
            yield Step(Task.MATCH, "Look for duplicates", "Records or rules have changed since the last match.")

    def _review(self) -> Iterator[Step]:
        if items := self._store.derived.queue_length():
            waiting = self._counted(self._store.derived.count(Status.REVIEW))
            why = f"Steward is not sure about {waiting}. Until you decide, they are left off send lists."
            title = f"Review {counted(items, 'possible duplicate')}"
            yield Step(Task.REVIEW, title, why, can_wait=self._store.figures.postponed_items() == items)

    def _review_of_other_kinds(self) -> Iterator[Step]:
        for core in self._core.each_kind():
            if core.kind != self._core.kind and (items := core.store.derived.queue_length()):
                title = f"Review {counted(items, 'possible duplicate')} among the {core.kind.plural}"
                why = f"The {core.kind.plural} have a queue of their own. Steward merges none of them until you decide."
                can_wait = core.store.figures.postponed_items() == items
                yield Step(Task.OTHER_KIND, title, why, can_wait, kind=core.kind.name)

    def _links(self) -> Iterator[Step]:
        if asked := self._entities.links.question_count():
            title = f"Answer {counted(asked, 'question')} about accounts"
            why = "Until you do, whoever may work at a suppressed account, such as a customer, is left off send lists."
            yield Step(Task.LINKS, title, why, can_wait=bool(self._store.outputs.last_export_of(_RESULTS)))

    def _unsubscribes(self) -> Iterator[Step]:
        if "email" in self._core.fields() and self.lacks_unsubscribes():
            why = "So far Steward knows only of the opt-outs in your records. Your mailing tool may have more."
            can_wait = not self._core.kind.is_of_people or bool(self._store.outputs.last_export_of(["send-list"]))
            yield Step(Task.UNSUBSCRIBES, "Load your list of unsubscribes", why, can_wait)

    def _changed_values(self, progress: Progress) -> Iterator[Step]:
        if changed := tuple(each.id for each in self._entities.changed_approvals(progress)):
            title = f"Check what changed for {self._counted(len(changed))} that you approved"
            yield Step(Task.APPROVALS, title, "A newer file or rule changed their records or values.", entities=changed)
        if disputed := self._entities.disputed():
            title = f"Check the locked values of {self._counted(len(disputed))}"
            why = "A newer file disagrees with a value that you locked. Yours holds until you change it."
            yield Step(Task.DISPUTES, title, why)

    def _spot_check(self) -> Iterator[Step]:
        check, merges = self._spot_checks.latest(), self._store.derived.count(Status.AUTO)
        why = f"Steward made {counted(merges, 'merge')} by itself. A random few show how many of them are right."
        step = Step(Task.SPOT_CHECK, "Spot-check the automatic merges", why)
        if check.open:
            step = replace(step, title=f"Finish the spot check: {len(check.open):,} left")
        if check.open or (merges and check.precision is None):
            yield replace(step, can_wait=bool(self._store.outputs.last_export_of(_RESULTS)))

    def _weekly_run(self, today: date) -> Iterator[Step]:
        # By the newest file, since a list from one event is never imported again.
        imported = max(datetime.fromisoformat(at) for at, _ in self._store.imports.latest().values())
        if (days := (today - imported.astimezone().date()).days) >= _DAYS_UNTIL_OLD:
            why = f"The last import was {days:,} days ago, so newer records and opt-outs may be missing."
            if not self._lists.missed_files.warning():  # whose step is to run again, too
                yield Step(Task.WEEKLY_RUN, "Bring in this week's files", why)

    def _export(self) -> Step:
        exported = self._store.outputs.last_export_of(_RESULTS)
        goals = "Make a send list, update your CRM or share the clean list."
        why = f"The workspace has changed since your last export. {goals}" if exported else goals
        return Step(Task.EXPORT, "Export your results", why, can_wait=exported > self._store.figures.last_change())

    def _counted(self, entities: int) -> str:
        return counted(entities, self._core.kind.name, self._core.kind.plural)
