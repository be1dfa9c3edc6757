"""A cluster in a steward's words."""

from collections import defaultdict
from dataclasses import replace

from steward.gui.comparison.cells import group_name, groups_of
from steward.gui.shared.entry_wording import described
from steward.gui.widgets.text import moment, one_line, shortened
from steward.model.entities import Item, Status
from steward.model.kinds import Kind
from steward.model.pairs import SCORED_ELSEWHERE
from steward.rules import Rules
from steward.support.wording import counted, joined, percent
from steward.workspace import Workspace
from steward.workspace.browse import ClusterView
from steward.workspace.entities import GoldenEntity
from steward.workspace.exchange import CHANGED_SINCE, DISAGREE
from steward.workspace.review import REPLACED

STATUSES = {
    Status.REVIEW: "in review",
    Status.AUTO: "merged automatically",
    Status.APPROVED: "approved",
    Status.AWAITING: "awaiting a second approval",
    Status.SINGLE: "no duplicate found",
    Status.UNMATCHED: "not matched yet",
}


def status_of(entity: GoldenEntity, status: Status) -> str:
    return "changed since approval" if entity.changed_since_approval else STATUSES[status]


def numbered(numbers: list[int]) -> str:
    """Return words such as "records 1 and 2"."""
    if len(numbers) > 3 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"records {numbers[0]} to {numbers[-1]}"
    return f"{'record' if len(numbers) == 1 else 'records'} {joined([str(each) for each in numbers])}"


def measured_probability(item: Item | None, rules: Rules) -> float | None:
    """Return an item's probability, or None if a team's own step raised it and so no model measured it."""
    if item and item.reason == SCORED_ELSEWHERE:
        return item.probability
    own_steps = [step.name for step in rules.matching.steps if step is not rules.matching.learned]
    if item is None or rules.matching.learned is None or item.reason in (*own_steps, REPLACED, DISAGREE, CHANGED_SINCE):
        return None
    return item.probability


def likelihood(item: Item, rules: Rules) -> str:
    """Return an item's probability as a percentage, or "" if none was measured."""
    probability = measured_probability(item, rules)
    return "" if probability is None else percent(probability)


def headline(view: ClusterView, kind: Kind, rules: Rules) -> str:
    if view.item and (len(view.entities) > 1 or view.item.reason not in (DISAGREE, CHANGED_SINCE)):
        figure = likelihood(view.item, rules)
        return f"{f'{figure} likely' if figure else 'may be'} the same {kind.name}"
    if len(view.entities) > 1:
        return f"{len(view.entities)} {kind.plural} side by side"
    return f"{view.entities[0].id} · {status_of(view.entities[0], view.status_of(view.entities[0]))}"


def situation(view: ClusterView, kind: Kind) -> str:
    """Return sentences on which records are already merged, or "" if none are."""
    if len(view.entities) == 1:
        sources = counted(len({record.source for record in view.records}), "source")
        return f"One {kind.name}, made of {counted(len(view.records), 'record')} from {sources}."
    sentences, groups = [], groups_of(view)
    for number, entity in enumerate(view.entities):
        if len(entity.records) > 1:
            members = numbered([position for position, group in enumerate(groups, 1) if group == number])
            how = "approved as one" if view.status_of(entity) == Status.APPROVED else "already merged"
            sentences.append(f"{members.capitalize()} are {how}.")
    if len(sentences) > 2:
        return f"{len(view.records)} records in {len(view.entities)} groups, each of them already merged."
    return " ".join(sentences)


def effect_of_accepting(view: ClusterView, kind: Kind) -> str:
    oldest = min(view.entities, key=lambda each: each.entity.id)
    if len(view.entities) > 1:
        return f"{len(view.records)} records become one approved {kind.name}, {oldest.id}."
    if view.status_of(oldest) == Status.APPROVED and not oldest.changed_since_approval:
        return f"{oldest.id} is already approved as it stands."
    return f"You stand behind {oldest.id} as it is now. No later match will take it apart."


def entry_lines(view: ClusterView) -> list[str]:
    """Describe the suppression entries. An opt-out by hand is on every record, so alike ones share a line."""
    numbers = {record.id: number for number, record in enumerate(view.records, 1)}
    lines, alike = [], defaultdict(list)
    for entry in view.entries:
        if entry.id and entry.type == "entity" and entry.record in numbers:
            alike[entry.reason, entry.date, entry.expires].append((numbers[entry.record], entry))
        else:
            lines.append(described(entry))
    for group in alike.values():
        lines.append(described(replace(group[0][1], value=numbered(sorted({number for number, _ in group})))))
    return list(dict.fromkeys(lines))


def group_statuses(view: ClusterView) -> list[str]:
    """Return a line for each entity, with its id and status."""
    return [
        f"{group_name(number)}: {each.id}, {status_of(each, view.status_of(each))}"
        for number, each in enumerate(view.entities)
    ]


def warnings(view: ClusterView) -> list[str]:
    """Return what accepting does to opt-outs. An opt-out is mentioned even if it would not change."""
    is_opted_out = all(not {"unsubscribe", "complaint"}.isdisjoint(each.reasons) for each in view.verdicts)
    if view.item and view.consequences:
        return [
            view.consequences[0],
            "“Not the same” lets them be mailed. If unsure, “Later” keeps them off send lists.",
        ]
    return [*view.consequences, *(["Opted out, and that stays so."] if is_opted_out else [])]


def side_effect(view: ClusterView) -> str:
    """Return the main thing that accepting does to locks or to holds, unless an opt-out makes the holds moot."""
    is_moot = view.consequences and not view.clashes
    return "" if is_moot else "".join(view.side_effects[-1:])


def latest_note(view: ClusterView, workspace: Workspace) -> str:
    """Return the last thing that anyone noted about these records, or ""."""
    notes = workspace.history.notes_on(each.entity.id for each in view.entities)
    last = max(notes, key=lambda action: action.id, default=None)
    return f"Note: “{shortened(one_line(last.note), 200)}” {last.author}, {moment(last.at)}" if last else ""


def may_be_emailed(view: ClusterView) -> str:
    """Return the consent check's verdict on one entity, or "" for several, whose entries say enough."""
    return f"May be emailed: {view.verdicts[0].in_words}." if len(view.verdicts) == 1 else ""
