"""What a change's records held before its push."""

from collections.abc import Mapping, Sequence

from steward.model.crm import Values
from steward.model.crm_feeds import CHANGED_AT
from steward.model.outbox import Change, OutboxRow, RowState


def held_before(
    row: OutboxRow, on_its_records: Sequence[OutboxRow], labels: Mapping[str, str], opt_outs: Mapping[str, str]
) -> list[tuple[str, str, str]]:
    """Return (a field's label, what the row's record held, what its duplicate held), for the filled fields.

    `labels` are by the CRM's names for the fields, and `opt_outs` has its name for each consent's box.
    """
    sent = (each for each in on_its_records if each.push == row.push and each.state == RowState.SENT)
    earlier = sorted((each for each in sent if each.number < row.number), key=lambda each: -each.number)
    own = _rolled_back(row.before, [each for each in earlier if each.record == row.record], opt_outs)
    its = _rolled_back(row.duplicate_before, [each for each in earlier if each.record == row.duplicate], opt_outs)
    names = dict.fromkeys(each for each in (*own, *its) if each != CHANGED_AT)
    found = ((labels.get(name, name), own.get(name, ""), its.get(name, "")) for name in names)
    return [each for each in found if not {"", "false"}.issuperset(each[1:])]


def _rolled_back(values: Values, last_first: Sequence[OutboxRow], opt_outs: Mapping[str, str]) -> Values:
    """Return a record's values without what some rows had done to it."""
    found = dict(values)
    for row in last_first:
        if row.change == Change.OPT_OUT:
            were = {opt_outs.get(row.cells[0].name, ""): "false"}
        else:
            were = {name: row.before[name] for name in row.changed if name in row.before}
        found |= {name: value for name, value in were.items() if name in found}
    return found
