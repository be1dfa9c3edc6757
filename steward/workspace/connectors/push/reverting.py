"""The rows that take a push's updates and links back. Opt-outs and merges are never among them."""

from collections.abc import Iterator, Sequence

from steward.model.outbox import Change, OutboxRow, RowState


def reverting(rows: Sequence[OutboxRow]) -> Iterator[OutboxRow]:
    """Yield a row for each change that was made, or may have been, the last first."""
    for row in reversed(rows):
        if row.change in (Change.UPDATE, Change.LINK) and row.state in (RowState.SENT, RowState.SENDING):
            left = {**row.before, **(row.after or {each.field: each.new for each in row.cells})}
            cells = [each._replace(old=each.new, new=row.before.get(each.field, each.old)) for each in row.cells]
            about = row.change, row.object_type, row.record, row.crm_id, row.label, row.members
            yield OutboxRow(*about, cells, left)
