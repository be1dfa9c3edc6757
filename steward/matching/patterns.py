"""How pairs of records compare, in words coarse enough that many pairs share them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from steward.matching.cleaned import Cleaned, CleaningSettings
from steward.matching.columns import MISSING
from steward.matching.compare import compare
from steward.matching.frequencies import Frequency, with_counts
from steward.matching.model import Model
from steward.matching.shared_values import without_ignored
from steward.matching.spec import Comparison, comparisons_of
from steward.model.records import Record, RecordBatch
from steward.support.data_files import resource_toml
from steward.support.wording import joined

_WHOLE_NAME = ["first name", "surname"]


def patterns_of(pairs: Sequence[tuple[Record, Record]], settings: CleaningSettings, model: Model | None) -> list[str]:
    """Return words for each pair, such as "Same name and phone, another employer".

    There is no model if the pairs were all scored elsewhere.
    """
    if not pairs:
        return []
    settings = replace(settings, own_types=model.own_columns if model else {})
    features = Cleaned.of((RecordBatch.of(record) for pair in pairs for record in pair), settings).features
    features = without_ignored(features, model.shared_values if model else {}, settings.rules)
    # Only the learned step counts values. Counting these records' instead would make a pattern depend on its batch.
    uncounted = {"given_spread" if "given" in features else "name_words": Frequency(0, {})}
    features = with_counts(features, (model and model.frequencies) or uncounted)
    comparisons = model.comparisons if model else comparisons_of(settings.kind.name, {})
    left = np.arange(0, 2 * len(pairs), 2)
    graded = compare(features, comparisons, left, left + 1)
    return [
        _in_words(
            tuple(
                (each.type, _level_name(each, level, pair))
                for each, level in zip(comparisons, levels, strict=True)
                if level != MISSING
            )
        )
        for pair, *levels in zip(pairs, *(graded[each.name].tolist() for each in comparisons), strict=True)
    ]


def _level_name(comparison: Comparison, level: int, pair: tuple[Record, Record]) -> str:
    """Return a level's name, marked where an email's domain stood in for an employer that a record does not name."""
    is_indirect = comparison.type == "employer" and not all("company" in record.values for record in pair)
    return comparison.levels[level].name + " by email" * is_indirect


@cache
def _in_words(levels: Iterable[tuple[str, str]]) -> str:
    """Return the words for some comparisons' types, each with its level."""
    same, others = [], []
    for comparison, level in levels:
        entry = resource_toml("patterns").get(comparison, {})
        same += [entry["noun"]] if level in entry.get("same", ()) else []
        others += [words for words, listed in entry.get("others", {}).items() if level in listed]
    same = list(dict.fromkeys(["name", *same[2:]] if same[:2] == _WHOLE_NAME else same))
    words = ", ".join([*([f"same {joined(same)}"] if same else []), *dict.fromkeys(others)]) or "little in common"
    return words[0].upper() + words[1:]
