"""Filtering the queue, and answering what it shows in bulk."""

import pytest

from steward.support.errors import StewardError
from steward.workspace.review import QueueFilter, bulk
from tests.gui.people import RULES

HEADER = "id,first_name,last_name,email,title,opted_out\n"
TWINS = HEADER + "1,Sam,Ferrowby,,Analyst,\n2,Sam,Ferrowby,,Analyst,Yes\n3,Ida,Renwick,,,\n4,Ida,Renwick,,,\n"


def views(ws, **bounds):
    return [ws.browse.review_item(item) for item in ws.review.queue.ids(only=QueueFilter(**bounds))]


def test_each_filter_keeps_exactly_the_items_that_it_describes(sample):
    everything, reason = views(sample.ws), next(iter(sample.ws.review.queue.reasons()))
    for bounds, holds in (
        ({"lowest_percent": 40, "highest_percent": 90}, lambda view: 0.395 <= view.item.probability < 0.905),
        ({"fewest_records": 3, "most_records": 3}, lambda view: len(view.records) == 3),
        ({"source": "event"}, lambda view: any(record.source == "event" for record in view.records)),
        ({"reason": reason}, lambda view: view.item.reason == reason),
    ):
        expected = [view.item for view in everything if holds(view)]
        assert 0 < len(expected) < len(everything)
        assert [view.item for view in views(sample.ws, **bounds)] == expected


def test_the_queue_sorts_by_source_and_by_name(sample):
    ws = sample.ws
    sources = [
        sorted({each.source for each in ws.browse.review_item(item).records})
        for item in ws.review.queue.ids(order="source")
    ]
    assert sources == sorted(sources)
    sample.load(HEADER + "1,zyx,Quillon,,,\n2,zyx,Quillon,,,\n3,aab,Xander,,,\n4,aab,Xander,,,", "extra")
    order = ws.review.queue.ids(order="name")
    rows = ws.review.queue.rows(order)
    assert (rows[order[0]].label, rows[order[-1]].label) == ("aab Xander", "zyx Quillon")


def test_an_item_raised_by_ones_own_step_passes_no_limit_on_probability(desk):
    desk.load(TWINS)
    desk.use(RULES)
    assert len(desk.ws.review.queue.ids()) == 2
    assert views(desk.ws, lowest_percent=1) == views(desk.ws, highest_percent=100) == []


@pytest.mark.parametrize("accept", [True, False])
def test_it_is_one_action_that_one_undo_takes_back(sample, accept):
    ws, before = sample.ws, (sample.groups(), sample.questions())
    preview = ws.review.bulk.preview(ws.review.queue.ids(), accept)
    assert f"{'under' if accept else 'over'} 50% likely" in preview.warning
    outcome = ws.review.bulk.decide(preview)
    for item in preview.items:
        is_merged = len(ws.entities.get([group[0] for group in item.seen])) == 1
        assert is_merged == (accept and not item.conflict)
    assert ws.entities.check() == []
    sample.reopen()
    assert sample.ws.history.next_undo().id == outcome.action
    sample.ws.history.undo()
    assert (sample.groups(), sample.questions()) == before


def test_clashing_locks_are_skipped_and_a_spreading_opt_out_is_told(desk):
    desk.load(TWINS)
    desk.ws.review.locks.edit("crm:3", "title", "Buyer")
    desk.ws.review.locks.edit("crm:4", "title", "Chef")
    preview = desk.ws.review.bulk.preview(desk.ws.review.queue.ids(), accept=True)
    assert preview.skipped == {bulk.CLASHING_LOCKS: 1}
    assert "In 1 item, an opt-out" in preview.warning
    desk.ws.review.bulk.decide(preview)
    assert desk.groups() == {"1+2", "3", "4"} and desk.entity("crm:1").opted_out


def test_a_hard_conflict_is_skipped(sample):
    header = "id,first_name,last_name,suffix,email,phone\n"
    twice = "1,Odo,Quillon,Jr,odo@quillon.example,202-555-0171\n2,Odo,Quillon,Sr,odo@quillon.example,202-555-0171"
    sample.load(header + twice, "extra")
    assert sample.ws.review.bulk.preview(sample.ws.review.queue.ids("quillon"), accept=True).skipped == {
        bulk.HARD_CONFLICT: 1
    }


def test_an_initial_that_fits_two_people_does_not_merge_them_in_bulk(sample):
    review = sample.ws.review
    items = review.queue.ids("caldleigh")
    (item,) = [each for each in review.bulk.preview(items, accept=True).items if "Megan" in each.label]
    assert (item.label, item.conflict) == ("Maya Caldleigh / Megan Caldleigh / M. Caldleigh", bulk.AMBIGUOUS)
    assert item.probability == pytest.approx(0.5, abs=0.05)  # M. can be only one of the two
    assert item.id in [each.id for each in review.bulk.preview(items, accept=False).answered]


def test_a_record_that_fits_more_than_one_is_skipped(desk):
    desk.load(HEADER + "1,Ida,Renwick,ida@tarn.example,,\n2,Ida,Renwick,ida@tarn.example,,")
    desk.ws.review.split([["crm:1"], ["crm:2"]])
    desk.load(HEADER + "1,Ida,Renwick,ida@tarn.example,,", "fair")
    assert desk.ws.review.bulk.preview(desk.ws.review.queue.ids(), accept=True).skipped == {bulk.AMBIGUOUS: 1}


def test_an_id_that_changed_hands_is_skipped(desk):
    rows = HEADER + "1,Ida,Renwick,ida@tarn.example,,\n2,Ida,Renwick,ida@tarn.example,,\n3,Bo,Vale,bo@fen.example,,"
    desk.load(rows)
    desk.load(rows.replace("2,Ida,Renwick,ida@tarn", "2,Lars,Okonma,lars@weir"))
    preview = desk.ws.review.bulk.preview(desk.ws.review.queue.ids(), accept=True)
    assert preview.skipped == {bulk.CHANGED_ID: 1}
    revision = desk.ws.revision()
    with pytest.raises(StewardError, match="None of these"):
        desk.ws.review.bulk.decide(preview)
    assert desk.ws.revision() == revision


def test_what_changed_after_the_preview_is_skipped(desk):
    desk.load(TWINS)
    preview = desk.ws.review.bulk.preview(desk.ws.review.queue.ids(), accept=True)
    desk.ws.review.reject(["crm:3", "crm:4"])
    assert f"{bulk.STALE}: 1" in desk.ws.review.bulk.decide(preview).message
    assert desk.groups() == {"1+2", "3", "4"}


def test_bulk_answers_teach_nothing_and_are_no_spot_check(sample, monkeypatch):
    ws = sample.ws
    monkeypatch.setattr("steward.workspace.matcher.service.REFIT_AFTER_ANSWERS", 1)
    ws.review.bulk.decide(ws.review.bulk.preview(ws.review.queue.ids(), accept=True))
    assert ws.review.queue.decided_today() > 1
    assert ws.matcher._answers() == {}
    assert ws.match().refit == ""


def test_a_bulk_accept_does_not_answer_a_spot_check(desk):
    desk.load(HEADER + "1,Ida,Renwick,ida@tarn.example,,\n2,Ida,Renwick,ida@tarn.example,,")
    desk.use(RULES)
    desk.ws.review.spot_checks.draw()
    desk.load(HEADER + "1,Ina,Renwick,ina@fen.example,,", "fair")
    desk.ws.review.bulk.decide(desk.ws.review.bulk.preview(desk.ws.review.queue.ids(), accept=True))
    check = desk.ws.review.spot_checks.latest()
    assert (check.right, len(check.open)) == (0, 1)
