"""Choosing and checking the next files of a source."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from steward.model.taken_files import Reading, TakenFile
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress
from steward.support.wording import counted, joined
from steward.workspace.connectors.next_files import (
    FileStatus,
    NextFile,
    doubt_about,
    held,
    is_much_smaller,
    nothing_new,
    passed_over,
)
from steward.workspace.core.core import Core
from steward.workspace.imports.service import ImportService
from steward.workspace.planning.checks import check_plan
from steward.workspace.planning.column_changes import same_columns
from steward.workspace.planning.file_state import hashed_columns, hashed_unknown
from steward.workspace.planning.plan import ImportPlan
from steward.workspace.planning.series import Found, Series, look_for

_NEARLY_ALL = 0.9


class NextOfSource:
    """Finds what is new in one series of a source's files."""

    def __init__(self, core: Core, imports: ImportService, series: Series, every_file: Sequence[TakenFile]) -> None:
        self._store, self._imports, self._series, self._every_file = core.store, imports, series, every_file
        self._source = core.source(series.last.source)
        self._records = core.store.facts.counts_by_source().get(self._source.id, 0)
        self._how = series.last.reading or Reading("", 0)
        self._own = {each.path: each for each in series.parts}
        self._rows_before = min(each.reading.rows if each.reading else 0 for each in series.parts)

    def files(self, others_digests: set[str], progress: Progress) -> list[NextFile]:
        """Return the files to take, oldest first, or what stands in their way, or else the unchanged ones."""
        series, found = self._series, look_for(self._series, self._series.last)
        fresh = [each for each in found if self._is_fresh(each, others_digests)]
        if any(not each.is_older for each in fresh):
            fresh = [each for each in fresh if not each.is_older or each.path in self._own]
        chosen, unlike = list[NextFile](), list[Path]()
        while fresh and not self._are_enough(chosen):
            newest = fresh.pop()
            if file := self._judged(newest, progress):
                chosen.insert(0, file)
            else:
                unlike.append(newest.path)
        files = self._completed(chosen, found, progress) if chosen else nothing_new(series, found)
        files[-1] = files[-1].with_remark(passed_over([each.path for each in fresh], "as older"))
        files[-1] = files[-1].with_remark(passed_over(unlike, "as some other list"))
        return files

    def unchanged_part(self, path: Path, progress: Progress) -> NextFile:
        """Return an unchanged file as ready, since it is part of a snapshot of which another part has changed."""
        says = "It has not changed, and is read again because it is part of the whole source."
        file = NextFile(self._series, path, FileStatus.READY, says)
        try:
            return replace(file, plan=self._planned(path, progress))
        except CancelledError:
            raise
        except StewardError as error:
            return file.held(str(error))

    def _planned(self, path: Path, progress: Progress) -> ImportPlan:
        """Return the plan for importing a file as the last one was. Raise `StewardError` if it cannot be read."""
        how = self._how
        options = {"encoding": how.encoding, "sheet": how.sheet, "snapshot": how.snapshot, "dates": how.dates}
        return self._imports.plan(path, source=self._source.name, progress=progress, **options)

    def _is_fresh(self, found: Found, others_digests: set[str]) -> bool:
        digest = found.state.digest if found.state else ""
        if own := self._own.get(found.path):
            return not own.reading or digest != own.reading.digest
        return digest not in self._series.digests and digest not in others_digests

    def _are_enough(self, chosen: Sequence[NextFile]) -> bool:
        """Return whether older files can add nothing. They can where each file has only its own week's changes."""
        if self._how.snapshot:
            return len(chosen) >= len(self._own)
        return any(not each.plan or len(each.plan.table.rows) >= _NEARLY_ALL * self._records for each in chosen)

    def _completed(self, chosen: list[NextFile], found: Sequence[Found], progress: Progress) -> list[NextFile]:
        """Return the chosen files, with the unchanged parts of a snapshot, which would otherwise be retired."""
        lacking = len(self._own) - len(chosen)
        if not self._how.snapshot or not lacking:
            return chosen
        changed = {each.path for each in chosen}
        rest = [each for each in found if each.path in self._own and each.path not in changed]
        if len(rest) != lacking:
            why = f"The source came as {len(self._own)} files last time, and not all of the new ones are there."
            return [each.held(why) if each.plan else each for each in chosen]
        return [*chosen, *(self.unchanged_part(each.path, progress) for each in rest)]

    def _judged(self, found: Found, progress: Progress) -> NextFile | None:
        """Return a changed file as ready or held back, or None if only its name is like those of the series."""
        series, is_own = self._series, found.path in self._own
        try:
            plan = self._planned(found.path, progress)
        except CancelledError:
            raise
        except StewardError as error:
            return held(series, found, str(error))
        table, like = plan.table, self._imports.likeliest_source(plan.table, plan.id_column)
        is_known = like is not None and like.source == self._source.name
        is_anothers = like is not None and like.is_sure and not is_known
        shared = len(same_columns(self._source, table.headers))
        if not (is_own or is_known) and (is_anothers or 2 * shared < len(table.headers)):
            return None
        why = (
            doubt_about(series, found, self._every_file)
            or (f"It seems to be another source's: {like.evidence}." if like and is_anothers else "")
            or self._doubt_about_columns(plan)
            or self._doubt_about_rows(plan, is_known)
        )
        if why:
            return held(series, found, why)
        says = f"{counted(len(table.rows), 'row')} ({self._rows_before:,} last time)."
        says += " Records that it lacks will be retired." * plan.snapshot
        return NextFile(series, found.path, FileStatus.READY, says, plan.reading.digest if plan.reading else "", plan)

    def _doubt_about_columns(self, plan: ImportPlan) -> str:
        same, hashed = same_columns(self._source, plan.table.headers), self._store.hashes.of
        columns = set(hashed_columns(plan.table.headers, hashed))
        lacking = [each.header for each in self._source.columns if hashed(each.header.casefold()) not in columns]
        gone = [f"“{each}”" for each in lacking if hashed(each.casefold()) in self._how.columns]
        new = [f"“{header}”" for header in plan.table.headers if header not in same]
        if new or gone:
            changes = [f"{what}: {joined(headers, 4)}." for what, headers in (("New", new), ("Gone", gone)) if headers]
            return " ".join(["Its columns have changed.", *changes])
        if anew := [f"“{header}”" for header, column in same.items() if plan.mapping[header] != column.target]:
            return f"{joined(anew)} would be read in another way than before."
        unknown = hashed_unknown(plan.consent_columns(self._store.answers.in_force()), hashed)
        earlier = {key for each in self._series.files if each.reading for key in each.reading.unknown}
        if values := [f"“{value[:40]}”" for key, value in unknown.items() if key not in earlier]:
            return f"It has consent values that Steward does not understand: {joined(values, 4)}."
        # Another file of the source may have columns that this series never had.
        for missing in plan.missing_columns():
            plan.go_without(missing.header)
        try:
            check_plan(plan)
        except StewardError as error:
            return str(error)
        return ""

    def _doubt_about_rows(self, plan: ImportPlan, is_known: bool) -> str:
        rows, before, last = len(plan.table.rows), self._rows_before, self._series.last
        was_much_of_it = plan.snapshot or 2 * before >= self._records
        if was_much_of_it and is_much_smaller(rows, before):
            return f"It has {counted(rows, 'row')}, and the last had {before:,}. It may be filtered or cut off."
        brings_newcomers = len(self._series.files) > 1 and 2 * last.known_rows < before
        if rows and not (is_known or brings_newcomers):
            return f"Few of its rows are in “{self._source.name}”, so it may be some other list."
        return ""
