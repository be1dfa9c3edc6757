"""The lists to follow up agree with their exports, and stay true as decisions are made."""

import pytest

from steward.model.records import entity_id

NAMES = ["disputes", "due", "job-changes"]
FILE = """\
id,First name,Last name,Email,Title,Company,Last modified
1,Ida,Renwick,ida@tarn.example,Buyer,Tarn,2020-01-01
2,Una,Bell,una@fen.example,Chemist,Fen,2020-03-01
3,Ida,Renwick,ir@norvik.example,Planner,Norvik,2020-02-01
"""


@pytest.fixture
def stale(desk):
    desk.load(FILE)
    desk.ws.review.locks.edit("crm:2", "title", "Lead")
    desk.load(FILE.replace("Chemist,Fen,2020-03-01", "Director,Weir,2020-06-01"))
    return desk


@pytest.mark.parametrize("name", NAMES)
def test_a_list_has_a_reason_for_each_row_of_its_export(stale, name):
    listed = stale.ws.review.follow_ups.read(name)
    exported = sorted(row["entity_id"] for row in stale.export(name))
    assert exported and sorted(entity_id(key) for key, row in listed.rows.items() for _ in row.reasons) == exported


@pytest.mark.parametrize("name", NAMES)
def test_updating_a_list_gives_what_reading_it_again_does(stale, name):
    review, history = stale.ws.review, stale.ws.history
    listed = review.follow_ups.read(name)
    for change in (
        lambda: review.merge(["crm:1", "crm:3"]),
        lambda: review.locks.edit("crm:2", "title", "Director"),
        lambda: review.locks.edit("crm:1", "email", "ir@norvik.example"),
        lambda: history.undo(history.next_undo().id),
        lambda: history.undo(history.next_undo().id),
        lambda: review.split([["crm:1"], ["crm:3"]]),
    ):
        change()
        listed, afresh = review.follow_ups.updated(listed), review.follow_ups.read(name)
        assert list(listed.rows.items()) == list(afresh.rows.items())
    stale.load(FILE.replace("Buyer", "Senior Buyer"))
    assert review.follow_ups.updated(listed) is None
