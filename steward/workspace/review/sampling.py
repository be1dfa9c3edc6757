"""What a random sample, drawn without replacement, says about the items that were not drawn."""

from bisect import bisect_left
from functools import lru_cache
from math import comb

_ONE_TIME_IN = 20
"""How seldom a bound may be exceeded, which gives 95% confidence."""


@lru_cache(maxsize=256)
def most_wrong(items: int, checked: int, wrong: int) -> int:
    """Return how many of all the `items` could be wrong, given that `wrong` of the `checked` were.

    It is the exact hypergeometric bound: with any more, so few would turn up at most one time in twenty.
    """
    samples = comb(items, checked)

    def is_ruled_out(total: int) -> bool:
        as_good = sum(comb(total, found) * comb(items - total, checked - found) for found in range(wrong + 1))
        return as_good * _ONE_TIME_IN <= samples

    return wrong + bisect_left(range(wrong + 1, items - checked + wrong + 1), True, key=is_ruled_out)


def checks_needed(items: int, checked: int, wrong: int, allowed: int) -> int | None:
    """Return the fewest checks, from `checked` up, that bring `most_wrong` down to `allowed` if no more are wrong.

    Return None if not even checking every item would.
    """
    if wrong > allowed:
        return None
    # Doubling first keeps the numbers small, since the answer is nearly always a few dozen.
    enough = max(checked, 1)
    while enough < items and most_wrong(items, enough, wrong) > allowed:
        enough *= 2
    sizes = range(checked, min(enough, items))
    return checked + bisect_left(sizes, True, key=lambda size: most_wrong(items, size, wrong) <= allowed)
