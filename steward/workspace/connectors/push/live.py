"""Reading a CRM's records just before and after a write, and telling Steward's own changes from other people's."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from steward.fields.crm_ids import id_key
from steward.model.crm import CrmRecord, RecordState, Values
from steward.model.crm_feeds import CHANGED_AT
from steward.model.outbox import Change, OutboxRow
from steward.remote.crm.client import CrmClient
from steward.support.wording import joined
from steward.workspace.connectors.push.own_writes import OwnWrites
from steward.workspace.connectors.push.target import Target

_GONE = {
    RecordState.MERGED: "{what} has been merged into another in {crm} since the last pull.",
    RecordState.CONVERTED: "{what} is a lead that has been converted, so it can no longer be changed.",
    RecordState.DELETED: "{what} has been deleted in {crm}, or you can no longer see it.",
}


class Live:
    """What one source's CRM holds now."""

    def __init__(self, client: CrmClient, target: Target, own: OwnWrites) -> None:
        self._client, self._target, self._own = client, target, own
        self._every_field: dict[str, list[str]] = {}

    def records(self, rows: Sequence[OutboxRow]) -> list[CrmRecord]:
        """Return the record of each of some rows, which have one type of object and of change."""
        object_type, ids = rows[0].object_type, [self._own.id_of(each.record, each.crm_id) for each in rows]
        found = self.read(object_type, set(ids))
        if rows[0].change == Change.LINK:
            # A CRM's copy of a link among the fields can lag behind the link itself.
            alive = [key for key, each in found.items() if each.state == RecordState.LIVE]
            for key, target in self._client.links_of(object_type, alive).items():
                found[key] = replace(found[key], values={**found[key].values, rows[0].cells[0].field: target})
        return [found[each] for each in ids]

    def read(self, object_type: str, ids: set[str]) -> dict[str, CrmRecord]:
        """Return records with their pulled fields."""
        return self._client.read(object_type, ids, self._target.objects[object_type].to_read)

    def pair(self, merge: OutboxRow, whole: bool = False) -> tuple[CrmRecord, CrmRecord]:
        """Return a merge's survivor and duplicate. `whole` reads every field, pulled or not."""
        name = merge.object_type
        ids = self._own.id_of(merge.record, merge.crm_id), self._own.id_of(merge.duplicate, merge.duplicate_id)
        if whole and name not in self._every_field:
            self._every_field[name] = [each.name for each in self._client.describe(name)]
        found = self._client.read(name, ids, self._every_field[name]) if whole else self.read(name, set(ids))
        return found[ids[0]], found[ids[1]]

    def outcome(self, merge: OutboxRow, pair: tuple[CrmRecord, CrmRecord]) -> CrmRecord | None:
        """Return the one record that a merge's two have become, or None if they have not."""
        ends = [each.successor if each.state == RecordState.MERGED else each.id for each in pair]
        if not ends[0] or id_key(ends[0]) != id_key(ends[1]):
            return None
        alive = next((each for each in pair if each.state == RecordState.LIVE), None)
        return alive or self.read(merge.object_type, {ends[0]})[ends[0]]

    def why_gone(self, record: CrmRecord, what: str = "The record") -> str:
        """Return why a record can no longer be changed, or "" if it can."""
        return _GONE.get(record.state, "").format(what=what, crm=self._target.crm)

    def why_changed(self, row: OutboxRow, record: CrmRecord, is_duplicate: bool = False) -> str:
        """Return how a row's record, or its duplicate, is not as Steward knew or left it, or "" if it is."""
        what = "The duplicate" if is_duplicate else "The record"
        number, previewed = (row.duplicate, row.duplicate_before) if is_duplicate else (row.record, row.before)
        expected, fields = self._own.believed(number, previewed, row.push), self._target.objects[row.object_type]
        differing = [
            name
            for name in fields.watched
            if name in expected
            and name in record.values
            and not fields.agree(name, expected[name], record.values[name])
        ]
        changed = [fields.watched[x] for x in differing if not self.is_same(row, x, expected[x], record.values[x])]
        # The time of its last change tells of fields that are not pulled, but only until Steward itself moves it.
        if (
            not differing
            and not self._own.has_touched(number, row.push)
            and expected.get(CHANGED_AT, "") not in ("", record.changed_at)
        ):
            changed = [
                label
                for name, label in fields.about_consent.items()
                if name in expected and not fields.agree(name, expected[name], record.values.get(name, expected[name]))
            ] or ["a field that is not pulled"]
        why = f"{what} was changed in {self._target.crm} since the last pull: {joined(changed, 4)}."
        return self.why_gone(record, what) or why * bool(changed)

    def is_same(self, row: OutboxRow, field: str, one: str, other: str) -> bool:
        """Return whether two values of a field are the same, or are ids that Steward's merges have made so."""
        fields = self._target.objects[row.object_type]
        if fields.agree(field, one, other):
            return True
        named = self._target.company_type if field == fields.link else row.object_type
        ends = [self._own.successor(named, each) for each in (one, other)]
        return ends != [one, other] and id_key(ends[0]) == id_key(ends[1])


def as_left(row: OutboxRow, record: CrmRecord) -> Values:
    """Return what a row's change left in a record that is read only later, without what anyone else has done since."""
    written = {} if row.change == Change.MERGE else {each.field: each.new for each in row.cells}
    left = {**row.before, **written}
    # A merge fills blanks from the duplicate, and a CRM keeps lists of former ids and addresses.
    known = _parts(
        [*row.before.values(), *written.values(), *row.duplicate_before.values(), row.crm_id, row.duplicate_id]
    )
    return {name: now if now and _parts([now]) <= known else left.get(name, now) for name, now in record.values.items()}


def _parts(values: Iterable[str]) -> set[str]:
    return {part.strip().casefold() for each in values for part in each.split(";")}
