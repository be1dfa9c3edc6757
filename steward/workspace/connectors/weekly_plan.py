"""Working out which files a weekly run would take, before anything changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from steward.model.taken_files import TakenFile
from steward.support.progress import Progress, part_of
from steward.workspace.connectors.next_files import FileStatus, NextFile
from steward.workspace.connectors.next_of_list import NextOfList
from steward.workspace.connectors.next_of_source import NextOfSource
from steward.workspace.core.core import Core
from steward.workspace.imports.service import ImportService
from steward.workspace.lists.service import ListService
from steward.workspace.planning.series import Series


@dataclass(frozen=True)
class WeeklyPlan:
    """What a weekly run would do with each file. It holds for the workspace at one `revision`."""

    files: list[NextFile]
    revision: int

    @property
    def ready(self) -> list[NextFile]:
        """Return the files that would be taken."""
        return [each for each in self.files if each.status == FileStatus.READY]

    def without(self, unwanted: Sequence[NextFile]) -> "WeeklyPlan":
        """Return the plan with some files held back, and with them any that cannot be taken alone."""
        ids = set(map(id, unwanted))
        files = [each.held("You left it out this time.") if id(each) in ids else each for each in self.files]
        return replace(self, files=_whole_sources_only(files))


def plan_run(
    core: Core,
    imports: ImportService,
    lists: ListService,
    series: Sequence[Series],
    every_file: Sequence[TakenFile],
    progress: Progress,
) -> WeeklyPlan:
    """Read what is new in each series, and return the plan."""
    files: list[NextFile] = []
    sources: dict[int, NextOfSource] = {}
    for number, each in enumerate(series):
        part = part_of(progress, number / len(series), (number + 1) / len(series))
        part(f"Looking for {each.last.path.name}", 0)
        others = set[str]().union(*(other.digests for other in series if not _share_a_file(each, other)))
        if each.last.source:
            sources[id(each)] = NextOfSource(core, imports, each, every_file)
        files += (sources.get(id(each)) or NextOfList(core, lists, each, every_file)).files(others, part)
    files = _unless_contested(files)
    snapshots = {each.plan.source for each in files if each.plan and each.plan.snapshot}
    files = [
        sources[id(each.series)].unchanged_part(each.path, part_of(progress, 1, 1))
        if each.status == FileStatus.UNCHANGED and each.series.last.source in snapshots
        else each
        for each in files
    ]
    return WeeklyPlan(_whole_sources_only(files), core.revision())


def _share_a_file(one: Series, other: Series) -> bool:
    """Return whether two series were read from one file, as two sheets of a workbook are."""
    return one is other or not one.digests.isdisjoint(other.digests)


def _unless_contested(files: list[NextFile]) -> list[NextFile]:
    """Hold back a file that could be the next of two series."""
    claims: dict[Path, list[Series]] = {}
    for each in files:
        if each.status == FileStatus.READY:
            claims.setdefault(each.path, []).append(each.series)

    def checked(file: NextFile) -> NextFile:
        rival = next((each for each in claims.get(file.path, ()) if not _share_a_file(each, file.series)), None)
        is_contested = rival is not None and file.status == FileStatus.READY
        return file.held(f"It could be for the {rival.goes_to} instead.") if rival and is_contested else file

    return list(map(checked, files))


def _whole_sources_only(files: list[NextFile]) -> list[NextFile]:
    """Hold back a file that would retire the records of one that waits, or would leave an older one behind."""

    def checked(number: int, file: NextFile) -> NextFile:
        if not file.plan:
            return file
        same_source = [each for each in files if each.series.last.source == file.plan.source]
        needed = same_source if file.plan.snapshot else [each for each in files[:number] if each.series is file.series]
        waiting = next((each for each in needed if each.is_waiting), None)
        return file.held(f"It waits for {waiting.path.name}, of the same source.") if waiting else file

    return [checked(number, file) for number, file in enumerate(files)]
