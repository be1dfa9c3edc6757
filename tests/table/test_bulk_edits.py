import pytest

from steward.support.errors import StewardError
from steward.workspace.lists import EntryOptions
from tests.table.rows import names, wanted


def in_view(desk, **columns):
    return desk.ws.table.rows.view(None, wanted(**columns)).entities()


def test_setting_is_one_action_that_yields_to_locks_and_reaches_the_crm(people):
    edits, before = people.ws.table.edits, people.export("golden")
    people.ws.review.locks.edit("crm:5", "region", "Oregon")
    preview = edits.preview_set(in_view(people, country={"values": ["US"]}), "State or region", " CA ")

    assert (preview.counts, dict(preview.skipped)) == ([("Calif.", "CA", 1)], {"locked": 1, "already so": 1})
    assert edits.apply(preview).message.startswith("Set State or region to “CA” for 1 person, as a lock.")
    assert [people.golden(f"crm:{n}")["region"] for n in (1, 5, 6)] == ["CA", "Oregon", "CA"]
    assert people.entity("crm:1").records[0].values["region"] == "Calif."
    assert {row["id"]: row["State"] for row in people.export("crm-updates")} == {"1": "CA", "5": "Oregon"}
    people.ws.history.undo()
    people.ws.history.undo()
    assert people.export("golden") == before


def test_clearing_leaves_empty_rows_free_for_next_week_and_unlocking_takes_it_back(people):
    edits = people.ws.table.edits
    edits.apply(edits.preview_set(in_view(people), "region", ""))

    assert names(people, region={"filled": True}) == []
    assert names(people, locked_field={"values": ["region"]}) == ["Ada", "Émile", "fen"]
    edits.apply(edits.preview_unlock(in_view(people), "region"))
    assert names(people, region={"filled": True}) == ["Ada", "Émile", "fen"]


def test_a_row_that_changed_after_the_preview_is_left_alone(people):
    edits = people.ws.table.edits
    preview = edits.preview_set(in_view(people, title={"words": "Buyer"}), "title", "Purchaser")
    people.ws.review.locks.edit("crm:6", "title", "Owner")

    assert "changed since the preview: 1" in edits.apply(preview).message
    assert [people.golden(f"crm:{n}")["title"] for n in (5, 6)] == ["Purchaser", "Owner"]


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("email", "one@all.example", "one value for many"),
        ("Renewal Date", "soon", "not a date"),
        ("x", "", "no field"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(people, field, value, message):
    with pytest.raises(StewardError, match=message):
        people.ws.table.edits.preview_set(in_view(people), field, value)


def test_approving_skips_open_questions_and_teaches_the_matcher_nothing(sample):
    view, items = sample.ws.table.rows.view(facets=["status"]), sample.ws.review.queue.length()
    preview = sample.ws.table.edits.preview_approve(view.entities())
    sample.ws.table.edits.apply(preview)

    assert sample.ws.review.queue.decided_today() == 0
    in_review = view.facets["status"].values["review"]
    assert dict(preview.skipped) == {"in an open question": in_review}
    assert sample.ws.table.rows.view(facets=["status"]).facets["status"].values == {
        "approved": len(view) - in_review,
        "review": in_review,
    }
    assert (sample.ws.review.queue.length(), sample.ws.match().refit, sample.ws.entities.check()) == (
        items,
        "",
        [],
    )


def test_suppressing_keeps_them_off_the_send_list_even_if_edited_since(people):
    edits = people.ws.table.edits
    preview = edits.preview_suppress(in_view(people, country={"values": ["Germany"]}), EntryOptions("competitor"))
    people.ws.review.merge(["crm:1", "crm:2"])
    edits.apply(preview)

    assert [row["first_name"] for row in people.export("send-list")] == ["Émile"]
    people.ws.history.undo()
    assert len(people.export("send-list")) == 3
