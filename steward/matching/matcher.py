"""Running a workspace's matching steps over its records."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from steward.matching.cleaned import Cleaned, CleaningSettings
from steward.matching.features import OWN
from steward.matching.learned import LearnedMatcher
from steward.matching.model import Model
from steward.matching.own_columns import useful_text_columns
from steward.matching.rows import Rows, arrange
from steward.matching.rule_steps import RuleMatcher
from steward.matching.shared_values import find_shared, without_ignored
from steward.matching.spec import comparisons_of, fingerprint
from steward.model.pairs import NEVER, Caution, Pair
from steward.model.records import Record
from steward.rules import LearnedStep, Matching
from steward.support.progress import Progress, silent


@dataclass
class Matches:
    """The result of a match: its model, its pairs, and notes for the report."""

    model: Model
    pairs: Iterable[Pair]
    rescored: set[int] | None
    """The records whose learned pairs are all in `pairs`; None after a refit. Rule steps always give all theirs."""
    notes: list[str] = field(default_factory=list)


def match_all(
    cleaned: Cleaned, settings: CleaningSettings, answers: Mapping[tuple[int, int], bool], progress: Progress = silent
) -> Matches:
    """Fit a new model, and return it with the scored pairs of all records."""
    kind, rules, comparable, filled = settings.kind.name, settings.rules, settings.comparable, cleaned.filled_fields
    useful = useful_text_columns(cleaned.features, [header for header, each in comparable.items() if each == "text"])
    own = {header: each for header, each in sorted(comparable.items()) if each != "text" or header in useful}
    compared = [each.name for each in comparisons_of(kind, own) if filled.intersection(each.fields)]
    model = Model(kind, own, compared, len(cleaned.ids), sorted(filled), method=fingerprint(kind))
    model.shared_values = find_shared(cleaned.features, model.own_identifiers)
    if not rules.learned:
        return Matches(model, [], None)
    matcher = LearnedMatcher(_rows(cleaned, model, rules), model, progress)
    return Matches(model, matcher.fit_and_find(answers, rules.steps.index(rules.learned)), None)


def match_changes(
    cleaned: Cleaned, rules: Matching, model: Model, changed: Collection[int], progress: Progress = silent
) -> Matches:
    """Return the scored pairs of the `changed` records, without refitting the model."""
    is_changed = np.isin(cleaned.ids, list(changed))
    shared = dict(model.shared_values)
    # A value that has just turned out to be shared must stop being evidence for its earlier holders too.
    for name, values in find_shared(cleaned.features, model.own_identifiers, held_by=is_changed).items():
        is_changed |= cleaned.features[name].holding(values.keys() - shared.get(name, {}).keys())
        shared[name] = shared.get(name, {}) | values
    model, rescored = replace(model, shared_values=shared), set(cleaned.ids[is_changed].tolist())
    if not rules.learned:
        return Matches(model, [], rescored)
    rows = _rows(cleaned, model, rules)
    # Which of very many identical rows stand for the rest can change, so all of those are scored again.
    fresh = np.isin(rows.ids, list(rescored)) | np.isin(rows.identical, rows.identical[rows.copy_of])
    rescored.update(rows.ids[fresh].tolist(), rows.copies.tolist())
    return Matches(model, LearnedMatcher(rows, model, progress).find(fresh, rules.steps.index(rules.learned)), rescored)


def would_compare(cleaned: Cleaned, rules: Matching, model: Model, one: int, other: int) -> bool:
    """Return whether the learned step's blocking brings two records together."""
    return LearnedMatcher(_rows(cleaned, model, rules), model, silent).would_compare(one, other)


def compares_other_fields(cleaned: Cleaned, settings: CleaningSettings, model: Model) -> bool:
    """Return whether the model lacks a field that records now have, or uses a column that is no longer compared."""
    comparable = {field for each in comparisons_of(settings.kind.name, settings.comparable) for field in each.fields}
    unseen = (cleaned.filled_fields - set(model.filled_fields)) & comparable
    retyped = {header for header, each in settings.own_types.items() if each == "identifier"} ^ set(
        model.own_identifiers
    )
    return bool(unseen or retyped) or not model.own_columns.items() <= settings.own_types.items()


def reads_records(rules: Matching) -> bool:
    """Return whether the rules need `add_rule_steps`, and so the records themselves."""
    return rules.across_sources_only or any(not isinstance(step, LearnedStep) for step in rules.steps)


def add_rule_steps(
    records: Sequence[Record], settings: CleaningSettings, matches: Matches, progress: Progress = silent
) -> None:
    """Add the pairs of the team's own steps to `matches`, and apply `across_sources_only`."""
    rules, records = settings.rules, list(map(settings.replacer.record, records))
    matcher, pairs = RuleMatcher(records, settings, matches.model.shared_values), list(matches.pairs)
    for number, step in enumerate(rules.steps):
        if not isinstance(step, LearnedStep):
            progress(f"Trying the step “{step.name}”", number / len(rules.steps))
            pairs += matcher.find(step, number)
    if rules.across_sources_only:
        source = {record.id: record.source for record in records}
        # A pair within one source is no evidence for a merge, but its conflict still stands against one.
        pairs = [
            pair if source[pair.left] != source[pair.right] else pair._replace(weight=NEVER, direct=False)
            for pair in pairs
            if source[pair.left] != source[pair.right] or pair.caution >= Caution.DOUBT
        ]
    matches.pairs, matches.notes = pairs, matcher.notes


def _rows(cleaned: Cleaned, model: Model, rules: Matching) -> Rows:
    useful = {OWN + header for header in model.own_columns}
    features = {name: each for name, each in cleaned.features.items() if name in useful or not name.startswith(OWN)}
    return arrange(cleaned.ids, without_ignored(features, model.shared_values, rules))
