"""A pair's weight, its caution and its one-line reason."""

from dataclasses import dataclass

import numpy as np

from steward.matching.columns import Floats, Ints, Strings
from steward.matching.model import Levels, Model, Weights, shows
from steward.matching.spec import caution_rules
from steward.pairs import Caution

_NOTHING_AGAINST = "little to go on"


@dataclass
class Verdicts:
    weight: Floats
    caution: Ints
    reason: Strings


def judge(model: Model, levels: Levels, weights: Weights) -> Verdicts:
    total = weights.total
    pairs = len(total)
    caution = np.zeros(pairs, np.int8)
    reason = _strongest_objection(model, levels, weights)
    for rule in reversed(caution_rules(model.kind)):  # the gravest is listed first, and has the last word
        applies = ~shows(model, levels, rule.unless, pairs)
        if rule.when:
            applies &= shows(model, levels, rule.when, pairs)
        caution[applies] = rule.caution
        if rule.reason:
            reason[applies & (reason == _NOTHING_AGAINST)] = rule.reason
        for comparison in model.comparisons:
            for name in rule.when.get(comparison.type, ()):
                position = comparison.index[name]
                reason[applies & (levels[comparison.name] == position)] = comparison.levels[position].reason
    return Verdicts(total, caution, reason)


def holds_back(caution: int) -> str:
    """Why a pair with this caution does not merge unseen, whatever its score."""
    return {
        Caution.THIN: "Too little agrees to merge these unseen",
        Caution.DOUBT: "These could be two who have much in common, so they are not merged unseen",
        Caution.CONFLICT: "These conflict, so they are never merged unseen",
    }.get(Caution(caution), "")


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
