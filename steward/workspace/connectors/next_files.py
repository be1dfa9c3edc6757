"""What a weekly run would do with each file, and the reasons to hold one back that sources and lists share."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from steward.model.taken_files import TakenFile
from steward.support.wording import ERASED, joined, local_time
from steward.workspace.planning.plan import ImportPlan
from steward.workspace.planning.series import Found, Series


class FileStatus(StrEnum):
    """Where a file stands in a weekly run."""

    READY = "ready"
    UNCHANGED = "unchanged"
    HELD = "held back"
    MISSING = "missing"
    TAKEN = "taken"


@dataclass(frozen=True)
class NextFile:
    """One file of a weekly run, with what happens to it and why."""

    series: Series
    path: Path
    status: FileStatus
    says: str
    digest: str = ""
    plan: ImportPlan | None = field(default=None, repr=False)
    """How a source's file would be imported, if it is ready."""

    @property
    def is_list(self) -> bool:
        """Return whether it is a suppression file."""
        return not self.series.last.source

    @property
    def is_waiting(self) -> bool:
        """Return whether it needs the steward."""
        return self.status in (FileStatus.HELD, FileStatus.MISSING)

    def held(self, why: str) -> "NextFile":
        """Return it as held back, for a reason."""
        return replace(self, status=FileStatus.HELD, says=why, plan=None)

    def with_remark(self, remark: str) -> "NextFile":
        """Return it with one more sentence to say."""
        return replace(self, says=f"{self.says} {remark}".strip())


def held(series: Series, found: Found, why: str) -> NextFile:
    """Return a file as held back, for a reason."""
    return NextFile(series, found.path, FileStatus.HELD, why)


def doubt_about(series: Series, found: Found, every_file: Sequence[TakenFile]) -> str:
    """Return why a changed file should not be taken unasked, whatever is in it, or ""."""
    last = series.last
    if found.state is None:
        return "It cannot be opened. Another program may be using it."
    if last.reading is None:
        return "An earlier version of Steward did not note how it was read. Take it by hand once more."
    undone = (each for each in every_file if each.is_undone and each.reading and each.source == last.source)
    if action := next(
        (each.action for each in undone if each.reading and each.reading.digest == found.state.digest), 0
    ):
        return f"It was taken before, and that was undone (action {action})."
    if found.is_older or found.state.digest in series.digests:
        return f"It is older than the file that was taken on {local_time(last.at)}."
    return ""


def nothing_new(series: Series, found: Sequence[Found]) -> list[NextFile]:
    """Return the files taken last time, each as unchanged or, if neither it nor a copy is there, as missing."""
    files, there = [], {each.state.digest: each.path for each in found if each.state}
    for part in series.parts:
        if path := there.get(part.reading.digest if part.reading else ""):
            says = f"It is the same as the file taken on {local_time(part.at)}."
            files.append(NextFile(series, path, FileStatus.UNCHANGED, says))
        else:
            gone = f"It is no longer in {part.path.parent}, and no newer file like it is."
            says = "Its name or folder named someone who has been erased." if ERASED in str(part.path) else gone
            files.append(NextFile(series, part.path, FileStatus.MISSING, says))
    # Files that were taken one after another, to catch up, need not all be there.
    is_a_whole = bool(series.last.reading and series.last.reading.snapshot)
    return files if is_a_whole else files[-1:]


def passed_over(paths: Sequence[Path], why: str) -> str:
    """Return a sentence on files that are not taken, or "" if there are none."""
    return f"Passed over, {why}: {joined([each.name for each in paths], 3)}." if paths else ""


def is_much_smaller(rows: int, before: int) -> bool:
    """Return whether a file has so many fewer rows than the last that it may be filtered or cut off."""
    return (before - rows >= 5 and rows < 0.5 * before) or (before - rows >= 20 and rows < 0.8 * before)
