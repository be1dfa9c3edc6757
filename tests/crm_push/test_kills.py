"""A few real kills. tests/benchmarks/kill_pushes.py makes a hundred."""

import sys

import pytest

from tests.crm_push.killing import Killings


@pytest.mark.skipif(sys.platform == "win32", reason="It forks.")
def test_a_killed_push_repeats_no_merge_and_loses_no_opt_out(steward):
    figures = Killings(steward, kills=4, seed=1).run()

    assert figures["merges made"] == figures["merges approved"] > 0 and figures["people opted out"]
    faults = ("merges repeated", "opt-outs lost", "values lost", "changes left", "faults in the workspace")
    assert {name: figures[name] for name in faults} == dict.fromkeys(faults, 0)
