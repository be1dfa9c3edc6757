"""Which unrecognised text columns can be evidence, judged by their values."""

import numpy as np

from steward.matching.columns import MISSING, Column, pack
from steward.matching.features import OWN, Features

_FEWEST_ROWS = 100
"""Below this, a column's values cannot show what it is."""
_LEAST_FILLED = 0.25
_MOST_CHANCE_AGREEMENT = 0.1
_DETERMINED = 0.9
_SAMPLE = 2000


def useful_text_columns(features: Features, headers: list[str]) -> list[str]:
    """Return the headers of the columns that are well filled and varied, and that repeat no other column."""
    others = [column for name, column in features.items() if not name.startswith(OWN)]
    useful = []
    for header in sorted(headers):
        column = features[OWN + header]
        counts = np.bincount(column.codes[column.codes != MISSING])
        filled = counts.sum()
        if filled < max(_FEWEST_ROWS, _LEAST_FILLED * len(column.codes)):
            continue
        chance_agreement = ((counts / filled) ** 2).sum()
        if chance_agreement > _MOST_CHANCE_AGREEMENT or counts.max() == 1 or _repeats_a_name(column, features):
            continue
        if not any(_follows_from(column, other) for other in others if other is not features.get("email")):
            useful.append(header)
            others.append(column)
    return useful


def _repeats_a_name(column: Column, features: Features) -> bool:
    rows = np.flatnonzero(column.codes != MISSING)
    rows = rows[:: len(rows) // _SAMPLE + 1]
    texts = column.unspaced[column.codes[rows]]
    for name in ("given", "family", "company", "street", "city", "title"):
        if name in features:
            values = features[name].unspaced[features[name].codes[rows]]
            if np.mean([len(value) > 1 and value in text for value, text in zip(values, texts, strict=True)]) > 0.5:
                return True
    return False


def _follows_from(column: Column, other: Column) -> bool:
    """Return whether knowing `other` all but gives `column`, as a company gives its industry.

    Only values that many records share are looked at: among a few duplicates, every column follows from every other.
    """
    both = (column.codes != MISSING) & (other.codes != MISSING)
    both &= np.bincount(other.codes + 1)[other.codes + 1] >= 10
    if both.sum() < _FEWEST_ROWS:
        return False
    agreeing = [
        np.unique(key, return_counts=True)[1] for key in (pack(other.codes, column.codes)[both], other.codes[both])
    ]
    together, apart = (float((counts * (counts - 1)).sum()) for counts in agreeing)
    return together > _DETERMINED * apart
