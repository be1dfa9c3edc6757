"""Reading a file, and planning its import with the steward's options."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from steward.fields.consent import Meaning
from steward.fields.dates import DateOrder
from steward.files.reading.tables import read_table
from steward.files.table import Table
from steward.model.kinds import load_kind
from steward.model.sources import Source
from steward.support.progress import Progress, silent
from steward.workspace.planning.file_state import state_of
from steward.workspace.planning.plan import ImportPlan


def plan_import(
    path: str | PathLike[str] | Table,
    kind: str | None = None,
    known: Sequence[Source] = (),
    *,
    usual: str | None = None,
    beside: Collection[str] = (),
    source: str | None = None,
    id_column: str | None = None,
    mapping: Mapping[str, str] | None = None,
    meanings: Mapping[tuple[str, str], Meaning | str] | None = None,
    lift: str = "",
    renamed: Mapping[str, str] | None = None,
    without: Sequence[str] = (),
    snapshot: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    region: str | None = None,
    dates: DateOrder | None = None,
    may_retire_many: bool = False,
    progress: Progress = silent,
) -> ImportPlan:
    """Read a file, and return a plan for importing it. Raise `StewardError` if it or an option cannot be used.

    With no `kind`, the file's columns decide it. `known` is the workspace's sources and `usual` the kind for an
    unclear file, if the workspace exists yet. `beside` are the kinds of the files that come with this one. `source`
    defaults to the file's name. `renamed` gives the new header of each old one, and `without` the columns that the file
    no longer has. `encoding` and `sheet` say how to read it. `ImportPlan` describes the other options.
    """
    state = None if isinstance(path, Table) else state_of(Path(path))
    table = path if isinstance(path, Table) else read_table(Path(path), encoding, sheet, progress)
    plan = ImportPlan.propose(
        table, load_kind(kind) if kind else None, (source or table.path.stem).strip(), known, usual, beside
    )
    plan.reading = state and replace(state, encoding=encoding, sheet=table.sheet if len(table.sheets) > 1 else None)
    if id_column:
        plan.id_column = plan.header_named(id_column)
    for old, header in (renamed or {}).items():
        plan.rename(old, header)
    for old in without:
        plan.go_without(old)
    for header, target in (mapping or {}).items():
        plan.map_column(header, target)
    plan.snapshot, plan.region, plan.dates = snapshot, region, dates
    for (header, value), meaning in (meanings or {}).items():
        plan.give_meaning(header, value, meaning)
    plan.may_retire_many, plan.lift = may_retire_many, lift.strip()
    return plan
