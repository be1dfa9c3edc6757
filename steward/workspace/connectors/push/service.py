"""Previewing, sending, retrying and reverting pushes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

from steward.fields.text import fold
from steward.model.actions import ActionType
from steward.model.outbox import Change, OutboxRow, Push, PushOptions
from steward.remote.crm.catalogue import CRMS
from steward.remote.crm.client import CrmClient, CrmError, LostAnswerError
from steward.remote.crm.tokens import Credential
from steward.remote.crm.waiting import Waiting
from steward.support.errors import CancelledError, StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, silent
from steward.workspace.connectors.pull.known_fields import KnownFields
from steward.workspace.connectors.pull.service import CrmService
from steward.workspace.connectors.push.held_before import held_before
from steward.workspace.connectors.push.own_writes import sent_to
from steward.workspace.connectors.push.planning import Plan
from steward.workspace.connectors.push.preview import (
    FIRST_DONE,
    FIRST_MERGES,
    FIRST_STOP,
    PushPreview,
    PushResult,
    in_turn,
    lines_of,
    summary_of,
)
from steward.workspace.connectors.push.reverting import reverting
from steward.workspace.connectors.push.sending import Run
from steward.workspace.connectors.push.target import Target
from steward.workspace.core.core import Core
from steward.workspace.exports.options import Options
from steward.workspace.exports.service import ExportService
from steward.workspace.exports.table import Request

_USUAL = PushOptions()
_KEPT_HERE = "A duplicate's fields that you do not pull are not copied to its survivor. Steward keeps a copy of them."
_NEVER_REVERTED = "Opt-outs and merges stay. So does any value that someone has changed since."


class PushService:
    """Sends a connected source's changes to its CRM. Call `preview`, show it to a person, and give it to `send`.

    A push cannot be undone in the history. `preview_revert` takes its updates back.
    """

    def __init__(self, core: Core, crm: CrmService, exports_of: Callable[[str], ExportService]) -> None:
        self._core, self._store, self._crm, self._exports_of = core, core.store, crm, exports_of

    def sources(self, name: str | None = None) -> list[str]:
        """Return the sources that can be pushed: all, one, or one CRM's. People come first, for their opt-outs."""
        self._core.require_main("push to a CRM")
        sources = map(self._core.source, dict.fromkeys(each.source for each in self._crm.feeds(name)))
        return [each.name for each in sorted(sources, key=lambda each: not each.kind.is_of_people)]

    def preview(self, source: str, options: PushOptions = _USUAL, progress: Progress = silent) -> PushPreview:
        """Return every change that a source's CRM should have. It writes nothing, and opens no connection.

        Raise `StewardError` if the source is not connected.
        """
        return self.previews([source], options, progress)[0]

    def previews(
        self, sources: Sequence[str], options: PushOptions = _USUAL, progress: Progress = silent
    ) -> list[PushPreview]:
        """Return the previews of sources that are to be sent in turn, which is quicker than asking for each."""
        with self._store.connection.reading():
            found, check = [], None
            for target in map(self._target, sources):
                request = self._request(target, options, progress)
                checks = request.lists.checks
                check = check or checks.for_export(request.entities.every(with_earlier=True), checks.campaign())
                found.append(self._planned(target, options, Plan(request, target, options, check)))
            return in_turn(found)

    def preview_revert(self, push: int) -> PushPreview:
        """Return the changes that take a push's updates and links back. Raise `StewardError` if it made none."""
        with self._store.connection.reading():
            result = self.result(push)
            if not result.push.can_be_reverted:
                raise StewardError(f"Push {push} has no update to revert. Opt-outs and merges are never reverted.")
            preview = self._preview(self._target(result.source, result.push), _USUAL, list(reverting(result.rows)))
            return replace(preview, reverts=push, notes=[_NEVER_REVERTED])

    def send(self, preview: PushPreview, given: Credential | None = None, progress: Progress = silent) -> PushResult:
        """Make the changes of a preview that a person has confirmed, and return what became of each.

        It takes the place of whatever earlier pushes left unsent. If it is cancelled, or the CRM stops answering, the
        result says so, and `retry` goes on. Raise `StewardError`, having sent nothing, if the sign-in fails, another
        push is under way, or one has been since the preview.
        """
        target, outbox = self._target(preview.source), self._store.outbox
        if preview.is_empty:
            raise StewardError(preview.summary)
        about = target.source.id, target.crm, target.organisation, target.feed.organisation.name
        push, waiting = Push(0, *about, preview.options, preview.reverts), Waiting(progress)
        with self._connected(target, given, waiting) as client:
            if self._is_outdated(preview, target):
                raise StewardError("There has been a push or a restore since this preview. Look at a new one.")
            with self._core.write(ActionType.PUSH) as action:
                push = replace(push, id=action)
                present = {
                    each.id for each in self._store.facts.states({x for row in preview.rows for x in row.members})
                }
                outbox.add(push, (each for each in preview.rows if present.issuperset(each.members)))
                self._core.finish(action, f"Began a push to {target.crm}.")
            return self._run(action, push, target, client, waiting)

    def retry(
        self, push: int, failed_too: bool = True, given: Credential | None = None, progress: Progress = silent
    ) -> PushResult:
        """Go on with a push, try its failed rows again, and return the result. It raises as `send` does."""
        known = self._push(push)
        target, waiting = self._target(self._source_name(known), known), Waiting(progress)
        with self._connected(target, given, waiting) as client:
            with self._core.write(ActionType.PUSH) as action:
                if failed_too:
                    self._store.outbox.requeue_failed(push)
                self._core.finish(action, f"Went on with push {push}.")
            return self._run(action, known, target, client, waiting)

    def pushes(self, source: str | None = None) -> list[Push]:
        """Return the pushes of one source or of all, newest first."""
        wanted = self._core.source(source).id if source else None
        return [each for each in self._store.outbox.pushes() if wanted in (None, each.source_id)]

    def result(self, push: int) -> PushResult:
        """Return a push as it stands. Raise `StewardError` if there is none of that number."""
        with self._store.connection.reading():
            found = self._push(push)
            return PushResult(found, self._source_name(found), self._store.outbox.rows(push))

    def merged_away(self, search: str = "") -> list[OutboxRow]:
        """Return the merges that were made, newest first, in whose ids, names or kept values every word occurs."""
        words = fold(search).split() or search.split()
        lines = (line for row in reversed(self._store.outbox.merges()) for line in lines_of(row))
        return [each.row for each in lines if not words or all(map(each.text.__contains__, words))]

    def held_before(self, row: OutboxRow) -> list[tuple[str, str, str]]:
        """Return (a field, what a sent row's record held before the push, what its duplicate held), where filled."""
        push = self._push(row.push)
        crm, source = next(each for each in CRMS.values() if each.title == push.crm), self._source_name(push)
        known = KnownFields(crm.name, row.object_type, crm.object(row.object_type).kind == "person")
        labels = {name: each.headers[0] for name, each in known.items()}
        for feed in self._crm.feeds():
            labels |= feed.columns if (feed.source, feed.object_type) == (source, row.object_type) else {}
        boxes = {each.target: name for name, each in reversed(known.items())}
        return held_before(row, self._store.outbox.on([row.record, row.duplicate]), labels, boxes)

    @contextmanager
    def _connected(self, target: Target, given: Credential | None, waiting: Waiting) -> Iterator[CrmClient]:
        """Become the only sender, and yield a client whose token is for the source's own organisation."""
        if self._store.connection.in_transaction:
            raise StewardError("A push cannot be combined with other changes.")
        waiting.report(f"Signing in to {target.crm}", 0)
        with self._store.outbox.sending(), closing(self._crm.client(target.feed, waiting, given)) as client:
            yield client

    def _is_outdated(self, preview: PushPreview, target: Target) -> bool:
        """Return whether a restore, or a push of the same source, has come after a preview."""
        restores = self._store.log.ids_of_type(ActionType.RESTORE)
        last = max([self._store.outbox.last_write(target.source.id), *restores])
        return last > preview.revision or preview.organisation != target.organisation

    def _replace_earlier(self, push: Push) -> None:
        """Cancel what earlier pushes left unsent: for a revert, what its own push did."""
        outbox = self._store.outbox
        if push.reverts:
            outbox.cancel_unsent([push.reverts], "Its push was reverted.", spare_carried=False)
        else:
            own = (each for each in outbox.pushes() if each.source_id == push.source_id and not each.reverts)
            earlier = [each.id for each in own if each.id < push.id]
            outbox.cancel_unsent(earlier, f"Push {push.id} took its place.", spare_carried=True)

    def _run(self, action: int, push: Push, target: Target, client: CrmClient, waiting: Waiting) -> PushResult:
        """Send what is waiting, and note the outcome in the push and in the history."""
        run = Run(self._request(target, push.options), target, client, push, waiting.report)
        try:
            run.settle()
            # Only now is it known which rows of earlier pushes never arrived.
            with self._store.connection.writing():
                self._replace_earlier(push)
            stopped = ""
            if run.send():
                stopped = FIRST_STOP if self._push(push.id).unsent else FIRST_DONE
        except CancelledError:
            stopped = "You stopped it."
        except (CrmError, LostAnswerError) as error:
            stopped = f"It stopped, and can go on later. {error}"
        with self._store.connection.writing():
            self._store.outbox.set_stopped(push.id, stopped)
            result = self.result(push.id)
            self._core.finish(action, f"Push {push.id}. {summary_of(result.push)}")
        return result

    def _planned(self, target: Target, options: PushOptions, plan: Plan) -> PushPreview:
        outbox = self._store.outbox
        merged = outbox.merges_before_check(target.organisation)
        has_merges = any(each.change == Change.MERGE for each in plan.rows)
        unfinished = [*outbox.in_doubt(target.source.id), *outbox.left_after_merges(target.source.id)]
        return replace(
            self._preview(target, options, plan.rows),
            held=plan.held,
            warnings=plan.warnings,
            notes=[*plan.notes, *[_KEPT_HERE] * (has_merges and not target.preset.get("merge_keeps_more"))],
            stops_after=None if merged is None else FIRST_MERGES - merged,
            unfinished=len(sent_to(self._store, target, unfinished)),
        )

    def _preview(self, target: Target, options: PushOptions, rows: list[OutboxRow]) -> PushPreview:
        organisation = target.feed.organisation
        place = f"{target.crm} ({organisation.name}{', a sandbox' * organisation.is_sandbox})"
        return PushPreview(
            target.source.name, target.crm, target.organisation, place, options, rows, self._core.revision()
        )

    def _target(self, name: str, push: Push | None = None) -> Target:
        self._core.require_main("push to a CRM")
        source = self._core.source(name)
        feeds = [each for each in self._crm.feeds() if each.source == source.name]
        if not feeds:
            raise StewardError(f"“{source.name}” is not connected to a CRM.", Setting("source"))
        if push and push.organisation != feeds[0].address.organisation:
            raise StewardError(
                f"Push {push.id} went to {push.organisation_name}, and “{source.name}” is now another's."
            )
        feeds = [each for each in feeds if each.address.organisation == feeds[0].address.organisation]
        return Target(source, feeds, partial(self._crm.feed_of, feeds=feeds))

    def _request(self, target: Target, options: PushOptions, progress: Progress = silent) -> Request:
        """Return what the field rules read from, for the source's own kind and with the accounts of its CRM."""
        kind = target.source.kind
        feeds = (each for each in self._crm.feeds() if each.address.organisation == target.organisation)
        accounts = next((each.source for each in feeds if each.object_type == target.company_type), None)
        accounts = accounts if kind.is_of_people else None
        chosen = Options(source=target.source.name, accounts=accounts, overwrite=options.overwrite)
        return self._exports_of(kind.name).request("crm-updates", chosen, progress)

    def _push(self, number: int) -> Push:
        if found := next((each for each in self._store.outbox.pushes() if each.id == number), None):
            return found
        raise StewardError(f"There is no push {number}.")

    def _source_name(self, push: Push) -> str:
        return next(each.name for each in self._store.facts.sources(withdrawn_too=True) if each.id == push.source_id)
