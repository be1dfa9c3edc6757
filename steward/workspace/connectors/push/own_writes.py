"""What Steward's own pushes have done to a CRM, which the pulled records show only after the next pull."""

from collections import defaultdict
from collections.abc import Iterable
from sys import maxsize

from steward.fields.crm_ids import id_key
from steward.model.crm import Values
from steward.model.outbox import Cell, Change, OutboxRow, RowState
from steward.model.records import Record
from steward.store import Store
from steward.workspace.connectors.push.target import Target


def sent_to(store: Store, target: Target, rows: Iterable[OutboxRow]) -> list[OutboxRow]:
    """Return those of a source's rows that were meant for its organisation, and not for one that it has left."""
    pushes = {each.id for each in store.outbox.pushes() if each.organisation == target.organisation}
    return [each for each in rows if each.push in pushes]


class OwnWrites:
    """The changes that one source's CRM has had from this workspace. `note` keeps it up to date during a push."""

    def __init__(self, store: Store, target: Target) -> None:
        source, outbox = target.source.id, store.outbox
        pushes = [each for each in outbox.pushes() if each.organisation == target.organisation]
        self._reverts = {each.id for each in pushes if each.reverts}
        self.merged_away: dict[int, int] = {}
        """By each duplicate that was merged, its survivor."""
        self._last_pulled = outbox.last_pulled(source)
        self._changes: dict[int, list[tuple[int, Values]]] = defaultdict(list)
        self._touched: dict[int, int] = {}
        self._opted_out: dict[tuple[int, str], int] = {}
        self._written: dict[tuple[int, str], tuple[str, str]] = {}
        self._reverted: dict[tuple[int, str], str] = {}
        self._ids: dict[int, str] = {}
        self._earlier: dict[str, list[int]] = defaultdict(list)
        self._successors: dict[str, dict[str, str]] = defaultdict(dict)
        # A CRM counts a company's people, so linking or merging those touches the company too.
        since = (each for each in pushes if each.source_id != source and each.at >= target.feed.pulled_at)
        self._were_linked_to = not target.source.kind.is_of_people and any(each.count(RowState.SENT) for each in since)
        ours, others = {each.id for each in pushes}, {each.id for each in pushes if each.source_id != source}
        merges = [each for each in outbox.merges() if each.push in ours]
        now = store.facts.records({each.duplicate for each in merges})
        back = (each for each in merges if (found := now.get(each.duplicate)) and _is_in_use_since(found, each))
        self.restored = {each.duplicate: each.record for each in back}
        """By each duplicate that a later pull found in use again, as from a recycle bin, its former survivor."""
        for row in (each for each in merges if each.push in others and each.duplicate not in self.restored):
            self._follow(row)
        for row in (each for each in (*outbox.done(source), *outbox.in_doubt(source)) if each.push in ours):
            self.note(row)

    def note(self, row: OutboxRow) -> None:
        """Take in a row whose state has changed."""
        if not (row.state.is_done or row.state == RowState.SENDING):
            return
        self._touched[row.record] = row.sent_after
        if row.push in self._reverts:
            self._reverted.update({(row.record, each.field): each.old for each in row.cells})
        if not row.state.is_done:
            return
        if row.change == Change.OPT_OUT:
            self._opted_out[row.record, row.cells[0].name] = row.sent_after
            return
        self._changes[row.record].append((row.sent_after, row.changed))
        if row.change == Change.MERGE and row.duplicate in self.restored:
            return
        if row.change == Change.MERGE:
            self.merged_away[row.duplicate], self._ids[row.record] = row.record, row.id_after
            self._earlier[id_key(row.id_after)].append(row.record)
            self._follow(row)
            return
        for cell in row.cells:
            self._written[row.record, cell.field] = cell.new, row.after.get(cell.field, cell.new)
            if row.push not in self._reverts:
                self._reverted.pop((row.record, cell.field), None)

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

    def believed(self, record: int, known: Values, push: int | None = None) -> Values:
        """Return what a record holds if nobody else has changed it since the last pull, or since a push's preview."""
        since = min(self._last_pulled.get(record, 0), push or maxsize)
        for sent_after, changed in self._changes.get(record, ()):
            if sent_after >= since:
                known = {name: changed.get(name, value) for name, value in known.items()}
        return known

    def has_touched(self, record: int, push: int) -> bool:
        """Return whether Steward itself may have moved a record's time of change since a push's preview saw it."""
        return self._were_linked_to or self._touched.get(record, -1) >= min(self._last_pulled.get(record, 0), push)

    def has_opted_out(self, record: int, cell: Cell) -> bool:
        """Return whether a record was sent an opt-out that no pull has had the chance to show."""
        return self._opted_out.get((record, cell.name), -1) >= self._last_pulled.get(record, 0)

    def is_there(self, records: Iterable[int], cell: Cell) -> bool:
        """Return whether a field has its new value, or what the CRM made of that value when it was last sent."""
        return cell.old == cell.new or any(self._written.get((x, cell.field)) == (cell.new, cell.old) for x in records)

    def was_reverted(self, records: Iterable[int], cell: Cell) -> bool:
        """Return whether a revert took this very value out of any of some records."""
        return any(self._reverted.get((record, cell.field)) == cell.new for record in records)

    def _follow(self, merge: OutboxRow) -> None:
        gone = {id_key(merge.crm_id), id_key(merge.duplicate_id)} - {id_key(merge.id_after)}
        successors = self._successors[merge.object_type]
        gone |= {id_key(self.successor(merge.object_type, each)) for each in (merge.crm_id, merge.duplicate_id)}
        successors.update(dict.fromkeys(gone, merge.id_after))
        successors.pop(id_key(merge.id_after), None)


def _is_in_use_since(duplicate: Record, merge: OutboxRow) -> bool:
    return not duplicate.retired and duplicate.imported_in > merge.sent_after
