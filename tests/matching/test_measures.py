from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.matching.measures import distance


def plain_affine_gap(one, other):
    @cache
    def cost(i, j, gap):
        moves = []
        if i < len(one) and j < len(other):
            moves.append((one[i] != other[j]) + cost(i + 1, j + 1, ""))
        if i < len(one):
            moves.append((0.25 if gap == "left" else 1) + cost(i + 1, j, "left"))
        if j < len(other):
            moves.append((0.25 if gap == "right" else 1) + cost(i, j + 1, "right"))
        return min(moves, default=0)

    return cost(0, 0, "")


@given(st.lists(st.tuples(*[st.text("abcé", min_size=1, max_size=9)] * 2), min_size=1, max_size=5))
def test_affine_gap_agrees_with_the_plain_recurrence(pairs):
    left, right = (np.array(side, object) for side in zip(*pairs, strict=True))
    assert distance("affine_gap", left, right).tolist() == pytest.approx([plain_affine_gap(*pair) for pair in pairs])
