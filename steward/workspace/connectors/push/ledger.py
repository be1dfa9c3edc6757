"""Noting each row's state in the outbox, durably, before its request and after it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from steward.model.outbox import OutboxRow, RowState
from steward.remote.crm.client import CrmError, LostAnswerError
from steward.store import Store
from steward.support.errors import CancelledError
from steward.workspace.connectors.push.own_writes import OwnWrites
from steward.workspace.connectors.push.today import Standing, Today


class Ledger:
    """The only writer of rows' states during a push. Each call is one short transaction, with no request inside it."""

    def __init__(self, store: Store, own: OwnWrites, today: Today) -> None:
        self._store, self._own, self._today = store, own, today
        self.in_doubt: list[OutboxRow] = []
        """The rows of the last request, if its answer was lost."""

    def state_of(self, row: OutboxRow) -> RowState | None:
        """Return a row's state now, or None if an erasure has taken it away."""
        return self._store.outbox.state_of(row)

    def save(self, rows: Iterable[OutboxRow]) -> None:
        """Store rows as they are given."""
        if not (rows := list(rows)):
            return
        with self._store.connection.writing():
            revision = self._store.log.length()
            rows = [replace(each, sent_after=revision) if each.state == RowState.ALREADY else each for each in rows]
            for row in rows:
                self._store.outbox.save(row)
        for row in rows:
            self._own.note(row)

    def end(self, row: OutboxRow, state: RowState, why: str = "") -> None:
        """Store one row in a new state."""
        self.save([replace(row, state=state, why=why)])

    def still_wanted(self, rows: Sequence[OutboxRow]) -> list[tuple[OutboxRow, Standing]]:
        """Cancel those of some rows that the workspace no longer calls for, and return the others that are waiting."""
        rows = [each for each in rows if self.state_of(each) == RowState.WAITING]
        checked = list(zip(rows, self._today.of(rows), strict=True))
        self.save(replace(row, state=RowState.CANCELLED, why=now.why_not) for row, now in checked if now.why_not)
        return [(row, now) for row, now in checked if not now.why_not]

    @contextmanager
    def sending(self, checked: Sequence[tuple[OutboxRow, Standing]]) -> Iterator[list[OutboxRow]]:
        """Check rows once more and mark them as on their way, in one step, and yield those for the block to send.

        A row whose opt-outs have changed since it was checked stays waiting. So do all, if the block's error shows
        that nothing was sent.
        """
        with self._store.connection.writing():
            were = {(row.push, row.number): standing for row, standing in checked}
            wanted = self.still_wanted([row for row, _ in checked])
            going = (row for row, now in wanted if now == were[row.push, row.number])
            rows = [replace(each, state=RowState.SENDING, sent_after=self._store.log.length()) for each in going]
            self.save(rows)
        try:
            yield rows
        except (CrmError, CancelledError):
            self.save(replace(each, state=RowState.WAITING) for each in rows)
            raise
        except LostAnswerError:
            self.in_doubt = rows
            raise
