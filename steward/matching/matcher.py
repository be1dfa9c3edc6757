"""Running a workspace's matching steps over its records."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from steward.kinds import Kind
from steward.matching.columns import Mask
from steward.matching.features import OWN, Features, extract
from steward.matching.learned import LearnedMatcher
from steward.matching.model import Model
from steward.matching.own_columns import useful_text_columns
from steward.matching.rows import Rows, arrange
from steward.matching.rule_steps import RuleMatcher
from steward.matching.shared_values import find_shared, without_ignored
from steward.matching.spec import comparisons_of
from steward.pairs import NEVER, Caution, Pair
from steward.progress import Progress, part_of, silent
from steward.records import Record
from steward.rules import LearnedStep, Matching


@dataclass(frozen=True)
class Job:
    records: Sequence[Record]
    kind: Kind
    own_columns: Mapping[str, str]
    """The type of each column that keeps its own header."""
    rules: Matching


@dataclass
class Matches:
    model: Model
    pairs: list[Pair]
    rescored: set[int] | None
    """The records whose learned pairs are all in `pairs`; None after a refit. Rule steps always give all theirs."""
    notes: list[str] = field(default_factory=list)


def match_all(job: Job, answers: Mapping[tuple[int, int], bool], progress: Progress = silent) -> Matches:
    """Fit a new model and score every record."""
    comparable = _comparable(job)
    features = extract(job.records, job.kind, comparable, job.rules, part_of(progress, 0, 0.3))
    useful = useful_text_columns(features, [header for header, each in comparable.items() if each == "text"])
    own = {header: each for header, each in sorted(comparable.items()) if each != "text" or header in useful}
    features = {name: each for name, each in features.items() if not name.startswith(OWN) or name[len(OWN) :] in own}
    filled = _filled_fields(job.records)
    compared = [each.name for each in comparisons_of(job.kind.name, own) if filled.intersection(each.fields)]
    model = Model(job.kind.name, own, compared, len(job.records), sorted(filled))
    model.shared_values = find_shared(features, model.own_identifiers)
    learned = []
    if job.rules.learned:
        matcher = LearnedMatcher(_rows(job, model, features), model, part_of(progress, 0.3, 0.95))
        learned = matcher.fit_and_find(answers, job.rules.steps.index(job.rules.learned))
    return _with_rule_steps(job, Matches(model, learned, None), progress)


def match_changes(job: Job, model: Model, changed: Collection[int], progress: Progress = silent) -> Matches:
    """Score only the `changed` records, by the model as it stands."""
    features = extract(job.records, job.kind, model.own_columns, job.rules, part_of(progress, 0, 0.3))
    rescored = set(changed)
    shared = {name: dict(values) for name, values in model.shared_values.items()}
    # A value that has just turned out to be shared must stop being evidence for its earlier holders too.
    for name, values in find_shared(features, model.own_identifiers).items():
        newly = features[name].each((values.keys() - shared.get(name, {}).keys()).__contains__, bool)
        rescored.update(job.records[row].id for row in np.flatnonzero(newly[features[name].slots].any(axis=1)).tolist())
        shared[name] = shared.get(name, {}) | values
    model = replace(model, shared_values=shared)
    learned = []
    if job.rules.learned:
        rows = _rows(job, model, features)
        fresh = _fresh_rows(rows, rescored)
        rescored.update(rows.ids[fresh].tolist(), rows.copies.tolist())
        matcher = LearnedMatcher(rows, model, part_of(progress, 0.3, 0.95))
        learned = matcher.find(fresh, job.rules.steps.index(job.rules.learned))
    return _with_rule_steps(job, Matches(model, learned, rescored), progress)


def would_compare(job: Job, model: Model, one: int, other: int) -> bool:
    """Whether the learned step's blocking brings two records together."""
    features = extract(job.records, job.kind, model.own_columns, job.rules)
    return LearnedMatcher(_rows(job, model, features), model, silent).would_compare(one, other)


def compares_other_fields(job: Job, model: Model) -> bool:
    """Whether the model lacks a field that records now have, or uses a column that is no longer to be compared."""
    comparable = {field for each in comparisons_of(job.kind.name, _comparable(job)) for field in each.fields}
    unseen = (_filled_fields(job.records) - set(model.filled_fields)) & comparable
    retyped = {header for header, each in job.own_columns.items() if each == "identifier"} ^ set(model.own_identifiers)
    return bool(unseen or retyped) or not model.own_columns.items() <= job.own_columns.items()


def _comparable(job: Job) -> dict[str, str]:
    return {header: each for header, each in job.own_columns.items() if each in ("text", "identifier")}


def _filled_fields(records: Sequence[Record]) -> set[str]:
    return set[str]().union(*(record.values for record in records))


def _rows(job: Job, model: Model, features: Features) -> Rows:
    return arrange(job.records, without_ignored(features, model.shared_values, job.rules))


def _fresh_rows(rows: Rows, rescored: set[int]) -> Mask:
    fresh = np.isin(rows.ids, list(rescored))
    # Which of very many identical rows stand for the rest can change, so all of those are scored again.
    return fresh | np.isin(rows.identical, rows.identical[rows.copy_of])


def _with_rule_steps(job: Job, matches: Matches, progress: Progress) -> Matches:
    matcher = RuleMatcher(job.records, job.kind, job.rules, matches.model.shared_values)
    for number, step in enumerate(job.rules.steps):
        if not isinstance(step, LearnedStep):
            progress(f"Trying the step “{step.name}”", 0.95)
            matches.pairs += matcher.find(step, number)
    matches.notes = matcher.notes
    if job.rules.across_sources_only:
        source = {record.id: record.source for record in job.records}
        # A pair within one source is no evidence for a merge, but its conflict still stands against one.
        matches.pairs = [
            pair if source[pair.left] != source[pair.right] else pair._replace(weight=NEVER, direct=False)
            for pair in matches.pairs
            if source[pair.left] != source[pair.right] or pair.caution >= Caution.DOUBT
        ]
    return matches
