"""Every way in which two values can compare has words for the review screen."""

import pytest

from steward.gui.comparison.summary import _REASONS
from steward.matching.findings import finding_of
from steward.matching.spec import caution_rules, comparisons_of
from steward.model.explanations import Agreement
from steward.model.kinds import KIND_NAMES, load_kind


@pytest.mark.parametrize("kind", KIND_NAMES)
def test_every_level_has_words_and_a_row(kind):
    for comparison in comparisons_of(kind, {"Badge": "identifier", "Team": "text"}):
        for level in comparison.levels:
            finding = finding_of(comparison, level, ("{one}", "other"), "")
            assert finding.field in {*load_kind(kind).fields, "Badge", "Team"}
            assert len(finding.verdict) <= len("May be the firm's")
            if level.reason:
                assert finding.clause or finding.agreement == Agreement.DIFFERENT, (comparison.name, level.name)
                assert finding.agreement != Agreement.SAME
            else:
                assert finding.agreement != Agreement.DIFFERENT or comparison.type == "text"


@pytest.mark.parametrize("kind", KIND_NAMES)
def test_every_reason_for_asking_has_words(kind):
    assert {rule.reason for rule in caution_rules(kind) if rule.reason} <= _REASONS.keys()
