"""Golden records under one policy: as they are now, or frozen."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter

from steward.decisions import locks_in_force
from steward.errors import StewardError
from steward.golden.newest import GoldenValues
from steward.golden.values import OTHERS
from steward.progress import Progress, silent
from steward.store.outputs import GoldenRow, Snapshot
from steward.wording import counted
from steward.workspace.session import Outcome, Session

_ROWS_PER_REPORT = 2000
_is_retired = attrgetter("retired")


@dataclass
class GoldenView:
    policy: str | None
    fields: list[str]
    rows: Iterable[GoldenRow]
    length: int
    """Of the rows and those left out together."""
    left_out: Counter[str] = field(default_factory=Counter)
    """By reason. It is counted as the rows are read."""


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
            view = self._current(policy)

            def reported() -> Iterator[GoldenRow]:
                for number, row in enumerate(view.rows):
                    if number % _ROWS_PER_REPORT == 0:
                        progress("Freezing golden records", number / view.length)
                    yield row

            self._store.outputs.add_snapshot(action, name, policy, view.fields, reported())
            taken = counted(view.length - view.left_out.total(), "golden record")
            return self._done(action, f"Took the snapshot “{name}” of {taken}.")

    def _current(self, policy: str | None) -> GoldenView:
        chooser, left_out = self._chooser(policy), Counter[str]()
        names = [each for name in chooser.fields for each in (name, *([OTHERS[name]] if name in OTHERS else []))]

        def rows() -> Iterator[GoldenRow]:
            golden = GoldenValues(chooser)
            for each in self._every_entity():
                if all(map(_is_retired, chooser.in_view(each.records))):
                    left_out["no longer in any source" if each.is_retired else "not in this policy's sources"] += 1
                else:
                    entity, values = (
                        each.entity,
                        golden.of(each.records, locks_in_force(each.locks) if each.locks else {}),
                    )
                    yield GoldenRow(entity.id, entity.status, each.changed_since_approval, entity.members, values)

        return GoldenView(policy, names, rows(), self._store.derived.count(None), left_out)

    def _frozen(self, name: str) -> GoldenView:
        snapshots = {each.name: each for each in self.snapshots()}
        if name not in snapshots:
            choices = f"Choose {', '.join(snapshots)}." if snapshots else "None has been taken yet."
            raise StewardError(f"There is no snapshot called “{name}”. {choices}")
        snapshot = snapshots[name]
        return GoldenView(snapshot.policy, snapshot.fields, self._store.outputs.snapshot_rows(snapshot), snapshot.rows)
