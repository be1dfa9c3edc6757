"""Entities side by side, with the golden record that they would make."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from steward.consent.verdict import Verdict, reasons_in
from steward.fields.values import real_values, value_key
from steward.golden.disputes import Dispute
from steward.golden.survivors import Survivor
from steward.golden.timeline import Position
from steward.golden.values import Golden, GoldenValue, candidates_of
from steward.model.decisions import Lock, clashing_locks
from steward.model.entities import Entity, Item
from steward.model.entries import NO_OPT_IN, OPT_OUTS, Entry
from steward.model.kinds import OTHERS, Field
from steward.model.records import Record
from steward.support.wording import joined
from steward.workspace.core.core import Core
from steward.workspace.core.shown_state import ShownState
from steward.workspace.entities.goldens import GoldenEntity, as_one, label_of
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks


@dataclass(frozen=True)
class FieldRow:
    """One field across the records shown, with its golden value."""

    field: Field
    cells: list[str]
    """One for each record."""
    keys: list[frozenset[str]]
    """Each cell's values, standardised. Two cells that share one only spell it differently; a placeholder has none."""
    golden: GoldenValue | None
    others: str = ""
    """The emails or phones that are kept beside the golden one."""

    @property
    def differs(self) -> bool:
        """Return whether the records disagree by more than spelling."""
        return len({keys for keys in self.keys if keys}) > 1


@dataclass(frozen=True)
class ClusterView:
    """Some entities side by side, and the golden record that they would make."""

    entities: list[GoldenEntity]
    records: list[Record]
    """Entity by entity, the largest first."""
    golden: Golden
    rows: list[FieldRow]
    label: str
    item: Item | None
    """The open question that these entities make up, if they do."""
    clashes: dict[str, list[Lock]]
    consequences: list[str]
    """What merging them would do to opt-outs."""
    side_effects: list[str]
    """What it would do to locks, and to holds that are no opt-out, such as being a customer."""
    earlier_versions: list[Record]
    timeline: list[Position]
    disputes: list[Dispute]
    """Locks that a newer source value contradicts."""
    survivor: Survivor
    """The main record of them all."""
    survivors: list[Survivor]
    """The record that each source would keep."""
    entries: list[Entry]
    """Those that cover these entities, or block an address or number of theirs."""
    verdicts: list[Verdict]
    """For each entity, whether it may be written to."""
    revision: int
    pinned: list[str]
    """The fields that the team keeps at the top."""

    @property
    def seen(self) -> ShownState:
        """Return what to pass as a decision's `seen`, so that it is refused if this view is out of date."""
        return ShownState((each.entity.members for each in self.entities), self.revision)


def cluster_view(
    core: Core, entities: EntityService, checks: ConsentChecks, shown: list[Entity], policy: str | None = None
) -> ClusterView:
    """Return the `shown` entities side by side, with golden values under a named policy or the workspace's rules."""
    loaded = entities.load(sorted(shown, key=lambda entity: (-len(entity.members), entity.id)))
    builder = loaded[0].builder if policy is None else entities.golden_builder(policy)
    fields, records = builder.fields, [record for each in loaded for record in each.records]
    merged = as_one(loaded, builder)
    golden = dict(merged.golden)
    asked = shown[0].item
    is_item = asked and {each.id for each in core.store.derived.entities_in([asked])} == {each.id for each in shown}
    clashes, check = clashing_locks(each.all_locks for each in loaded), checks.around(loaded)
    members = [record.id for record in records]
    overridden = check.overridden(members, {name: each.value for name, each in golden.items()})
    golden |= {name: GoldenValue(value, "on a list") for name, value in overridden.items() if name in fields}
    listed = [check.on_people(each.entity.members) for each in loaded]
    spreading = list(_spreading_entries(loaded, listed, fields))
    choices = [
        f"More than one record was chosen as the {name}. You will choose which to keep."
        if locks[0].is_choice
        else f"{fields[name].label} is locked to different values. You will choose which to keep."
        for name, locks in clashes.items()
    ]
    return ClusterView(
        entities=loaded,
        records=records,
        golden=golden,
        rows=[_row(field, records, golden) for field in fields.values()],
        label=label_of(golden, records[0]),
        item=core.store.derived.item(asked) if asked and is_item else None,
        clashes=clashes,
        consequences=[says for entry, says in spreading if entry.reason in OPT_OUTS],
        side_effects=[*(says for entry, says in spreading if entry.reason not in OPT_OUTS), *choices],
        earlier_versions=[version for record in records for version in record.earlier],
        timeline=merged.timeline,
        disputes=merged.disputes,
        survivor=merged.survivor,
        survivors=merged.survivors,
        entries=check.entries_on(members),
        verdicts=[check.verdict(each.entity.members, each.values) for each in loaded],
        revision=core.revision(),
        pinned=core.store.pinned_fields.get(),
    )


def standardised(field: Field, cell: str, record: Record) -> frozenset[str]:
    """Return a cell's values in the form that their spellings share. A blank or a placeholder has none."""
    return frozenset(value_key(field.type, value, record) for value in real_values(field.type, cell) if value)


def _row(field: Field, records: Sequence[Record], golden: Golden) -> FieldRow:
    cells = [record.values.get(field.name, "") for record in records]
    keys = [standardised(field, cell, record) for cell, record in zip(cells, records, strict=True)]
    others = golden.get(OTHERS.get(field.name, ""))
    return FieldRow(field, cells, keys, golden.get(field.name), others.value if others else "")


def _spreading_entries(
    entities: Sequence[GoldenEntity], listed: Sequence[list[Entry]], fields: Mapping[str, Field]
) -> Iterator[tuple[Entry, str]]:
    """Yield an entry and a sentence for each reason that covers only some entities. `listed` has each one's entries."""
    records = [record for each in entities for record in each.records]
    for reason in reasons_in(entry for entries in listed for entry in entries if not entry.tie):
        firsts = (next((entry for entry in entries if entry.reason == reason), None) for entries in listed)
        covering = list(zip(entities, firsts, strict=True))
        others = [record for each, entry in covering if not entry for record in each.records]
        if others and reason != NO_OPT_IN:
            entity, entry = next((each, entry) for each, entry in covering if entry)
            record = next((each for each in entity.records if each.id == entry.record), entity.records[0])
            name = "phone" if entry.is_about_calls else "email"
            details = [each.value for each in candidates_of(fields[name], others)] if name in fields else []
            covered = joined(list(dict.fromkeys(details)), most=2) or "the other records"
            yield entry, f"Record {records.index(record) + 1} {_described(entry)}. A merge extends that to {covered}."


def _described(entry: Entry) -> str:
    if entry.reason in ("unsubscribe", "complaint"):
        return "opted out"
    return f"is on the list “{entry.list}”" if entry.id or entry.is_permanent else f"is held back ({entry.cells[0]})"
