"""Grouping the files that were taken into series, such as a CRM's weekly exports, and finding the next in each."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from steward.model.entries import REASONS
from steward.model.taken_files import Reading, TakenFile
from steward.workspace.planning.file_names import date_in_name, name_shape
from steward.workspace.planning.file_state import state_of


@dataclass
class Series:
    """The files of like names that one source, or one list, was given, oldest first."""

    key: Hashable
    files: list[TakenFile] = field(default_factory=list)

    @property
    def last(self) -> TakenFile:
        """Return the file that was taken last."""
        return self.files[-1]

    @property
    def parts(self) -> list[TakenFile]:
        """Return the files that were taken together last time."""
        return [each for each in self.files if each.action == self.last.action]

    @property
    def digests(self) -> set[str]:
        """Return the digest of each of its files."""
        return {each.reading.digest for each in self.files if each.reading}

    @property
    def goes_to(self) -> str:
        """Return its source or list, in words."""
        last = self.last
        name = last.list_name or REASONS.get(last.reading.reason if last.reading else "")
        return f"source “{last.source}”" if last.source else f"list “{name}”" if name else "suppression lists"


class Found(NamedTuple):
    """A file in a series' folder, as it is now."""

    path: Path
    state: Reading | None
    """None if it cannot be opened."""
    is_older: bool
    """Whether it is older than the file that was taken last."""


def series_in(files: Sequence[TakenFile], from_queries: Collection[str]) -> list[Series]:
    """Return the series that are in force, those of sources first. Sources that a query feeds have none."""
    found: dict[Hashable, Series] = {}
    for file in files:
        if file.is_undone or file.source in from_queries:
            continue
        key = _key(file)
        earlier = [each for each in found.values() if each.key != key and each.last.action < file.action]
        for each in _replaced_by(file, [each for each in earlier if each.last.source == file.source], key not in found):
            del found[each.key]
        found.setdefault(key, Series(key)).files.append(file)
    return sorted((each for each in found.values() if not each.last.is_stopped), key=lambda each: not each.last.source)


def look_for(series: Series, since: TakenFile) -> list[Found]:
    """Return, oldest first, the last files if they are there, and those like them that are newer than `since`.

    An older one counts too if it has arrived since then.
    """
    last, own = series.last, {each.path: each for each in series.parts}
    alike = (path for path in _beside(last.path) if name_shape(path) == name_shape(last.path))
    arrived_after = datetime.fromisoformat(since.at).timestamp() + 1  # `at` is in whole seconds
    times = {
        path: modified
        for path in (*own, *alike)
        if (modified := _modified(path)) is not None
        and (path in own or modified > arrived_after or not _is_before(path, modified, since))
    }
    in_order = sorted(
        times, key=lambda path: (date_in_name(path) or date.fromtimestamp(times[path]), times[path], path)
    )
    return [Found(path, state_of(path), _is_before(path, times[path], own.get(path, last))) for path in in_order]


def _place(file: TakenFile) -> Hashable:
    return file.path.parent, name_shape(file.path)


def _key(file: TakenFile) -> Hashable:
    how = file.reading
    return _place(file), file.source, file.list_name, how and (how.sheet, how.reason, how.owner)


def _replaced_by(file: TakenFile, others: list[Series], is_first: bool) -> list[Series]:
    """Return the other series, of its source or of any list, whose place a file takes rather than adding to them."""
    if not file.source:
        return [each for each in others if not each.last.reading and _place(each.last) == _place(file)]
    if not file.reading or file.reading.snapshot:
        return others
    if is_first and len(others) == 1 and (before := others[0].last.reading) and 2 * file.known_rows >= before.rows:
        return others
    return [each for each in others if not each.last.reading]


def _is_before(path: Path, modified: float, taken: TakenFile) -> bool:
    """Return whether a file is older than one that was taken, by the dates in their names or else by their times."""
    one, other = date_in_name(path), date_in_name(taken.path)
    return one < other if one and other and one != other else modified < _time_of(taken)


def _time_of(taken: TakenFile) -> float:
    return taken.reading.modified if taken.reading else datetime.fromisoformat(taken.at).timestamp()


def _modified(path: Path) -> float | None:
    try:
        return path.stat().st_mtime
    except OSError:
        return None


def _beside(path: Path) -> list[Path]:
    try:
        return [each for each in path.parent.iterdir() if not each.name.startswith((".", "~$"))]
    except OSError:
        return []
