"""The case for and against two records being one: a sentence each way, and a verdict on each field."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from steward.gui.comparison.cells import groups_of
from steward.gui.comparison.rows import is_identifying
from steward.gui.widgets.text import one_line, sentence_case, shortened
from steward.model.explanations import Agreement, Explanation, Finding
from steward.model.kinds import Kind
from steward.model.pairs import BY_POINTER, SCORED_ELSEWHERE
from steward.support.wording import joined
from steward.workspace.browse import ClusterView, FieldRow
from steward.workspace.review import REPLACED

_MOST_NOUNS, _MOST_CLAUSES, _LONGEST_CLAUSE = 3, 2, 110
_NOUNS = {
    "first_name": "first name",
    "last_name": "surname",
    "phone": "phone",
    "title": "job title",
    "city": "town",
    "date_of_birth": "date of birth",
}
"""The fields whose difference is worth a mention even if it is only between other records of the two sides."""
_NAMES = ("name", "first name", "surname")
_REASONS = {
    "a letter apart, and nothing personal": "colleagues' names can be a letter apart, and nothing personal agrees",
    "a nickname, and nothing personal": "it rests on a nickname, and nothing personal agrees",
    "approved separately": "each was approved on its own before",
    "fits more than one": "one record fits two others that cannot be the same",
    "in one family of companies": "one belongs to the other, or both to one parent",
    "little more than a name": "little more than the name agrees",
    "little to go on": "there is little to go on",
    "locked values clash": "values that someone locked disagree",
    "name only": "little more than the name agrees",
    "no address in common": "they have no address or phone in common",
    "no first name": "a first name is missing",
    "only the addresses are alike": "only the emails are alike",
    REPLACED: "much has changed under one id, so it may now be someone else",
    BY_POINTER: "an earlier question or decision stands in the way of the CRM's own id",
    SCORED_ELSEWHERE: "another tool proposed this, and its scores never merge without asking",
}
"""The reasons for asking that are no one field's. Any other is a finding's `objection`."""


@dataclass(frozen=True)
class FieldVerdict:
    """How the two records compare on one field."""

    agreement: Agreement
    words: str
    tip: str = ""


@dataclass(frozen=True)
class Summary:
    """What speaks for and against two of the records in view being one."""

    in_favour: str
    against: str
    verdicts: dict[str, FieldVerdict]


def summarise(view: ClusterView, pair: tuple[int, int], explanation: Explanation, kind: Kind) -> Summary:
    """Return the summary for the records at two positions.

    What no model weighed goes by the values alone. So does a field that one of the two lacks, where a record that is
    already merged with it has a value.
    """
    lines = {line.finding: line for line in explanation.evidence if line.finding}
    weights = {finding: line.weight or 0 for finding, line in lines.items()}
    verdicts, sides = {}, _sides(view, pair)
    for row in view.rows:
        if finding := next((each for each in lines if each.field == row.field.name and each.verdict), None):
            verdicts[row.field.name] = FieldVerdict(finding.agreement, finding.verdict, lines[finding].says)
        elif finding := _by_values(row, sides, kind):
            # The model passes over a value that many share, so an agreement that it did not weigh is worth nothing.
            is_new = not all(row.keys[position] for position in pair) and finding.agreement == Agreement.DIFFERENT
            is_told = not lines or (is_new and row.field.name in _NOUNS)
            counts = is_identifying(row, kind) and (is_told or row.field.unit == "address")
            agreement = finding.agreement if counts else Agreement.UNTELLING
            verdicts[row.field.name] = FieldVerdict(agreement, finding.verdict, "Not counted" * (not counts))
            if counts and is_told:
                weights[finding] = 0.1 if finding.agreement == Agreement.SAME else -0.1
        elif len(view.records) == 2 and any(row.keys):
            verdicts[row.field.name] = FieldVerdict(Agreement.UNTELLING, "One is blank")
    favouring = [each for each in sorted(weights, key=lambda each: -weights[each]) if weights[each] > 0]
    in_favour = _sentence([each for each in favouring if not each.objection] or favouring, Agreement.SAME)
    in_favour = "; ".join(filter(None, [explanation.proof, in_favour]))
    against = _objections(weights, view.item.reason if view.item else "", explanation)
    return Summary(_ended(in_favour or "nothing agrees"), _ended(against or "nothing that matters differs"), verdicts)


def _objections(weights: dict[Finding, float], reason: str, explanation: Explanation) -> str:
    """Word what speaks against, starting with the reason for asking, even if that lies outside the pair."""
    doubts = sorted(
        (each for each in weights if each.objection), key=lambda each: (each.objection != reason, weights[each])
    )
    why = ""
    if any(step.name == reason for step in explanation.steps):
        why = f"your rule “{reason}” asks first"
    elif reason and reason not in (each.objection for each in doubts):
        why = _REASONS.get(reason, f"there is a doubt about another pair ({reason.rstrip('?')})")
    return "; ".join(filter(None, [why, _sentence(doubts, Agreement.DIFFERENT)]))


def _sides(view: ClusterView, pair: tuple[int, int]) -> list[list[int]]:
    """Return the positions of the records that are merged with each of two, or just the two if they are merged."""
    groups = groups_of(view)
    if groups[pair[0]] == groups[pair[1]]:
        return [[position] for position in pair]
    return [[position for position, group in enumerate(groups) if group == groups[each]] for each in pair]


def _by_values(row: FieldRow, sides: list[list[int]], kind: Kind) -> Finding | None:
    """Compare a field's values on two sides, or return None if one side has none."""
    one, other = ({key for position in side for key in row.keys[position]} for side in sides)
    if not (one and other):
        return None
    name, label = row.field.name, row.field.label
    noun = _NOUNS.get(name, label.lower() if name in kind.fields else f"“{label}”")
    if one.isdisjoint(other):
        return Finding(name, Agreement.DIFFERENT, "Differs", noun, objection=noun)
    return Finding(name, Agreement.SAME, "Same", noun)


def _sentence(findings: Sequence[Finding], plain: Agreement) -> str:
    """Word the first few findings. Those that are plainly the same, or plainly different, share one clause."""
    findings = _as_whole_name(findings, plain)
    named = [each for each in findings if each.agreement == plain and not each.clause][:_MOST_NOUNS]
    said = [each for each in findings if each.clause][:_MOST_CLAUSES]
    clauses = {findings.index(each): shortened(one_line(each.clause), _LONGEST_CLAUSE) for each in said}
    if named and plain == Agreement.SAME:
        nouns = [f"{each.rarity} {each.noun}".lstrip() if each.noun in _NAMES else each.noun for each in named]
        clauses[-1] = f"same {joined(nouns)}"
    elif named:
        verb = "differs" if len(named) == 1 else "differ"
        clauses[findings.index(named[0])] = f"the {joined([each.noun for each in named])} {verb}"
    return "; ".join(dict.fromkeys(clauses[position] for position in sorted(clauses)))


def _as_whole_name(findings: Sequence[Finding], plain: Agreement) -> list[Finding]:
    """Return the findings with one "name" first, in place of a first name and a surname that compare alike."""
    parts = [each for each in findings if each.noun in _NAMES[1:] and each.agreement == plain]
    if len(parts) < 2:
        return list(findings)
    rarities = {each.rarity for each in parts}
    whole = replace(parts[0], noun="name", rarity="rare" if "rare" in rarities else "common" * (rarities == {"common"}))
    return [whole, *(each for each in findings if each not in parts)]


def _ended(words: str) -> str:
    return f"{sentence_case(words)}{'' if words.endswith('?') else '.'}"
