"""Golden records under one policy: as they are now, or frozen."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from steward.model.actions import ActionType
from steward.model.golden_rows import GoldenBatch, GoldenRow
from steward.store.outputs import Snapshot
from steward.support.errors import StewardError
from steward.support.progress import Progress, reporting, silent
from steward.support.wording import counted
from steward.workspace.core.core import Core, Outcome
from steward.workspace.entities.golden_rows import BATCH
from steward.workspace.entities.service import EntityService
from steward.workspace.review.second_approval import SecondApprovals


@dataclass
class GoldenView:
    """The golden rows under one policy: today's, or a snapshot's."""

    policy: str | None
    fields: list[str]
    batches: Iterable[GoldenBatch]
    length: int
    """Of the rows and those left out together."""
    held: set[int]
    """The records of those who wait for a second approval today."""
    left_out: Counter[str] = field(default_factory=Counter)
    """By reason. It is counted as the rows are read."""

    @property
    def rows(self) -> Iterator[GoldenRow]:
        """Yield the rows one by one."""
        return (row for batch in self.batches for row in batch.rows())


class Snapshots:
    """Gives the golden records as they are now, and freezes them under a name."""

    def __init__(self, core: Core, entities: EntityService, second: SecondApprovals) -> None:
        self._core, self._store = core, core.store
        self._entities, self._second = entities, second

    def taken(self) -> list[Snapshot]:
        """Return the snapshots that have been taken."""
        return self._store.outputs.snapshots()

    def take(self, name: str, policy: str | None = None, note: str = "", progress: Progress = silent) -> Outcome:
        """Freeze the golden records under a name, and return the outcome. To drop a snapshot, undo this.

        Raise `StewardError` if the name is blank or taken.
        """
        with self._core.write(ActionType.SNAPSHOT, note) as action:
            name = name.strip()
            if not name or name in (each.name for each in self.taken()):
                raise StewardError(
                    f"There is already a frozen copy called “{name}”." if name else "Give the frozen copy a name."
                )
            progress("Reading records", 0)
            view = self.current(policy)
            rows = reporting(view.rows, "Freezing golden records", progress, length=view.length)
            self._store.outputs.add_snapshot(action, name, policy, view.fields, rows)
            taken = counted(view.length - view.left_out.total(), "golden record")
            return self._core.finish(action, f"Made the frozen copy “{name}” of {taken}.")

    def current(self, policy: str | None) -> GoldenView:
        """Return today's golden rows, which are read as they are asked for."""
        table, left_out = self._entities.table, Counter[str]()
        builder = None if policy is None else self._entities.golden_builder(policy)
        held = self._second.held()

        def batches() -> Iterator[GoldenBatch]:
            for batch in table.batches(builder=builder):
                left_out.update(filter(None, batch.left_out))
                yield batch.with_awaiting(held).without(batch.left_out)

        return GoldenView(policy, table.fields(), batches(), self._store.derived.count(None), held, left_out)

    def frozen(self, name: str) -> GoldenView:
        """Return a snapshot's golden rows. Raise `StewardError` if there is none of that name."""
        snapshots = {each.name: each for each in self.taken()}
        if name not in snapshots:
            choices = f"Choose {', '.join(snapshots)}." if snapshots else "None has been made yet."
            raise StewardError(f"There is no frozen copy called “{name}”. {choices}")
        snapshot = snapshots[name]
        rows, fields = self._store.outputs.snapshot_rows(snapshot), snapshot.fields
        batches = (GoldenBatch.of_rows(fields, rows[first : first + BATCH]) for first in range(0, len(rows), BATCH))
        return GoldenView(snapshot.policy, fields, batches, snapshot.rows, self._second.held())
