"""Working out what a source's columns and settings become when a file is imported."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from steward.consent.summary import ColumnValues
from steward.files.columns.remarks import may_have_remarks
from steward.model.kinds import REFERENCES
from steward.model.sources import Source, SourceColumn
from steward.model.taken_files import Reading
from steward.workspace.planning.checks import check_ids, date_order
from steward.workspace.planning.file_state import Hash, hashed_columns, hashed_unknown
from steward.workspace.planning.new_guesses import CONSENT_TARGETS
from steward.workspace.planning.plan import ImportPlan

_PLAIN_TYPES = ("note", "text", "date")
"""Not ids or consent, which may mean something else in each system."""


def reading_of(plan: ImportPlan, consent: Sequence[ColumnValues], hashed: Hash) -> Reading | None:
    """Return what to remember of the plan's file for taking the next one, or None if its rows came from no file."""
    return plan.reading and replace(
        plan.reading,
        rows=len(plan.table.rows),
        columns=hashed_columns(plan.table.headers, hashed),
        snapshot=plan.snapshot,
        dates=plan.dates,
        unknown=list(hashed_unknown(consent, hashed)),
    )


def source_after(plan: ImportPlan, earlier: Source | None, sources: Sequence[Source] = ()) -> Source:
    """Return the source as this file leaves it. A renamed column keeps its place, so stored cells need not move.

    A new column of its own joins one of the other `sources` whose header differs only in its capitals.
    """
    check_ids(plan, earlier)
    headers_now = {column.header: header for header, column in plan.continued_columns(earlier).items()}
    columns, remarked = [], plan.with_remarks
    for column in earlier.columns if earlier else ():
        header = headers_now.get(column.header)
        now = header or column.header
        names = dict.fromkeys((*column.former, column.header) if column.former or now != column.header else ())
        former = [name for name in names if name == now or name not in plan.mapping]
        if header is None:
            columns.append(column._replace(former=former, optional=True))
        else:
            was_seen = column.guessed in CONSENT_TARGETS or column.guessed in REFERENCES
            guessed = column.guessed if was_seen else plan.guessed.get(header, "")
            had_remarks = column.has_remarks and may_have_remarks(plan.kind, plan.mapping[header])
            has_remarks = had_remarks or header in remarked
            column = column._replace(header=header, target=plan.mapping[header], guessed=guessed, former=former)
            columns.append(column._replace(has_remarks=has_remarks))
    known = set(headers_now.values())
    new = [plan.new_column(header) for header in plan.table.headers if header not in known]
    columns += _joined(new, columns, [each for each in sources if each.kind == plan.kind])
    return Source(
        plan.source.strip(), plan.kind, columns, plan.id_column, plan.region, date_order(plan, "date_of_birth")
    )


def _joined(new: Sequence[SourceColumn], kept: Sequence[SourceColumn], sources: Sequence[Source]) -> list[SourceColumn]:
    """Return the `new` columns, with "Contact owner" going on as "Contact Owner" where a source has that already."""
    uses = Counter(name.casefold() for each in (*kept, *new) for name in (*each.former, each.header))
    fields = [name for source in sources for name, each in source.own_types().items() if each in _PLAIN_TYPES]
    first = {name.casefold(): name for name in reversed(fields) if uses[name.casefold()] == 1}
    return [
        column._replace(former=[name, column.header])
        if column.target in _PLAIN_TYPES
        and column.header not in fields
        and (name := first.get(column.header.casefold()))
        else column
        for column in new
    ]
