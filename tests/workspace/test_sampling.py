"""The bound on errors that a sample allows."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.workspace.review.sampling import checks_needed, most_wrong


@pytest.mark.parametrize(
    ("items", "checked", "wrong", "most"), [(212, 20, 0, 28), (100, 0, 0, 100), (30, 30, 2, 2), (100_000, 59, 0, 4949)]
)
def test_known_bounds(items, checked, wrong, most):
    assert most_wrong(items, checked, wrong) == most


@pytest.mark.parametrize("checked", [1, 4, 7, 11])
def test_over_every_possible_sample_the_bound_fails_at_most_one_time_in_twenty_and_is_the_tightest(checked):
    samples = list(combinations(range(12), checked))
    for wrong in range(13):
        found = [sum(item < wrong for item in sample) for sample in samples]
        assert 20 * sum(most_wrong(12, checked, each) < wrong for each in found) <= len(samples)
        for seen in set(found):
            is_plausible = 20 * sum(each <= seen for each in found) > len(samples)
            assert is_plausible == (wrong <= most_wrong(12, checked, seen))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(10, 400), st.integers(3, 10), st.integers(0, 3), st.integers(0, 60))
def test_the_checks_needed_are_the_fewest_that_do(items, checked, wrong, allowed):
    enough = (size for size in range(checked, items + 1) if most_wrong(items, size, wrong) <= allowed)
    assert checks_needed(items, checked, wrong, allowed) == next(enough, None)
