"""The evidence for one pair of records, worked out by the code that scores them all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz

from steward.fields.email import clean_emails, is_team_inbox
from steward.fields.text import fold
from steward.matching.cleaned import Cleaned, CleaningSettings
from steward.matching.columns import MISSING
from steward.matching.compare import compare
from steward.matching.features import Features, feature_of
from steward.matching.findings import finding_of
from steward.matching.frequencies import with_counts
from steward.matching.model import FEWEST_RECORDS, Model, weigh
from steward.matching.rule_steps import RuleMatcher, RuleStep
from steward.matching.scoring import score_pairs
from steward.matching.shared_values import without_ignored
from steward.matching.spec import Comparison, Level, related_classes
from steward.model.explanations import AT_THE_OUTSET, Evidence, Explanation, Finding, RuleLine, StepResult
from steward.model.kinds import Kind
from steward.model.pairs import Caution, probability, probability_despite
from steward.model.records import Record, RecordBatch
from steward.rules import Condition, ConditionsStep, LearnedStep, Matching, Term
from steward.standardise.replacing import Replacer

_LEFT, _RIGHT = np.array([0]), np.array([1])
_WORTH_A_LINE = _WORTH_A_CAUTION = 0.05
_RARE, _COMMON = 0.001, 0.02
_CAUTIONS: dict[int, str] = {
    Caution.THIN: "Too little agrees to merge these without asking",
    Caution.DOUBT: "These could be two who have much in common, so Steward asks first",
    Caution.CONFLICT: "These conflict, so they are never merged without asking",
}


def explain(records: Sequence[Record], settings: CleaningSettings, model: Model, names: Sequence[str]) -> Explanation:
    """Return the evidence on two records, from the model and from each own step. `names` is what to call them."""
    records = list(map(settings.replacer.record, records))
    settings = replace(settings, replacer=Replacer())
    explanation = _learned(records, settings, model, names) if settings.rules.learned else Explanation()
    matcher = RuleMatcher(records, settings, model.shared_values)
    own_steps = [step for step in settings.rules.steps if not isinstance(step, LearnedStep)]
    explanation.steps = [_step(settings.kind, matcher, step) for step in own_steps]
    return explanation


def _learned(records: Sequence[Record], settings: CleaningSettings, model: Model, names: Sequence[str]) -> Explanation:
    cleaned = Cleaned.of(map(RecordBatch.of, records), replace(settings, own_types=model.own_columns)).features
    features = with_counts(without_ignored(cleaned, model.shared_values, settings.rules), model.frequencies)
    levels = compare(features, model.comparisons, _LEFT, _RIGHT)
    weights = weigh(model, features, levels, _LEFT, _RIGHT)
    among = f"of {model.records:,} records" if model.records >= FEWEST_RECORDS else "records in a list"
    start = f"Any two {among} are seldom one {settings.kind.name}"
    evidence = [Evidence(AT_THE_OUTSET, start, weights.start)]
    found, blank = [], []
    for comparison in model.comparisons:
        position = int(levels[comparison.name][0])
        label = settings.kind.fields["national_id"].label if comparison.name == "national_id" else comparison.label
        if position != MISSING:
            level = comparison.levels[position]
            weight = None if level.neutral else float(weights.fields[comparison.name][0])
            says, finding = _worded(comparison, level, records, features)
            found.append(Evidence(label, says, weight, finding))
        elif why := _why_no_evidence(comparison, records, settings.rules, names, cleaned):
            blank.append(Evidence(label, why, None))
    evidence += sorted(found, key=lambda line: -(line.weight or 0))
    relatedness = float(weights.relatedness[0])
    if relatedness < -_WORTH_A_LINE:
        likeliest = max(related_classes(model.kind), key=lambda related: weights.related[related.name][0])
        evidence.append(Evidence("Could be two", likeliest.says, relatedness))
    else:
        evidence[0] = Evidence(AT_THE_OUTSET, start, weights.start + relatedness)
    scored = score_pairs(model, levels, weights)
    total, caution, reason = float(scored.weight[0]), int(scored.caution[0]), scored.reason[0]
    warning = f"{_CAUTIONS[caution]} ({reason})." if caution and probability(total) >= _WORTH_A_CAUTION else ""
    explanation = Explanation(evidence + blank, total, probability(total), warning)
    shown = probability_despite(total, caution, int(scored.doubts[0]))
    return explanation.ending_at(shown, "Room for doubt", f"No surer than this, given: {reason}")


def _worded(comparison: Comparison, level: Level, records: Sequence[Record], features: Features) -> tuple[str, Finding]:
    """Return a level's words for the breakdown, and its finding."""
    a, b = (_cell(comparison, record) for record in records)
    rarity = ""
    says = level.says.format(a=a, b=b, similarity=f"{fuzz.ratio(fold(a), fold(b)):.0f}%")
    if level.rarity and not level.near and not level.given:
        column = max((features[name] for name in level.rarity), key=lambda column: column.counts[column.codes].max())
        count = int(column.counts[column.codes].max())
        if column.holders >= FEWEST_RECORDS and count <= max(3, _RARE * column.holders):
            says, rarity = f"{says}, and rare here", "rare"
        elif column.holders >= FEWEST_RECORDS and count >= _COMMON * column.holders:
            says, rarity = f"{says}, but common here", "common"
        if count > 2:
            says += f" ({count:,} records)"
    is_indirect = not all(comparison.fields[0] in record.values for record in records)
    finding = finding_of(comparison, level, (a, b), rarity, is_indirect)
    # How alike a company's name is to an email address would only mislead.
    return finding.clause.capitalize() if is_indirect and comparison.name == "employer" else says, finding


def _why_no_evidence(
    comparison: Comparison, records: Sequence[Record], rules: Matching, names: Sequence[str], cleaned: Features
) -> str:
    cells = [_cell(comparison, record) for record in records]
    field = comparison.fields[0]
    if comparison.name in ("generation", "group", "whole_name", "legal_form") or not any(
        field in record.values for record in records
    ):
        return ""
    if field in rules.not_compared:
        return "Not compared, by your rules"
    if not all(cells):
        return f"Missing in {names[cells.index('')]}: no evidence"
    if field == "email" and any(is_team_inbox(key) for cell in cells for key in clean_emails(cell)):
        return "A team inbox: no evidence"
    column = cleaned.get(feature_of(field))
    if column is not None and (column.codes != MISSING).all():
        return "A value that many share: no evidence"
    return "Missing or a placeholder: no evidence"


def _cell(comparison: Comparison, record: Record) -> str:
    return next((record.values[field] for field in comparison.fields if field in record.values), "")


def _step(kind: Kind, matcher: RuleMatcher, step: RuleStep) -> StepResult:
    if isinstance(step, ConditionsStep):
        lines = [_condition_line(kind, matcher, condition) for condition in step.conditions]
        met = sum(line.holds for line in lines)
        says = "Every condition holds" if met == len(lines) else f"{met} of {len(lines)} conditions hold"
        return StepResult(step.name, step.then if met == len(lines) else "", says, lines)
    lines = []
    for term in step.fields:
        score = float(matcher.similarities(term, _LEFT, _RIGHT)[0])
        says = "Blank" if _is_blank(matcher, term) else f"{score:.0%} similar"
        lines.append(RuleLine(_label(kind, term), f"{says}, with weight {term.weight:g}", score >= step.review_at))
    average = float(matcher.weighted(step, _LEFT, _RIGHT, 0)[2][0])
    reaches = [len(matcher.weighted(step, _LEFT, _RIGHT, level)[0]) for level in (step.merge_at, step.review_at)]
    outcome = step.then if reaches[0] else "review" if reaches[1] else ""
    says = f"Weighted average {average:.0%}; merges at {step.merge_at:.0%}, asks at {step.review_at:.0%}"
    return StepResult(step.name, outcome, says, lines)


def _condition_line(kind: Kind, matcher: RuleMatcher, condition: Condition) -> RuleLine:
    holds = bool(matcher.meets(condition, _LEFT, _RIGHT)[0])
    if _is_blank(matcher, condition):
        says = f"{'Blank, unverified' if condition.verified else 'Blank'} or ignored: never matches"
    elif condition.max_distance is not None:
        distance = matcher.distances(condition, _LEFT, _RIGHT)[0]
        says = f"Distance {distance:g}; at most {condition.max_distance:g} allowed"
    elif condition.min_similarity is not None:
        says = f"{matcher.similarities(condition, _LEFT, _RIGHT)[0]:.0%} similar; {condition.min_similarity:.0%} needed"
    elif condition.method == "exact":
        says = "Same" if holds else "Different"
    else:
        says = "Sounds the same" if holds else "Sounds different"
    return RuleLine(_label(kind, condition), says, holds)


def _is_blank(matcher: RuleMatcher, term: Term) -> bool:
    return bool((matcher.column(term).codes == MISSING).any())


def _label(kind: Kind, term: Term) -> str:
    label = kind.fields[term.field].label if term.field in kind.fields else term.field
    parts = (term.part, term.first and f"first {term.first}", term.last and f"last {term.last}")
    return ", ".join([label, *(part for part in parts if part)])
