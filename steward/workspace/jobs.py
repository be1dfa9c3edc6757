"""Whole jobs, from files to a workspace and its exports."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_data_path

from steward.model.sources import Source
from steward.rules import Rules
from steward.rules.loading import loaded_over
from steward.store.database.connection import side_files
from steward.support.busy_files import discard
from steward.support.data_files import sample_path
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, part_of, silent
from steward.workspace.connectors.queries import plan_query
from steward.workspace.exports.options import ExportReport
from steward.workspace.facade import Workspace
from steward.workspace.imports.report import ImportReport
from steward.workspace.matcher.report import MatchReport
from steward.workspace.planning.plan import ImportPlan
from steward.workspace.planning.reading import plan_import
from steward.workspace.planning.together import kinds_together, main_of

SAMPLE_FILES = ("salesforce.csv", "marketo.csv", "event.csv")


@dataclass
class Run:
    """What `dedupe` did, and the path of its workspace."""

    workspace: str
    imports: list[ImportReport]
    match: MatchReport
    exports: list[ExportReport]


def workspaces_folder() -> Path:
    """Return where the window puts a new workspace unless it is told otherwise. The folder may not exist yet."""
    # Not Documents, which is often copied to a cloud, nor beside the files, which are often among downloads.
    return Path.home() / "Steward"


def make_folder(folder: Path) -> None:
    """Create a folder if it is absent. Raise `StewardError` if it cannot be."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StewardError(f"The folder {folder} could not be created: {error.strerror}.") from error


def plan_files(
    path: Path | None,
    files: Sequence[Path],
    kind: str | None = None,
    mapping: Mapping[str, str] | None = None,
    meanings: Mapping[tuple[str, str], str] | None = None,
    renamed: Mapping[str, str] | None = None,
    without: Sequence[str] = (),
    **options: Any,
) -> list[ImportPlan]:
    """Return plans for importing files into the workspace at `path`, which need not exist yet.

    It takes the options of `plan_import`. A column that one names need only be in one of the files. Raise
    `StewardError` as that does, if two files would be one source, or if one is a known source under a new name.
    """
    if not files:
        raise StewardError("Name a file to import.")
    usual, known = _main_kind_and_sources(path)
    named = [each.stem for each in {file.resolve() for file in files}]
    if not options.get("source") and len(set(named)) < len(named):
        twice = next(stem for stem in named if named.count(stem) > 1)
        raise StewardError(
            f"Two files would both be the source “{twice}”. Rename one, or import each under its own source name.",
            Setting("source"),
        )
    plans: list[ImportPlan] = []
    for file in files:
        # Files that make up one source are of one kind.
        given = plans[0].kind.name if plans and options.get("source") else kind
        plans.append(plan_import(file, given, known, usual=usual, beside=[each.kind.name for each in plans], **options))
    for position, settled in enumerate(kinds_together(plans, known, usual)):
        if settled != plans[position].kind.name:
            plans[position] = replace(plan_import(files[position], settled, known, **options), is_kind_given=False)
    if path and known and not options.get("source"):
        _refuse_known_sources(path, [plan for plan in plans if not plan.earlier])
    for old, header in (renamed or {}).items():
        for plan in _having(header, _having_had(old, plans)):
            plan.rename(old, header)
    for old in without:
        for plan in _having_had(old, plans):
            plan.go_without(old)
    for header, target in (mapping or {}).items():
        having = _having(header, plans)
        # People and companies can share a header, and the field may be of one of them only.
        for plan in [each for each in having if target in each.kind.targets()] or having:
            plan.map_column(header, target)
    for (header, value), meaning in (meanings or {}).items():
        for plan in _having(header, plans):
            plan.give_meaning(header, value, meaning)
    return plans


def main_kind(plans: Sequence[ImportPlan]) -> str:
    """Return the main kind of a workspace that starts with these files: people if there are any, or else the first."""
    return main_of([each.kind.name for each in plans])


def _having(header: str, plans: list[ImportPlan]) -> list[ImportPlan]:
    """Return the plans whose file has a column. If none has, return them all, so that the first refuses it."""
    return [plan for plan in plans if header.casefold() in map(str.casefold, plan.table.headers)] or plans


def _having_had(header: str, plans: list[ImportPlan]) -> list[ImportPlan]:
    """Return the plans whose source had a column, or else all of them, as `_having` does."""
    return [plan for plan in plans if plan.earlier and plan.earlier.column_named(header)] or plans


def _refuse_known_sources(path: Path, plans: Sequence[ImportPlan]) -> None:
    """Note which known source each file resembles. Raise if that is sure, since every record would be copied."""
    with Workspace.open(path) as workspace:
        for plan in plans:
            like = plan.resembles = workspace.imports.likeliest_source(plan.table, plan.id_column)
            if like and like.is_sure:
                raise StewardError(
                    f"{plan.table.path.name} seems to be a newer file of a known source: {like.evidence}. Import it "
                    f"as that source, or as a new one.",
                    Setting("source", like.source),
                    Setting("source", plan.source),
                )


@contextmanager
def importing(
    path: Path, plans: Sequence[ImportPlan], progress: Progress = silent, next_rules: Rules | None = None
) -> Iterator[tuple[Workspace, list[ImportReport]]]:
    """Import into a workspace, created if absent, and yield it with the reports. If the block fails, roll back."""
    with opened_for_writing(path, main_kind(plans)) as workspace:
        yield workspace, workspace.imports.apply(plans, progress, next_rules)


def connect(
    path: Path,
    url: str,
    sql: str,
    source: str,
    kind: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> ImportReport:
    """Import a query into a workspace, created if absent, remember the query, and return the report.

    It takes the options of `plan_query`. Raise `StewardError` if the query or the import fails.
    """
    usual, known = _main_kind_and_sources(path)
    plan = plan_query(url, sql, source, kind, known, usual=usual, progress=part_of(progress, 0, 0.3), **options)
    with opened_for_writing(path, plan.rows.kind.name) as workspace:
        return workspace.connectors.connect(plan, part_of(progress, 0.3, 1))


@contextmanager
def opened_or_created(path: Path, kind: str, keep: bool = True) -> Iterator[Workspace]:
    """Yield a workspace. If it had to be created, delete it if the block fails or it is not to be kept."""
    is_new, is_kept = not path.exists(), False
    workspace = Workspace.create(path, kind) if is_new else Workspace.open(path)
    try:
        with workspace:
            yield workspace
        is_kept = keep
    finally:
        for each in (path, *side_files(path)) if is_new and not is_kept else ():
            discard(each)


@contextmanager
def opened_or_empty(path: Path | None) -> Iterator[Workspace]:
    """Yield a workspace or, with None, an empty one to plan against, which is thrown away."""
    with (
        TemporaryDirectory() as folder,
        Workspace.open(path) if path else Workspace.create(Path(folder, "empty.steward")) as workspace,
    ):
        yield workspace


def _main_kind_and_sources(path: Path | None) -> tuple[str | None, list[Source]]:
    if not (path and path.exists()):
        return None, []
    with Workspace.open(path) as workspace:
        return workspace.kind.name, workspace.imports.sources()


@contextmanager
def opened_for_writing(path: Path, kind: str) -> Iterator[Workspace]:
    """Yield a workspace inside one transaction. If it had to be created and the block fails, delete it."""
    is_new = not path.exists()
    with opened_or_created(path, kind) as workspace, workspace.filling() if is_new else workspace.together():
        yield workspace


def dedupe(
    files: Sequence[Path], folder: Path, rules_file: Path | None = None, progress: Progress = silent, **options: Any
) -> Run:
    """Import and match files, and write workspace.steward, golden.csv and crosswalk.csv in `folder`.

    The golden records of any kind but the main one get a file of their own, such as golden-companies.csv.
    It takes the options of `plan_files`, and returns the reports. Raise `StewardError` if any step is refused.
    """
    path = folder / "workspace.steward"
    rules = Rules.load(rules_file) if rules_file else None
    plans = plan_files(path, files, progress=part_of(progress, 0, 0.05), **options)
    make_folder(folder)
    with importing(path, plans, part_of(progress, 0.05, 0.4), rules) as (workspace, imports):
        plans.clear()  # frees the files' rows
        others = {f"golden-{each.plural}": workspace.of_kind(each.name) for each in workspace.imports.kinds()[1:]}
        for what in ("golden", "crosswalk", *others):
            workspace.exports.check_destination(folder / f"{what}.csv")
        if rules and (rules := loaded_over(workspace.rules(), rules)) != workspace.rules():
            workspace.ruleset.save(rules)
        with workspace.entities.table.storing_as_read():
            matched = workspace.match(progress=part_of(progress, 0.4, 0.65))
            golden = workspace.export(
                "golden", folder / "golden.csv", pending="apart", progress=part_of(progress, 0.65, 0.95)
            )
        exports = [
            golden,
            workspace.export("crosswalk", folder / "crosswalk.csv", progress=part_of(progress, 0.95, 0.98)),
        ]
        for name, other in others.items():
            step = part_of(progress, 0.98, 0.99)
            exports.append(other.export("golden", folder / f"{name}.csv", pending="apart", progress=step))
    progress("Done", 1)
    return Run(str(path), imports, matched, exports)


def demo(folder: Path | None = None, progress: Progress = silent) -> Run:
    """Run `dedupe` on the sample contacts and accounts, and return its reports. Earlier decisions in `folder` stay."""
    folder = folder or user_data_path("Steward", appauthor=False) / "Sample contacts"
    return dedupe([sample_path(name) for name in (*SAMPLE_FILES, "accounts.csv")], folder, progress=progress)
