"""Lost answers, quotas, stopping and restoring: nothing is sent twice, and nothing is dropped."""

import pytest

from steward.support.errors import CancelledError
from steward.workspace.backups import restore
from tests.crm_push.crms import add_pair, outcomes


@pytest.fixture
def pairs(crm, steward):
    found = [add_pair(crm, number, source="Trade show") for number in range(3)]
    steward.connect()
    for pair in found:
        steward.merge(*pair)
    steward.suppress(found[0][0])
    return found


def check_all_arrived_once(crm, steward, pairs, attempts=3):
    assert sorted(crm.at.merges) == pairs and len(crm.at.sent(crm.is_merge)) == attempts
    assert crm.has_opted_out(pairs[0][0])
    assert {(crm.value(keep, "title"), crm.value(keep, "source")) for keep, _ in pairs} == {("Curator", "Trade show")}
    steward.pull()
    assert steward.preview().is_empty


@pytest.mark.parametrize("request_type", ["is_opt_out", "is_update", "is_merge"])
def test_a_write_whose_answer_was_lost_is_found_by_reading(crm, steward, pairs, request_type):
    crm.at.drop(getattr(crm, request_type), applied=True)

    result = steward.push()
    assert not result.push.stopped and all(each.state.is_done for each in result.rows)
    # HubSpot's adapter repeats an opt-out before a merge, to be sure, which changes nothing.
    writes = [each.body for each in crm.at.sent(crm.is_write) if crm.title == "Salesforce" or not crm.is_opt_out(each)]
    assert len(set(writes)) == len(writes)
    check_all_arrived_once(crm, steward, pairs)
    steward.revert(result)


@pytest.mark.parametrize("request_type", ["is_update", "is_merge"])
def test_a_write_that_never_arrived_goes_in_the_next_run(crm, steward, pairs, request_type):
    crm.at.drop(getattr(crm, request_type), applied=False)

    result = steward.push()
    assert "can go on later" in result.push.stopped and len(crm.at.sent(getattr(crm, request_type))) == 1
    steward.finish(result)
    check_all_arrived_once(crm, steward, pairs, 3 + (request_type == "is_merge"))


@pytest.mark.parametrize("then", ["go on", "push anew", "pull, and push anew"])
def test_a_used_up_quota_stops_the_push_between_a_merge_and_its_values(crm, steward, pairs, then):
    crm.at.before(crm.is_merge, lambda: crm.at.before("", crm.use_up_quota), nth=2)

    result = steward.push()
    assert "can go on later" in result.push.stopped and not result.push.failed and len(crm.at.merges) == 2
    crm.next_day()
    if "pull" in then:
        steward.pull()
    steward.finish(result if then == "go on" else steward.push())
    assert not any(each.unsent for each in steward.service.pushes())
    check_all_arrived_once(crm, steward, pairs)


def test_a_steward_can_stop_it_and_go_on(crm, steward, pairs):
    def stop_after_a_merge(step, done):
        if crm.at.merges:
            raise CancelledError

    result = steward.service.send(steward.preview(), progress=stop_after_a_merge)
    assert result.push.stopped == "You stopped it." and len(crm.at.merges) == 1
    steward.finish(result)
    check_all_arrived_once(crm, steward, pairs)


@pytest.mark.parametrize("backup_from", ["before the push", "half way"])
@pytest.mark.parametrize("is_lost", [False, True], ids=["over the workspace", "the workspace is lost"])
def test_a_restore_sends_nothing_twice(crm, steward, pairs, tmp_path, backup_from, is_lost):
    path, backup = steward.ws.path, tmp_path / "saved.steward-backup"
    if backup_from == "before the push":
        steward.ws.backups.save(backup)
    crm.at.drop(crm.is_merge, applied=False, nth=2)
    result = steward.push()
    if backup_from == "half way":
        steward.ws.backups.save(backup)
    steward.finish(result)
    steward.ws.close()
    if is_lost:
        path.unlink()
    restore(path, backup)
    steward.desk.reopen()
    writes = len(crm.at.sent(crm.is_write))

    if is_lost:
        assert {each.state for each in steward.push().rows if each.duplicate} == {"already there"}
    else:
        assert steward.preview().is_empty and len(steward.service.merged_away()) == 3
        assert steward.service.result(result.push.id).push.can_be_reverted
    assert len(crm.at.sent(crm.is_write)) == writes
    check_all_arrived_once(crm, steward, pairs, attempts=4)


def test_a_restore_to_before_an_approval_cancels_its_merge(crm, steward, tmp_path):
    pair, backup = add_pair(crm, 0), tmp_path / "saved.steward-backup"
    steward.connect()
    steward.ws.backups.save(backup)
    steward.merge(*pair)
    crm.at.drop(crm.is_merge, applied=False)
    result = steward.push()
    restore(steward.ws.path, backup)

    assert outcomes(steward.finish(result)) == ["update: sent", "merge: cancelled"]
    assert not crm.at.merges


@pytest.mark.parametrize("crm", ["salesforce"], indirect=True)
def test_a_locked_record_is_read_again_and_tried_once_more(crm, steward, pairs):
    crm.at.refuse(pairs[1][0], "UNABLE_TO_LOCK_ROW", times=1)
    crm.at.refuse(pairs[2][1], "UNABLE_TO_LOCK_ROW", times=2)

    result = steward.push()
    assert [each.state for each in result.rows[-6:]] == ["sent"] * 4 + ["failed"] * 2
    steward.service.retry(result.push.id)
    check_all_arrived_once(crm, steward, pairs, attempts=5)


def test_an_expired_token_stops_the_push_and_loses_nothing(crm, steward, pairs):
    token = crm.at.token
    crm.at.before(crm.is_merge, lambda: setattr(crm.at, "token", "another"), nth=2)

    result = steward.push()
    assert result.push.unsent and not result.push.failed and token not in result.summary
    crm.at.token = token
    steward.finish(result)
    check_all_arrived_once(crm, steward, pairs, attempts=4)
