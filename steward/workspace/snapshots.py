"""Golden records under one policy: as they are now, or frozen."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from steward.errors import StewardError
from steward.golden.values import OTHERS
from steward.progress import Progress, silent
from steward.store.outputs import GoldenRow, Snapshot
from steward.wording import counted
from steward.workspace.goldens import GoldenEntity
from steward.workspace.session import Outcome, Session

_ROWS_PER_REPORT = 2000


@dataclass
class GoldenView:
    policy: str | None
    fields: list[str]
    rows: Iterable[GoldenRow]
    length: int
    left_out: dict[str, int] = field(default_factory=dict)


class Snapshots(Session):
    def snapshots(self) -> list[Snapshot]:
        return self._store.outputs.snapshots()

    def take_snapshot(
        self, name: str, policy: str | None = None, note: str = "", progress: Progress = silent
    ) -> Outcome:
        """Freeze the golden records. To drop a snapshot, undo this."""
        with self._action("snapshot", note) as action:
            name = name.strip()
            if not name or name in (each.name for each in self.snapshots()):
                raise StewardError(
                    f"There is already a snapshot called “{name}”." if name else "Give the snapshot a name."
                )
            progress("Reading records", 0)
            view = self._current(policy, self._golden())

            def reported() -> Iterator[GoldenRow]:
                for number, row in enumerate(view.rows):
                    if number % _ROWS_PER_REPORT == 0:
                        progress("Freezing golden records", number / view.length)
                    yield row

            self._store.outputs.add_snapshot(action, name, policy, view.fields, reported())
            return self._done(action, f"Took the snapshot “{name}” of {counted(view.length, 'golden record')}.")

    def _current(self, policy: str | None, entities: Sequence[GoldenEntity]) -> GoldenView:
        chooser = self._chooser(policy)
        names = [each for name in chooser.fields for each in (name, *([OTHERS[name]] if name in OTHERS else []))]
        present, left_out = [], Counter[str]()
        for entity in entities:
            if any(not record.retired for record in chooser.in_view(entity.records)):
                present.append(entity)
            else:
                left_out["no longer in any source" if entity.is_retired else "not in this policy's sources"] += 1
        rows = (
            GoldenRow(
                *(each.entity.id, each.status, each.changed_since_approval, each.entity.members),
                {name: golden.value for name, golden in each.golden_under(chooser).items()},
            )
            for each in present
        )
        return GoldenView(policy, names, rows, len(present), left_out)

    def _frozen(self, name: str) -> GoldenView:
        snapshots = {each.name: each for each in self.snapshots()}
        if name not in snapshots:
            choices = f"Choose {', '.join(snapshots)}." if snapshots else "None has been taken yet."
            raise StewardError(f"There is no snapshot called “{name}”. {choices}")
        snapshot = snapshots[name]
        return GoldenView(snapshot.policy, snapshot.fields, self._store.outputs.snapshot_rows(snapshot), snapshot.rows)
