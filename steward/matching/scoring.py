"""A pair's weight, its caution and its one-line reason."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from steward.matching.columns import Floats, Ints, Mask, Strings
from steward.matching.model import Levels, Model, Weights, shows
from steward.matching.spec import CautionRule, LevelNames, caution_rules
from steward.model.pairs import GRAVE, Caution

_NOTHING_AGAINST = "little to go on"
_ENOUGH_TO_WAIVE = 500
"""With fewer matching pairs than this, a list cannot show how much its duplicates vary."""


class Scores(NamedTuple):
    """The fields of `Pair` of the same names, for many pairs."""

    weight: Floats
    caution: Ints
    reason: Strings
    doubts: Ints
    settles: Ints


def score_pairs(model: Model, levels: Levels, weights: Weights) -> Scores:
    """Return each pair's weight, with the cautions that its levels raise and settle."""
    total = weights.total
    pairs = len(total)
    caution, doubts, settles = np.zeros((3, pairs), np.int32)
    reason = _strongest_objection(model, levels, weights)
    may_waive = model.records * model.matches_per_record >= _ENOUGH_TO_WAIVE
    rules = caution_rules(model.kind)[::-1]
    # The gravest rule is listed first, and has the last word.
    for bit, rule in enumerate(rules):
        excused = shows(model, levels, rule.unless, pairs)
        raised = shows(model, levels, rule.when, pairs) if rule.when else np.ones(pairs, bool)
        if rule.only_with:
            raised &= _shows_each(model, levels, rule.only_with, pairs)
        if rule.unless_all:
            excused |= _shows_each(model, levels, rule.unless_all, pairs)
        if may_waive:
            supported = shows(model, levels, rule.waived_with, pairs) if rule.waived_with else raised
            excused |= supported & (total >= rule.waived_at)
        applies = raised & ~excused
        caution[applies] = rule.caution
        if rule.caution == Caution.DOUBT:
            doubts[applies] |= 1 << bit
            settles[excused | shows(model, levels, rule.settled_by, pairs)] |= 1 << bit
        if rule.reason:
            rows = np.flatnonzero(applies)
            reason[rows[reason[rows] == _NOTHING_AGAINST]] = rule.reason
        for comparison in () if rule.reason else model.comparisons:
            for name in rule.when.get(comparison.type, ()):
                position = comparison.index[name]
                reason[applies & (levels[comparison.name] == position)] = comparison.levels[position].reason
    doubts[_are_grave(model, levels, rules, doubts, may_waive)] |= GRAVE
    return Scores(total, caution, reason, doubts, settles)


def _are_grave(model: Model, levels: Levels, rules: Sequence[CautionRule], doubts: Ints, may_waive: bool) -> Mask:
    """Return where a pair raises a grave doubt, or doubts about two separate things.

    A list that may waive some doubts has shown that its duplicates vary in those ways, so together they count as one.
    """
    grave, bits_about = np.zeros(len(doubts), bool), dict[str, int]()
    for bit, rule in enumerate(rules):
        is_usual = may_waive and rule.waived_at < math.inf
        subject = "" if is_usual else rule.about or next(iter(rule.when), "")
        bits_about[subject] = bits_about.get(subject, 0) | 1 << bit
        if rule.grave and not is_usual:
            grave |= (doubts & 1 << bit > 0) & shows(model, levels, rule.grave, len(doubts))
    return grave | (np.sum([doubts & bits > 0 for bits in bits_about.values()], axis=0) > 1)


def _shows_each(model: Model, levels: Levels, wanted: LevelNames, pairs: int) -> Mask:
    return np.asarray(np.all([shows(model, levels, {name: each}, pairs) for name, each in wanted.items()], axis=0))


def _strongest_objection(model: Model, levels: Levels, weights: Weights) -> Strings:
    pairs = len(weights.relatedness)
    reason, lowest = np.full(pairs, _NOTHING_AGAINST, object), np.full(pairs, np.inf)
    for comparison in model.comparisons:
        reasons = [*(level.reason for level in comparison.levels), ""]
        graded, weight = levels[comparison.name], weights.fields[comparison.name]
        # A changed job shows in several fields at once; the employer names it best.
        weight = weight - 2 * (comparison.name == "employer")
        worse = np.array([text != "" for text in reasons])[graded] & (weight < lowest)
        reason[worse], lowest[worse] = np.array(reasons, object)[graded[worse]], weight[worse]
    return reason
