"""What new rules would do, found by applying them and then rolling back."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from steward.golden.survivors import Survivor
from steward.model.records import Record
from steward.rules import Rules
from steward.support.progress import Progress, part_of, reporting
from steward.workspace.core.core import Core, Outcome
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.entities.service import EntityService
from steward.workspace.matcher.report import MatchReport

_MOST_EXAMPLES = 20


class ValueChange(NamedTuple):
    """A golden value that would change, with the name of its entity and the label of its field."""

    name: str
    field: str
    before: str
    after: str


@dataclass(frozen=True)
class Moved:
    """How many entities would change in one way."""

    entities: int
    examples: list[tuple[str, str]]
    """For a few of them, the name and the records."""


@dataclass(frozen=True)
class RulesPreview:
    """What new rules would do to the entities, the queue and the golden values."""

    revision: int
    """The workspace's revision when the preview was made."""
    will_match: bool
    includes_new_records: bool
    """Whether records that await a match account for some of the changes."""
    entities: tuple[int, int]
    review_items: tuple[int, int]
    """Like `entities`, before and after."""
    merged: Moved
    separated: Moved
    in_doubt: Moved
    changed_values: dict[str, int]
    """By field label, how many golden values change, under the workspace's own rules rather than a policy."""
    value_examples: list[ValueChange]
    parted_from_opt_out: int
    """Entities that would be separated from the record that opted out, and so no longer count as opted out."""
    other_survivor: Moved
    """Entities that keep their records, but with another as their master or as a survivor in the merge plan."""
    other_account: Moved
    """People who would be linked to another account, or to none."""


def measure_changes(
    core: Core,
    entities: EntityService,
    apply: Callable[[Progress], MatchReport | Outcome],
    rules: Rules,
    progress: Progress,
) -> RulesPreview:
    """Call `apply`, which puts `rules` in force, and return what it changed. The caller rolls it back."""
    progress("Reading the golden records", 0)
    revision, saved, before = core.revision(), core.rules(), entities.load_all()
    items, has_new = core.store.derived.queue_length(), core.store.facts.any_await_match()
    accounts = entities.links.accounts()
    result = apply(part_of(progress, 0.1, 0.7))
    changes = result.changes if isinstance(result, MatchReport) else {}
    progress("Comparing the golden records", 0.7)
    after = entities.load_all()
    was_in = {record: each for each in before for record in each.entity.members}
    merged = [each for each in after if len({was_in[record].id for record in each.entity.members}) > 1]
    now_in = {record: each.id for each in after for record in each.entity.members}
    separated = [each for each in before if len({now_in[record] for record in each.entity.members}) > 1]
    parted = {each.id for each in separated}
    doubted = set(changes.get("in doubt", ()))
    chooses_alike = rules.model_copy(update={"matching": saved.matching}) == saved
    versions = [(was_in[each.entity.id], each) for each in after]
    compared = [(was, now) for was, now in versions if was.entity.members != now.entity.members or not chooses_alike]
    values = list(_value_changes(compared, part_of(progress, 0.75, 0.99)))
    return RulesPreview(
        revision=revision,
        will_match=isinstance(result, MatchReport),
        includes_new_records=has_new,
        entities=(len(before), len(after)),
        review_items=(items, core.store.derived.queue_length()),
        merged=_moved(merged),
        separated=_moved(separated),
        in_doubt=_moved([each for each in after if each.id in doubted]),
        changed_values=dict(Counter(each.field for each in values).most_common()),
        value_examples=values[:_MOST_EXAMPLES],
        parted_from_opt_out=sum(was.opted_out and not now.opted_out for was, now in versions if was.id in parted),
        other_survivor=_other_survivors(compared),
        other_account=_other_accounts(entities, accounts) if rules.links != saved.links else Moved(0, []),
    )


def _moved(entities: Sequence[GoldenEntity]) -> Moved:
    examples = [
        (each.label, ", ".join(f"{record.label} ({record.source})" for record in each.records[:6]))
        for each in entities[:_MOST_EXAMPLES]
    ]
    return Moved(len(entities), examples)


def _other_survivors(compared: Sequence[tuple[GoldenEntity, GoldenEntity]]) -> Moved:
    changes = []
    for was, now in compared:
        if len(now.records) > 1 and was.entity.members == now.entity.members:
            before = {each.system: each for each in was.survivors}
            # A new source column parts a source into systems, which had no survivors of their own.
            pairs = [(before.get(each.system), each) for each in now.survivors] + [(was.survivor, now.survivor)]
            changed = [(old.record, new) for old, new in pairs if old and old.record.id != new.record.id]
            changes += [(now, *each) for each in changed[:1]]
    examples = [(entity.label, _replacement(old, new)) for entity, old, new in changes[:_MOST_EXAMPLES]]
    return Moved(len(changes), examples)


def _other_accounts(entities: EntityService, before: Mapping[int, int]) -> Moved:
    after = entities.links.accounts()
    moved = sorted(person for person in {*before, *after} if before.get(person) != after.get(person))

    def name(key: int | None) -> str:
        return entities.of_kind(entities.kind_of(key)).get([key])[0].label if key else "no account"

    examples = [(name(each), f"{name(before.get(each))} → {name(after.get(each))}") for each in moved[:_MOST_EXAMPLES]]
    return Moved(len(moved), examples)


def _replacement(old: Record, new: Survivor) -> str:
    name = new.record.source_id if new.record.source == old.source else new.record.ref
    return f"{old.ref} → {name} ({new.why})"


def _value_changes(compared: Sequence[tuple[GoldenEntity, GoldenEntity]], progress: Progress) -> Iterator[ValueChange]:
    for before, after in reporting(compared, "Comparing the golden records", progress):
        for name, field in after.builder.fields.items():
            old, new = (each.golden[name].value if name in each.golden else "" for each in (before, after))
            if old != new:
                yield ValueChange(after.label, field.label, old, new)
