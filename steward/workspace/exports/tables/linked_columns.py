"""Adding to an export, on request, the columns of each person's account or of each company's family."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from steward.model.kinds import OTHERS
from steward.model.records import anchor_of
from steward.rules.filters import ACCOUNT_ENTITY, account_column, is_linked
from steward.support.errors import StewardError
from steward.workspace.exports.table import ExportTable, Request

_UNCHECKED = {account_column(name) for name in (*OTHERS, *OTHERS.values())}
"""A row's consent check is of the person, so it says nothing of their account's addresses and numbers."""


def with_linked_columns(request: Request, table: ExportTable) -> ExportTable:
    """Return a table whose rows start with an entity's id, with the linked columns that the options name.

    Raise `StewardError` if they are asked of a snapshot.
    """
    reader, options = request.table.rows, request.options
    offered = [name for name in reader.fields() if is_linked(name) and name not in (*_UNCHECKED, *table.headers)]
    wanted = [name for name in offered if name in (options.columns or ())]
    if options.snapshot and wanted:
        raise StewardError(f"A frozen copy has no links, so it has no column “{wanted[0]}”.")
    if not wanted:
        return replace(table, on_request=[] if options.snapshot else offered)
    of_people = ACCOUNT_ENTITY in offered
    linked = reader.with_only([*wanted, *[ACCOUNT_ENTITY] * of_people])
    columns = [linked.column(name) for name in wanted]

    def rows() -> Iterator[Sequence[str]]:
        accounts = set[str]()
        for row in table.rows:
            at = int(np.searchsorted(linked.ids, anchor_of(row[0]) or 0))
            if of_people:
                accounts.add(linked.column(ACCOUNT_ENTITY).cell(at))
            yield [*row, *(each.cell(at) for each in columns)]
        request.records_written.update(filter(None, map(anchor_of, accounts)))

    return replace(table, headers=[*table.headers, *wanted], rows=rows(), on_request=offered)
