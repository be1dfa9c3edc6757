"""Learning, by reading, what became of a request whose answer never came."""

from collections.abc import Sequence
from dataclasses import replace

from steward.model.crm import CrmRecord, RecordState
from steward.model.outbox import Change, OutboxRow, RowState
from steward.workspace.connectors.push.live import Live, as_left
from steward.workspace.connectors.push.opt_outs import OptOuts


def settled(rows: Sequence[OutboxRow], live: Live, opt_outs: OptOuts) -> list[OutboxRow]:
    """Return rows that were on their way, each as sent or as waiting again. They have one type of object and change."""
    if rows[0].change == Change.MERGE:
        return [_merge(each, live) for each in rows]
    found = []
    for row, record in zip(rows, live.records(rows), strict=True):
        if row.change == Change.OPT_OUT:
            found.append(replace(row, state=RowState.SENT if opt_outs.is_held(row, record) else RowState.WAITING))
        elif record.state == RecordState.LIVE and _shows(row, record, live):
            found.append(replace(row, state=RowState.SENT, after=as_left(row, record)))
        else:
            found.append(replace(row, state=RowState.WAITING))
    return found


def _merge(row: OutboxRow, live: Live) -> OutboxRow:
    if merged := live.outcome(row, live.pair(row)):
        return replace(row, state=RowState.SENT, after=as_left(row, merged), id_after=merged.id)
    return replace(row, state=RowState.WAITING)


def _shows(row: OutboxRow, record: CrmRecord, live: Live) -> bool:
    """Return whether a record shows an update. A CRM takes all of one or none, so one field is proof."""
    cells = ((each, record.values.get(each.field, each.old)) for each in row.cells)
    return any(
        live.is_same(row, cell.field, now, cell.new) or (now != cell.old and now.casefold() == cell.new.casefold())
        for cell, now in cells
    )
