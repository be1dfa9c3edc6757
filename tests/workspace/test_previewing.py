"""Seeing what rules would do before they apply."""

import pytest

from steward.model.pairs import probability
from steward.rules import LearnedStep, Rules
from steward.support.errors import CancelledError, StewardError


def strict(ws):
    return ws.rules().with_matching(steps=[LearnedStep(merge_at=0.9999, review_at=0.5)])


def test_a_preview_changes_nothing_and_foretells_the_result(sample):
    ws = sample.ws
    before, revision, last_match = sample.groups(), ws.revision(), ws.browse.figures.overview().last_match
    preview = ws.ruleset.preview(strict(ws))
    assert (ws.revision(), ws.rules(), ws.browse.figures.overview().last_match, ws.entities.check()) == (
        revision,
        Rules(),
        last_match,
        [],
    )
    report = ws.ruleset.apply(strict(ws), preview.revision)
    assert (preview.entities, preview.review_items[1]) == ((len(before), report.entities), report.review_items)
    assert preview.separated.entities == len(before - sample.groups()) > 0
    assert preview.in_doubt.entities == len(report.changes["in doubt"])
    assert preview.changed_values


def test_changed_golden_values_are_counted(desk):
    desk.load(
        """
        id,first_name,last_name,email,title,updated_at
        1,Ida,Renwick,ida@tarn.example,Senior Buyer,2026-01-01
        2,Ida,Renwick,ida@tarn.example,Chef,2026-02-01
        """
    )
    preview = desk.ws.ruleset.preview(Rules.from_toml('[survivorship.fields.title]\nrule = "longest"'))
    assert (preview.will_match, preview.value_examples) == (False, [("Ida Renwick", "Title", "Chef", "Senior Buyer")])
    assert desk.golden("crm:1")["title"] == "Chef"


def test_it_tells_who_would_be_parted_from_an_opt_out(desk):
    desk.load(
        "id,first_name,last_name,email,opted_out\n1,Ida,Renwick,ida@tarn.example,Yes\n2,Ida,Renwick,ida@tarn.example,"
    )
    asks_only = desk.ws.rules().with_matching(steps=[LearnedStep(then="review")])
    assert desk.ws.ruleset.preview(asks_only).parted_from_opt_out == 1


def test_a_preview_that_is_cancelled_or_inside_other_work_leaves_nothing(sample):
    ws, revision = sample.ws, sample.ws.revision()

    def cancel(step, done):
        if done > 0.7:
            raise CancelledError

    with pytest.raises(CancelledError):
        ws.ruleset.preview(strict(ws), cancel)
    with ws.together():
        ws.ruleset.preview(strict(ws))
    assert ws.revision() == revision


def test_rules_are_not_applied_on_an_outdated_preview(sample):
    preview = sample.ws.ruleset.preview(strict(sample.ws))
    sample.ws.review.postpone(sample.ws.review.queue.ids()[0])
    with pytest.raises(StewardError, match="Preview again"):
        sample.ws.ruleset.apply(strict(sample.ws), preview.revision)


@pytest.mark.parametrize(("review_at", "merge_at"), [(0.05, 0.9), (0.5, 0.5), (0.3, 0.9999), (0.2, 1)])
def test_the_tally_is_that_of_the_stored_pairs(sample, review_at, merge_at):
    pairs = [
        (probability(each.weight), each.caution)
        for each in sample.ws.entities.rebuilder().neighbourhood(None).pairs
        if each.weight >= -6.7
    ]
    tally = sample.ws.matcher.scores.read().tally(review_at, merge_at)
    assert tally.apart == sum(chance < review_at for chance, _ in pairs)
    assert tally.merge == sum(chance >= merge_at and not caution for chance, caution in pairs) * (merge_at < 1)
    assert tally.merge + tally.wait + tally.apart == len(pairs)
