"""What happens in the CRM or in the workspace after a preview, and reverting."""

import pytest

from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.connectors import Held
from tests.crm_push.crms import add_pair, outcomes


@pytest.fixture
def pair(crm, steward):
    """Two records that a steward has merged. The survivor lacks the duplicate's title and lead source."""
    ids = add_pair(crm, 0, source="Trade show")
    steward.connect()
    steward.merged_in = steward.merge(*ids)
    return ids


def stopped_before_the_merge(crm, steward):
    crm.at.before(crm.is_update, lambda: crm.at.before("", crm.use_up_quota, nth=2))
    result = steward.push()
    crm.next_day()
    assert result.push.unsent and not crm.at.merges
    return result


@pytest.mark.parametrize("field", ["phone", "remark"])
def test_a_changed_survivor_is_skipped_and_the_next_pull_frees_it(crm, steward, pair, field):
    crm.edit(pair[0], **{field: "+1 415 555 0199"})

    result = steward.push()
    assert outcomes(result) == ["update: skipped", "merge: skipped", "update: skipped"]
    assert f"was changed in {crm.title} since the last pull" in result.rows[0].why
    assert not crm.at.sent(crm.is_write)
    steward.pull()
    steward.push()
    assert crm.at.merges == [pair] and crm.value(pair[0], field) == "+1 415 555 0199"


def test_a_changed_record_still_gets_its_opt_out(crm, steward, pair):
    steward.suppress(pair[0])
    crm.edit(pair[0], title="Director", email="ada@elsewhere.example")

    assert outcomes(steward.push())[:4] == ["opt-out: sent", "opt-out: sent", "update: skipped", "merge: skipped"]
    assert crm.has_opted_out(pair[0]) and crm.value(pair[0], "title") == "Director"


def test_a_changed_or_deleted_duplicate_is_not_merged(crm, steward, pair):
    crm.edit(pair[1], city="Tarn")
    assert steward.push().rows[1].why.startswith("The duplicate was changed")
    crm.at.delete(pair[1])
    assert steward.push().rows[0].why.startswith("The duplicate has been deleted")
    assert not crm.at.merges


def test_an_opt_out_follows_a_record_that_someone_else_merged(crm, steward):
    keep, lose = add_pair(crm, 0)
    steward.connect()
    steward.suppress(lose)
    crm.at.merge(keep, lose)

    assert "opt-out: sent" in outcomes(steward.push())
    assert crm.has_opted_out(keep)


def test_an_opt_out_in_the_crm_since_the_pull_is_not_merged_away(crm, steward, pair):
    crm.opt_out(pair[1])
    steward.push()
    assert not crm.at.merges or crm.has_opted_out(pair[0])
    steward.pull()
    if not steward.preview().is_empty:
        steward.push()
    assert crm.at.merges and crm.has_opted_out(pair[0])


def test_an_opt_out_since_the_preview_reaches_the_survivor_first(crm, steward, pair):
    preview = steward.preview()
    steward.suppress(pair[1])
    crm.at.before(crm.is_merge, lambda: seen.append(crm.has_opted_out(pair[0])))
    seen = []

    steward.service.send(preview)
    assert seen == [True] and crm.has_opted_out(pair[0])


def test_a_merge_waits_for_its_opt_out(crm, steward, pair):
    steward.suppress(pair[1])
    crm.refuse(crm.is_opt_out, times=99)

    result = steward.push()
    assert outcomes(result) == ["opt-out: failed", "opt-out: failed", "update: sent", "merge: failed", "update: failed"]
    assert result.rows[3].why.startswith("The merge waits until the survivor has the opt-out.")
    crm.at.faults.clear()
    assert not steward.service.retry(result.push.id).push.failed
    assert crm.at.merges == [pair] and crm.has_opted_out(pair[0])


def test_a_merge_waits_for_the_values_that_it_would_lose(crm, steward, pair):
    crm.refuse(crm.is_update)

    result = steward.push()
    assert outcomes(result) == ["update: failed", "merge: failed", "update: failed"]
    assert "Ask sales first" in result.rows[0].why and not crm.at.merges
    steward.service.retry(result.push.id)
    assert crm.at.merges == [pair] and crm.value(pair[0], "title") == "Curator"


@pytest.mark.parametrize("how", ["undo", "split", "another survivor"])
def test_a_change_of_mind_cancels_what_is_unsent(crm, steward, pair, how):
    result = stopped_before_the_merge(crm, steward)
    refs = list(map(steward.ref, pair))
    if how == "undo":
        steward.ws.history.undo(steward.merged_in)
    elif how == "split":
        steward.ws.review.split([refs[:1], refs[1:]])
    else:
        steward.ws.review.locks.choose_survivor(refs[1])

    assert outcomes(steward.finish(result))[1:] == ["merge: cancelled", "update: cancelled"]
    assert not crm.at.merges


def test_another_window_can_decide_while_a_request_is_out(crm, steward, pair):
    def split_and_push():
        with Workspace.open(steward.ws.path) as other:
            try:
                other.connectors.push.send(other.connectors.push.preview(steward.source))
            except StewardError as error:
                said.append(str(error))
            other.review.split([[steward.ref(each)] for each in pair])

    said = []
    crm.at.before(crm.is_update, split_and_push)
    assert outcomes(steward.push()) == ["update: sent", "merge: cancelled", "update: cancelled"]
    assert said == ["Another window or command is pushing. Wait until it has finished."]


def test_a_lifted_opt_out_is_not_sent(crm, steward, pair):
    action = steward.suppress(pair[0])
    preview = steward.preview(merges="none")
    steward.ws.history.undo(action, reason="The wrong Ada")

    assert outcomes(steward.service.send(preview))[:2] == ["opt-out: cancelled"] * 2
    assert not crm.at.sent(crm.is_opt_out)


def test_undoing_a_pushed_merge_says_that_the_crm_keeps_it(crm, steward, pair):
    result = steward.push()
    says = f"The CRM keeps 1 merge that you pushed to {crm.title}"
    assert says in steward.ws.history.undo(steward.merged_in).message
    steward.ws.history.redo()
    assert says in steward.ws.review.split([[steward.ref(each)] for each in pair]).message
    with pytest.raises(StewardError, match="cannot be undone"):
        steward.ws.history.undo(result.push.id)

    steward.lock(pair[1], "title", "Potter")
    assert steward.preview().held == {Held.MERGED_AWAY: 1}


def test_an_erasure_clears_the_outbox_and_names_the_crm(crm, steward):
    merged, waiting = add_pair(crm, 0, remark="Met at the regatta"), add_pair(crm, 1)
    steward.connect()
    steward.merge(*merged)
    steward.push()
    steward.merge(*waiting)
    preview = steward.preview()

    for ids in (merged, waiting):
        (place,) = steward.ws.privacy.erase(steward.ref(ids[0])).crms
        assert place.startswith(f"{crm.title} (")
    assert not steward.service.send(preview).rows and len(crm.at.merges) == 1
    steward.desk.reopen()
    stored = steward.ws.path.read_bytes()
    assert not any(each.encode() in stored for each in ("regatta", "Quill", "Rowan", *merged))


def test_a_revert_takes_back_values_but_no_opt_out_or_merge(crm, steward, pair):
    steward.suppress(pair[0])
    steward.lock(pair[0], "phone", "")
    steward.lock(pair[0], "first_name", "Adeline")
    result = steward.push()
    crm.edit(pair[0], first="Addie")

    reverted = steward.revert(result)
    assert [crm.value(pair[0], each) for each in ("title", "phone", "first")] == ["", "+1 415 555 0100", "Addie"]
    assert reverted.rows[-1].why == f"Changed in {crm.title} since, and left as it is: First Name."
    assert crm.has_opted_out(pair[0]) and len(crm.at.merges) == 1
    with pytest.raises(StewardError, match="no update to revert"):
        steward.revert(reverted)


@pytest.mark.parametrize("pulls", [False, True])
def test_the_next_push_does_not_redo_what_was_reverted(crm, steward, pair, pulls):
    result = steward.push(merges="none")
    steward.revert(result)
    if pulls:
        steward.pull()

    preview = steward.preview(merges="none")
    assert preview.is_empty and preview.remarks == ["Not sent: 1 change that you reverted."]
    steward.push(merges="none", redo_reverted=True)
    assert crm.value(pair[0], "title") == "Curator"


def test_stewards_own_writes_are_no_change_even_in_the_crms_spelling(crm, steward, pair):
    steward.lock(pair[0], "email", "Ada@Quill.Example.org")
    steward.push(merges="none")
    steward.lock(pair[0], "title", "Director")

    assert [each.old for each in steward.preview(merges="none").lines] == ["Curator"]
    assert all(each.state.is_done for each in steward.push().rows)
    steward.pull()
    assert steward.preview().is_empty


@pytest.mark.parametrize("someone_edits", [False, True])
def test_a_push_does_not_make_an_old_record_the_newest(crm, steward, someone_edits):
    keep, lose = add_pair(crm, 0, title="")
    crm.edit(keep, title="Intern")
    steward.connect()
    steward.desk.load(
        "id,first name,last name,title,updated\n1,Ada,Quill,Director,2026-12-01", "events", id_column="id"
    )
    steward.ws.review.merge([steward.ref(keep), steward.ref(lose), "events:1"])
    steward.ws.review.locks.choose_survivor(steward.ref(keep))
    steward.suppress(keep)
    crm.at.wait(days=400)

    assert steward.push(overwrite="never").push.count("sent") == 3
    if someone_edits:
        crm.edit(keep, city="Tarn")
    steward.pull()
    assert steward.desk.golden("events:1")["title"] == ("Intern" if someone_edits else "Director")
