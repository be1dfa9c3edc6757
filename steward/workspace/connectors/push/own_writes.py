"""What Steward's own pushes have done to a CRM, which the pulled records show only after the next pull."""

from collections import defaultdict
from collections.abc import Iterable

from steward.fields.crm_ids import id_key
from steward.model.crm import Values
from steward.model.outbox import Cell, Change, OutboxRow, RowState
from steward.store import Store
from steward.workspace.connectors.push.target import Target


class OwnWrites:
    """The changes that one source's CRM has had from this workspace. `note` keeps it up to date during a push."""

    def __init__(self, store: Store, target: Target) -> None:
        source, outbox = target.source.id, store.outbox
        pushes = [each for each in outbox.pushes() if each.organisation == target.organisation]
        self._reverts = {each.id for each in pushes if each.reverts}
        self._pulled_since = outbox.pulled_since(source)
        self.merged_away: dict[int, int] = {}
        """By each duplicate that was merged, its survivor."""
        self._latest: dict[int, OutboxRow] = {}
        self._written: dict[tuple[int, str], tuple[str, str]] = {}
        self._reverted: dict[tuple[int, str], str] = {}
        self._opted_out: set[tuple[int, str]] = set()
        self._ids: dict[int, str] = {}
        self._earlier: dict[str, list[int]] = defaultdict(list)
        self._successors: dict[str, dict[str, str]] = defaultdict(dict)
        ours = {each.id for each in pushes}
        for row in (each for each in outbox.merges() if each.push in ours):
            self._follow(row)
        for row in (each for each in (*outbox.done(source), *outbox.in_doubt(source)) if each.push in ours):
            self.note(row)

    def note(self, row: OutboxRow) -> None:
        """Take in a row whose state has changed."""
        if row.push in self._reverts and (row.state.is_done or row.state == RowState.SENDING):
            self._reverted.update({(row.record, each.field): each.old for each in row.cells})
        if not row.state.is_done:
            return
        if row.change == Change.OPT_OUT:
            self._opted_out.add((row.record, row.cells[0].name))
            return
        self._latest[row.record] = row
        for cell in () if row.change == Change.MERGE else row.cells:
            self._written[row.record, cell.field] = cell.new, row.after.get(cell.field, cell.new)
            if row.push not in self._reverts:
                self._reverted.pop((row.record, cell.field), None)
        if row.change == Change.MERGE:
            self.merged_away[row.duplicate] = row.record
            self._ids[row.record] = row.id_after
            self._earlier[id_key(row.id_after)].append(row.record)
            self._follow(row)

    def id_of(self, record: int, pulled_as: str) -> str:
        """Return a record's id now. A merge can give its survivor a new one."""
        return self._ids.get(record, pulled_as)

    def became(self, crm_id: str) -> list[int]:
        """Return the survivors that were given this id by a merge."""
        return self._earlier.get(id_key(crm_id), [])

    def successor(self, object_type: str, crm_id: str) -> str:
        """Return the id that Steward's merges have led an id to, or else that id."""
        successors, seen = self._successors[object_type], set[str]()
        while (key := id_key(crm_id)) in successors and key not in seen:
            seen.add(key)
            crm_id = successors[key]
        return crm_id

    def believed(self, record: int, pulled: Values) -> Values:
        """Return what a record should hold now: what was pulled, unless a push has written to it since."""
        row = None if record in self._pulled_since else self._latest.get(record)
        return {name: row.after.get(name, value) for name, value in pulled.items()} if row else pulled

    def expected(self, record: int, previewed: Values, push: int) -> Values:
        """Return what a record holds if nobody else has changed it since a push was previewed."""
        row = self._latest.get(record)
        return row.after if row and row.sent_after >= push else previewed

    def has_opted_out(self, record: int, cell: Cell) -> bool:
        """Return whether a record was sent an opt-out that no pull has had the chance to show."""
        return (record, cell.name) in self._opted_out and record not in self._pulled_since

    def is_there(self, record: int, cell: Cell) -> bool:
        """Return whether a field has its new value, or what the CRM made of that value when it was last sent."""
        return cell.old == cell.new or self._written.get((record, cell.field)) == (cell.new, cell.old)

    def was_reverted(self, records: Iterable[int], cell: Cell) -> bool:
        """Return whether a revert took this very value out of any of some records."""
        return any(self._reverted.get((record, cell.field)) == cell.new for record in records)

    def _follow(self, merge: OutboxRow) -> None:
        gone = {id_key(merge.crm_id), id_key(merge.duplicate_id)} - {id_key(merge.id_after)}
        successors = self._successors[merge.object_type]
        gone |= {id_key(self.successor(merge.object_type, each)) for each in (merge.crm_id, merge.duplicate_id)}
        successors.update(dict.fromkeys(gone, merge.id_after))
        successors.pop(id_key(merge.id_after), None)
