"""Requests to erase someone, and the opt-outs that must arrive with them."""

import pytest

from steward.workspace import Workspace
from steward.workspace.backups import restore
from steward.workspace.lists import EntryOptions
from tests.team import PEOPLE, Team, bytes_of, queue_of

COMPLAINT = EntryOptions("complaint")
NEW = "jon@new.example"


@pytest.fixture
def team(desk):
    desk.load(PEOPLE)
    with Team(desk) as team:
        yield team


def is_mailed_once_imported(team, address, name="Pia,Quill"):
    team.desk.load(f"id,first_name,last_name,email\n1,{name},{address}", "fair")
    return address in team.mailed()


def restored(team, backup):
    path = team.ws.path
    team.ws.close()
    restore(path, backup)
    team.desk.ws = Workspace.open(path, "tester")


def asked(team):
    return [(each.author, each.refs) for each in team.ws.exchange.erasure_requests()]


@pytest.mark.parametrize("answer", ["confirm", "decline", "restore"])
def test_the_opt_out_of_an_address_typed_for_someone_erased_there_arrives(team, answer):
    robin, backup = team.give("Robin"), team.ws.backups.save(team.desk.folder / "b.steward-backup")
    robin.review.locks.edit("crm:4", "email", NEW)
    robin.lists.add_entities(["crm:4"], COMPLAINT)
    robin.privacy.erase("crm:4")
    report = team.take(robin)
    assert (report.counts, report.warnings) == ({"opt-outs": 1, "erasure requests": 1}, [])
    if answer == "confirm":
        team.ws.privacy.erase("crm:4")
    elif answer == "decline":
        team.ws.history.undo(team.ws.exchange.erasure_requests()[0].action)
    else:
        restored(team, backup.path)
    assert NEW.encode() not in bytes_of(team.ws.path) and not is_mailed_once_imported(team, NEW)


def test_once_confirmed_they_are_known_by_an_address_that_only_the_hand_out_had(team):
    robin = team.give("Robin")
    robin.review.locks.edit("crm:4", "email", NEW)
    robin.privacy.erase("crm:4")
    team.take(robin)
    team.ws.privacy.erase("crm:4")
    assert not is_mailed_once_imported(team, NEW, "Jon,Varga") and NEW.encode() not in bytes_of(team.ws.path)


def test_the_opt_out_of_someone_erased_by_address_alone_arrives(team):
    robin = team.give("Robin")
    robin.lists.add_text(NEW, COMPLAINT)
    robin.privacy.erase(NEW)
    report = team.take(robin)
    assert report.counts == {"opt-outs": 1} and "by an address alone" in report.warnings[0]
    assert team.take(robin).is_empty and not is_mailed_once_imported(team, NEW)


def test_a_merge_with_someone_erased_meanwhile_is_a_request_and_approves_nobody(team):
    robin = team.give("Robin")
    robin.review.merge(["crm:4", "crm:5"])
    robin.review.approve(["crm:4"])
    team.ws.privacy.erase("crm:5")
    assert team.take(robin).counts == {"erasure requests": 1} and asked(team) == [("Robin", ["crm:4"])]
    assert team.desk.entity("crm:4").status == "single" and "jon@varga.example" not in team.mailed()
    (request,) = team.ws.exchange.erasure_requests()
    assert "since been erased" in request.remark and team.take(robin).is_empty
    team.ws.history.undo(request.action)
    assert team.take(robin).is_empty and "jon@varga.example" in team.mailed()


@pytest.mark.parametrize("is_undone", [False, True])
def test_a_merge_that_was_taken_back_there_asks_nothing(team, is_undone):
    robin = team.give("Robin")
    robin.review.merge(["crm:4", "crm:5"])
    robin.history.undo() if is_undone else robin.review.split([["crm:4"], ["crm:5"]])
    team.ws.privacy.erase("crm:5")
    team.take(robin)
    assert asked(team) == [] and "jon@varga.example" in team.mailed()


@pytest.mark.parametrize("how", ["undo", "restore"])
def test_only_declining_ends_a_request(team, how):
    robin = team.give("Robin")
    robin.privacy.erase("crm:4")
    team.ws.review.reject(["crm:4", "crm:5"])
    backup = team.ws.backups.save(team.desk.folder / "b.steward-backup")
    report = team.take(robin)
    team.ws.history.undo(report.action) if how == "undo" else restored(team, backup.path)
    assert asked(team) == [("Robin", ["crm:4"])] and "jon@varga.example" not in team.mailed()
    assert team.take(robin).is_empty and len(asked(team)) == 1
    team.ws.history.undo(team.ws.exchange.erasure_requests()[0].action)
    assert asked(team) == [] and "jon@varga.example" in team.mailed()


def test_a_restore_to_before_their_import_holds_their_address(desk):
    desk.load("id,first_name,last_name,email\n1,Pia,Quill,pia@quill.example", "old")
    backup = desk.ws.backups.save(desk.folder / "b.steward-backup")
    desk.load(PEOPLE)
    with Team(desk) as team:
        robin = team.give("Robin")
        robin.privacy.erase("crm:4")
        team.take(robin)
        for _ in "12":
            restored(team, backup.path)
        assert not is_mailed_once_imported(team, "jon@varga.example", "Jon,Varga")


def test_one_confirmation_erases_every_record_of_a_request(team):
    robin = team.give("Robin")
    robin.review.merge(["crm:4", "crm:5"])
    robin.privacy.erase("crm:4")
    team.take(robin)
    assert "if you decline, answer those again" in team.ws.exchange.erasure_requests()[0].remark
    plan = team.ws.privacy.plan_erasure("crm:5")
    assert (plan.records, plan.possible_duplicates, len(plan.past_exports)) == (["crm:5", "crm:4"], [], 1)
    team.ws.privacy.erase("crm:5", plan.seen)
    assert asked(team) == [] and b"varga" not in bytes_of(team.ws.path)
    assert team.ws.entities.check() == [] and queue_of(team.ws, "Robin") == {"1+2", "6+7"}


@pytest.mark.parametrize("where", ["here", "there", "hand-in"])
def test_an_address_typed_for_someone_who_then_opted_out_stays_blocked_after_an_undo(team, where):
    workspace = team.ws if where == "here" else team.give("Robin")
    edit = workspace.review.locks.edit("crm:4", "email", NEW)
    workspace.lists.add_entities(["crm:4"], COMPLAINT)
    if where != "hand-in":
        assert "stays blocked" in workspace.history.undo(edit.action).message
    if where != "here":
        team.ws.history.undo(team.take(workspace).action)
    assert not is_mailed_once_imported(team, NEW)


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_a_restore_brings_back_no_request_that_was_made_and_answered_since(team, is_confirmed):
    robin, backup = team.give("Robin"), team.ws.backups.save(team.desk.folder / "b.steward-backup")
    robin.privacy.erase("crm:4")
    team.take(robin)
    (request,) = team.ws.exchange.erasure_requests()
    team.ws.privacy.erase("crm:4") if is_confirmed else team.ws.history.undo(request.action)
    restored(team, backup.path)
    assert asked(team) == [] and (b"jon@varga" in bytes_of(team.ws.path)) != is_confirmed
