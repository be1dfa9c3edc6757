"""Sending rows: read the records, check, mark the rows, make one request, read back, and mark them again."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from steward.model.crm import CrmRecord, Refusal
from steward.model.outbox import Change, OutboxRow, RowState
from steward.remote.crm.client import CrmClient, CrmError, LostAnswerError, QuotaError, SignInError
from steward.support.wording import joined
from steward.workspace.connectors.push.ledger import Ledger
from steward.workspace.connectors.push.live import Live, as_left
from steward.workspace.connectors.push.opt_outs import OptOuts
from steward.workspace.connectors.push.own_writes import OwnWrites
from steward.workspace.connectors.push.settling import settled
from steward.workspace.connectors.push.target import Target


class Writer:
    """Sends rows to one source's CRM. Each call takes rows with one type of object and of change.

    A row may be left waiting, to be read and checked again. An error that bears on more than those rows is raised, and
    leaves them waiting or in doubt.
    """

    def __init__(self, client: CrmClient, target: Target, own: OwnWrites, ledger: Ledger, is_a_revert: bool) -> None:
        self._client, self._target, self._own, self._ledger = client, target, own, ledger
        self.live, self._opt_outs, self._is_a_revert = Live(client, target, own), OptOuts(client, target), is_a_revert
        self._were_locked: set[tuple[int, int]] = set()

    def settle(self, rows: Sequence[OutboxRow]) -> bool:
        """Find out what became of rows that were on their way, and return whether all had arrived."""
        self._ledger.save(found := settled(rows, self.live, self._opt_outs))
        return all(each.state.is_done for each in found)

    def opt_out(self, rows: Sequence[OutboxRow], before_each: Callable[[], object]) -> None:
        """Send opt-outs, whatever has happened to their records since the pull."""
        if not (rows := [row for row, _ in self._ledger.still_wanted(rows)]):
            return
        for row, record in zip(rows, self.live.records(rows), strict=True):
            before_each()
            bearer, consent = self._opt_outs.bearer(row, record), row.cells[0].name
            if bearer is None:
                self._ledger.end(row, RowState.SKIPPED, self.live.why_gone(record))
            elif consent in self._client.opt_outs_of(*bearer):
                self._ledger.end(row, RowState.ALREADY)
            else:
                fields, (object_type, holder) = self._target.objects[row.object_type], bearer
                addresses = list(dict.fromkeys([*fields.addresses(holder.values), *fields.addresses(row.before)]))
                with self._one_request([row]), self._ledger.sending(self._ledger.still_wanted([row])) as going:
                    for each in going:
                        refusal = self._client.opt_out(object_type, holder.id, consent, addresses)
                        self._ledger.save(
                            [self._refused(each, refusal) if refusal else replace(each, state=RowState.SENT)]
                        )

    def update(self, rows: Sequence[OutboxRow]) -> None:
        """Send updates or links, no two of which are for one record."""
        if not (checked := self._ledger.still_wanted(rows)):
            return
        ready, ended, ids = [], [], {}
        for (row, standing), record in zip(checked, self.live.records([row for row, _ in checked]), strict=True):
            row = self._against(row, record)
            if row.state == RowState.WAITING and (no := self._opt_outs.before_update(row, record, standing.refused)):
                row = self._refused(row, no, "The new address could not be opted out first. ")
            if row.state == RowState.WAITING:
                ready.append((row, standing))
                ids[row.record] = record.id
            else:
                ended.append(row)
        self._ledger.save(ended)
        made: list[OutboxRow] = []
        with self._one_request([row for row, _ in ready]), self._ledger.sending(ready) as going:
            refusals = self._write(going, ids) if going else {}
            self._ledger.save(
                self._refused(each, refusals[ids[each.record]]) for each in going if ids[each.record] in refusals
            )
            made = [each for each in going if ids[each.record] not in refusals]
        # Reading back shows what the CRM's own rules made of the change, so that this is not taken for someone else's.
        read_back = zip(made, self.live.records(made) if made else (), strict=True)
        self._ledger.save(
            replace(row, state=RowState.SENT, after={**row.before, **now.values}) for row, now in read_back
        )

    def merge(self, row: OutboxRow) -> None:
        """Send one merge, once the survivor has every opt-out."""
        if not (checked := self._ledger.still_wanted([row])):
            return
        standing, live = checked[0][1], self.live
        survivor, duplicate = pair = live.pair(row, whole=True)
        if self.look_for(row, pair):
            return
        if why := live.why_changed(row, survivor) or live.why_changed(row, duplicate, is_duplicate=True):
            self._ledger.end(row, RowState.SKIPPED, why)
            return
        if refusal := self._opt_outs.before_merge(row.object_type, survivor, duplicate, standing.refused):
            self._ledger.save([self._refused(row, refusal, "The merge waits until the survivor has the opt-out. ")])
            return
        row, made = replace(row, before=survivor.values, duplicate_before=duplicate.values), ""
        with self._one_request([row]), self._ledger.sending([(row, standing)]) as going:
            for row in going:
                if isinstance(answer := self._client.merge(row.object_type, survivor.id, duplicate.id), Refusal):
                    self._ledger.save([self._refused(row, answer)])
                else:
                    made = answer
        if made:
            after = live.read(row.object_type, {made})[made].values or survivor.values
            self._ledger.save([replace(row, state=RowState.SENT, after=after, id_after=made)])

    def look_for(self, merge: OutboxRow, pair: tuple[CrmRecord, CrmRecord] | None = None) -> bool:
        """Return whether the CRM has a merge's two records as one already, and if so note that."""
        if merged := self.live.outcome(merge, pair or self.live.pair(merge)):
            after = as_left(merge, merged)
            self._ledger.save([replace(merge, state=RowState.ALREADY, after=after, id_after=merged.id)])
        return merged is not None

    @contextmanager
    def _one_request(self, rows: Sequence[OutboxRow]) -> Iterator[None]:
        """Fail the rows if the CRM refuses the request as a whole, and read them if its answer is lost."""
        try:
            yield
        except (QuotaError, SignInError):
            raise
        except CrmError as error:
            waiting = (each for each in rows if self._ledger.state_of(each) == RowState.WAITING)
            self._ledger.save(replace(each, state=RowState.FAILED, why=str(error)) for each in waiting)
        except LostAnswerError:
            # What has not arrived may yet do so, and is left for a later run, which reads before it writes.
            if (in_doubt := self._ledger.in_doubt) and not self.settle(in_doubt):
                raise

    def _write(self, rows: Sequence[OutboxRow], ids: dict[int, str]) -> dict[str, Refusal]:
        object_type = rows[0].object_type
        if rows[0].change == Change.UPDATE:
            changes = {ids[row.record]: {each.field: each.new for each in row.cells} for row in rows}
            return self._client.update(object_type, changes)
        companies = self._target.company_type
        return self._client.link(
            object_type, {ids[x.record]: self._own.successor(companies, x.cells[0].new) for x in rows}
        )

    def _against(self, row: OutboxRow, record: CrmRecord) -> OutboxRow:
        """Return an update as it is to be sent to a record that has just been read, or else with why it is not."""
        live, now = self.live, record.values
        if why := live.why_gone(record):
            return replace(row, state=RowState.SKIPPED, why=why)
        cells = [each for each in row.cells if not live.is_same(row, each.field, now.get(each.field, ""), each.new)]
        if not cells:
            return replace(row, state=RowState.ALREADY, after=as_left(row, record))
        if not (row.duplicate or self._is_a_revert):
            why = live.why_changed(row, record)
            return replace(row, state=RowState.SKIPPED, why=why) if why else replace(row, cells=cells, before=now)
        # A revert, or the end of a merge, gives way only in the fields that someone has changed.
        left = row.before if self._is_a_revert else self._own.believed(row.record, row.before, row.push)
        changed = [x for x in cells if not live.is_same(row, x.field, now.get(x.field, ""), left.get(x.field, ""))]
        kept = {each.unit for each in changed}
        why = f"Changed in {self._target.crm} since, and left as it is: {joined([x.label for x in changed])}."
        if not (cells := [each for each in cells if each.unit not in kept]):
            return replace(row, state=RowState.SKIPPED, why=why)
        return replace(row, cells=cells, before=now, why=why * bool(changed))

    def _refused(self, row: OutboxRow, refusal: Refusal, first: str = "") -> OutboxRow:
        """Return a row as failed or, if its record was only locked and for the first time, as waiting again."""
        if refusal.may_pass and (key := (row.push, row.number)) not in self._were_locked:
            self._were_locked.add(key)
            return replace(row, state=RowState.WAITING)
        return replace(row, state=RowState.FAILED, why=first + refusal.why)
