"""One run of a push: the order in which its rows go, and the stop after an organisation's first merges."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from steward.model.crm import RecordState
from steward.model.outbox import Change, OutboxRow, Push, RowState
from steward.remote.crm.client import CrmClient
from steward.support.progress import Progress
from steward.support.wording import joined
from steward.workspace.connectors.push.ledger import Ledger
from steward.workspace.connectors.push.own_writes import OwnWrites, sent_to
from steward.workspace.connectors.push.preview import FIRST_MERGES
from steward.workspace.connectors.push.target import Target
from steward.workspace.connectors.push.today import Today
from steward.workspace.connectors.push.writing import Writer
from steward.workspace.exports.table import Request

_MERGES_AT_ONCE = 50
_HELD_UP = {
    RowState.FAILED: "It waits for {what}, which failed.",
    RowState.SKIPPED: "It depends on {what}, which was skipped.",
    RowState.CANCELLED: "It depends on {what}, which was cancelled.",
}


class Run:
    """Sends what is waiting of one push. Its caller is the only sender, and has checked the organisation."""

    def __init__(self, request: Request, target: Target, client: CrmClient, push: Push, progress: Progress) -> None:
        self._store, self._client, self._push, self._progress = request.store, client, push, progress
        self._target, own = target, OwnWrites(request.store, target)
        self._today = Today(request, target, push, own)
        self._ledger = Ledger(request.store, own, self._today)
        self._writer = Writer(client, target, own, self._ledger, bool(push.reverts))
        self._done, self._total = 0, 1

    def settle(self) -> None:
        """Find out what became of the source's rows that an earlier run left on their way."""
        for batch in self._batches(self._ours(self._store.outbox.in_doubt(self._target.source.id))):
            self._progress("Reading what the last push did", 0)
            self._writer.settle(batch)

    def send(self) -> bool:
        """Send the waiting rows, and return whether it stopped to show the organisation's first merges."""
        outbox, push = self._store.outbox, self._push
        rows = outbox.rows(push.id)
        left = [] if push.reverts else self._ours(outbox.left_after_merges(push.source_id))
        left = [each for each in left if each.push != push.id]
        self._total = max(len(left) + len(self._waiting(rows)), 1)
        while opt_outs := self._waiting(each for each in rows if each.change == Change.OPT_OUT):
            for batch in self._batches(opt_outs):
                self._writer.opt_out(batch, lambda: self._report("Sending opt-outs", 1))
        self._update(left)
        updates = [each for each in rows if each.change in (Change.UPDATE, Change.LINK)]
        if self._merge([each for each in rows if each.change == Change.MERGE], updates):
            return True
        self._update([each for each in updates if not each.duplicate])
        return False

    def _merge(self, merges: Sequence[OutboxRow], updates: Sequence[OutboxRow]) -> bool:
        """Send merges, each between its survivor's updates and what follows it. Return as `send` does."""
        first, then = defaultdict[int, list[OutboxRow]](list), defaultdict[int, list[OutboxRow]](list)
        sizes = Counter(each.record for each in merges)
        for row in updates:
            (then[row.duplicate] if row.duplicate else first[row.record]).append(row)
        self._finish([each for each in merges if each.state != RowState.WAITING], then)
        # Pairs go first, so that the stop leaves no larger group half merged.
        waiting = iter(sorted(self._waiting(merges), key=lambda each: sizes[each.record]))
        while merges:
            sent = self._store.outbox.merges_before_check(self._push.organisation)
            if sent is not None and sent >= FIRST_MERGES:
                break
            if not (group := list(islice(waiting, _MERGES_AT_ONCE if sent is None else FIRST_MERGES - sent))):
                break
            self._update([row for record in dict.fromkeys(each.record for each in group) for row in first[record]])
            self._today.of(group)  # quicker than one at a time
            for merge in group:
                self._report("Merging", 1)
                updates_first = first[merge.record]
                # An update is skipped too if the merge was made and then forgotten, as after a restore.
                if any(self._ledger.state_of(each) == RowState.SKIPPED for each in updates_first):
                    self._writer.look_for(merge)
                while self._may_go(merge, updates_first, "the survivor's update"):
                    self._writer.merge(merge)
            self._finish(group, then)
        if not merges or (sent := self._store.outbox.merges_before_check(self._push.organisation)) is None:
            return False
        self._read_back()
        if sent >= FIRST_MERGES:
            with self._store.connection.writing():
                self._store.outbox.set_checked(self._push.id)
        return sent >= FIRST_MERGES

    def _finish(self, merges: Sequence[OutboxRow], then: dict[int, list[OutboxRow]]) -> None:
        """Send what the survivors take from their duplicates, where those have been merged."""
        self._update([row for each in merges for row in then[each.duplicate] if self._may_go(row, [each], "the merge")])

    def _may_go(self, row: OutboxRow, needs: Sequence[OutboxRow], what: str) -> bool:
        """Return whether a row is waiting, and all that it needs is done. If any has ended badly, so does it."""
        if not self._waiting([row]):
            return False
        states = [self._ledger.state_of(each) or RowState.CANCELLED for each in needs]
        bad = next((each for each in states if not each.is_done), None)
        if bad and bad in _HELD_UP and self._ledger.still_wanted([row]):
            self._ledger.end(row, bad, _HELD_UP[bad].format(what=what))
        return bad is None

    def _update(self, rows: Sequence[OutboxRow]) -> None:
        while rows := self._waiting(rows):
            for batch in self._batches(rows):
                self._report("Reverting" if self._push.reverts else "Updating records", len(batch))
                self._writer.update(batch)

    def _read_back(self) -> None:
        """Read the merges that were sent, and note on each what the CRM has now."""
        live = self._writer.live
        for row in self._ours(self._store.outbox.done(self._push.source_id)):
            if row.change != Change.MERGE or row.state != RowState.SENT or row.why:
                continue
            self._report("Reading the merges back", 0)
            merged = live.outcome(row, live.pair(row))
            if merged is None or merged.state != RecordState.LIVE:
                self._ledger.end(
                    row, row.state, f"Read back: {self._target.crm} does not show the two as one. Look there."
                )
                continue
            fields = self._target.objects[row.object_type]
            held = [
                fields.opt_out_cell(each).label for each in sorted(self._client.opt_outs_of(row.object_type, merged))
            ]
            why = f"Read back: the two are now one, {merged.id}." + f" It has: {joined(held)}." * bool(held)
            self._ledger.save([replace(row, why=why)])

    def _ours(self, rows: Iterable[OutboxRow]) -> list[OutboxRow]:
        return sent_to(self._store, self._target, rows)

    def _waiting(self, rows: Iterable[OutboxRow]) -> list[OutboxRow]:
        return [each for each in rows if self._ledger.state_of(each) == RowState.WAITING]

    def _batches(self, rows: Sequence[OutboxRow]) -> Iterator[list[OutboxRow]]:
        """Yield what one request can take. A record's rows stay in their order, and each is in another batch."""
        groups, seen = defaultdict(list), Counter[int]()
        for row in rows:
            groups[seen[row.record], row.change == Change.LINK, row.change, row.object_type].append(row)
            seen[row.record] += 1
        for _, group in sorted(groups.items()):
            for start in range(0, len(group), self._client.batch_size):
                yield group[start : start + self._client.batch_size]

    def _report(self, step: str, rows: int) -> None:
        self._progress(step, min(self._done / self._total, 0.99))
        self._done += rows
