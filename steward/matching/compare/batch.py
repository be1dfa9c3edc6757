"""The pairs being graded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from steward.matching.columns import MISSING, Ints, Mask, Strings, T
from steward.matching.features import Features
from steward.matching.spec import Comparison


@dataclass
class Batch:
    """Pairs of rows, with the levels that they have been given so far."""

    features: Features
    left: Ints
    right: Ints
    graded: dict[str, tuple[Comparison, Ints]] = field(default_factory=dict)
    """The comparisons made so far, for those that must not count the same evidence again."""
    _known: dict[object, Any] = field(default_factory=dict)

    def cached(self, function: Callable[["Batch"], T]) -> T:
        """Return `function` of this batch, calling it only once."""
        if function not in self._known:
            self._known[function] = function(self)
        return self._known[function]

    def codes(self, feature: str) -> tuple[Ints, Ints]:
        """Return a feature's codes on the left and on the right. The arrays are shared, so do not change them."""
        if feature not in self._known:
            codes = self.features[feature].codes
            self._known[feature] = codes.take(self.left).astype(np.intp), codes.take(self.right).astype(np.intp)
        return self._known[feature]

    def sides(self, feature: str, form: Callable[[str], str] | None = None) -> list[tuple[Strings, Ints]]:
        """Return a feature's values, or a `form` of them, with each side's codes, as `where_true` takes them."""
        column = self.features[feature]
        return [(column.each(form) if form else column.values, codes) for codes in self.codes(feature)]

    def both_have(self, feature: str) -> Mask:
        """Return where neither record is blank in a feature."""
        one, other = self.codes(feature)
        return np.asarray((one != MISSING) & (other != MISSING))

    def agree(self, feature: str) -> Mask:
        """Return where both records have the same value of a feature."""
        one, other = self.codes(feature)
        return np.asarray((one == other) & (one != MISSING))

    def differ(self, feature: str) -> Mask:
        """Return where both records have a value of a feature, but not the same one."""
        return self.both_have(feature) & ~self.agree(feature)

    def has_level(self, name: str, *levels: str) -> Mask:
        """Return where an earlier comparison gave one of the levels. It is nowhere, if that one was not made."""
        if name not in self.graded:
            return np.zeros(len(self.left), bool)
        comparison, graded = self.graded[name]
        return np.logical_or.reduce([graded == comparison.index[level] for level in levels])


def first_that_holds(comparison: Comparison, otherwise: str | None = "different", /, **levels: Mask) -> Ints:
    """Return, for each pair, the first of `levels` whose mask is true, else `otherwise`. None stands for MISSING."""
    default = MISSING if otherwise is None else comparison.index[otherwise]
    found = np.full(len(next(iter(levels.values()))), default, np.int8)
    for name, holds in reversed(levels.items()):
        # Arithmetic, as assigning through a mask is several times slower.
        found += holds * (comparison.index[name] - found)
    return found
