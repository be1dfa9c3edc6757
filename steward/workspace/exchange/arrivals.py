"""Handing in several files at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress, part_of, silent
from steward.workspace.core.core import Core
from steward.workspace.exchange.report import HandInReport


@dataclass(frozen=True)
class Arrival:
    """One file, with its report, or else the reason why it was refused."""

    path: Path
    report: HandInReport | None = None
    refusal: str = ""

    @property
    def brings_something(self) -> bool:
        """Return whether it has anything that was not handed in before."""
        return self.report is not None and not self.report.is_empty


class Arrivals:
    """Takes files one after another, so that each report counts the clashes with those before it."""

    def __init__(self, core: Core, hand_in: Callable[[Path, Progress], HandInReport]) -> None:
        self._core, self._hand_in = core, hand_in

    def preview(self, paths: Sequence[Path], progress: Progress = silent) -> list[Arrival]:
        """Return what handing in the files would bring, and change nothing. A refused one does not stop the rest."""
        with self._core.dry_run():
            return [self._tried(path, part) for path, part in _in_turn(paths, progress)]

    def hand_in(self, paths: Sequence[Path], progress: Progress = silent) -> list[HandInReport]:
        """Hand in each file as an action of its own. Raise `StewardError`, changing nothing, if one is refused."""
        with self._core.together():
            return [self._hand_in(path, part) for path, part in _in_turn(paths, progress)]

    def _tried(self, path: Path, progress: Progress) -> Arrival:
        try:
            return Arrival(path, self._hand_in(path, progress))
        except CancelledError:
            raise
        except StewardError as error:
            return Arrival(path, refusal=str(error))


def _in_turn(paths: Sequence[Path], progress: Progress) -> list[tuple[Path, Progress]]:
    return [(path, part_of(progress, n / len(paths), (n + 1) / len(paths))) for n, path in enumerate(paths)]
