"""What a hand-in brings, what it refuses, and how it is undone."""

import shutil

import pytest

from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.backups import restore
from steward.workspace.exchange import CHANGED_SINCE
from steward.workspace.lists import EntryOptions
from tests.desk import Desk, ruin_table
from tests.team import PEOPLE, Team, bytes_of, dump, queue_of

COMPLAINT = EntryOptions("complaint")


@pytest.fixture
def team(desk):
    desk.load(PEOPLE)
    with Team(desk) as team:
        yield team


def test_each_decision_comes_back_once_with_its_author_time_and_note(team):
    robin = team.give("Robin")
    robin.review.merge(["crm:1", "crm:2"], note="Rang her")
    robin.review.locks.edit("crm:1", "first_name", "Mirabel")
    robin.review.locks.choose_survivor("crm:2")
    robin.review.reject(["crm:4", "crm:5"])
    robin.review.approve(["crm:4"])
    robin.review.split([["crm:6"], ["crm:7"]])
    robin.lists.add_entities(["crm:1"], COMPLAINT)
    team.ws.imports.names.rename("crm", "salesforce")
    before = dump(team.ws.path)
    preview = team.ws.exchange.preview(robin.path)
    assert dump(team.ws.path) == before
    assert (
        preview.summary
        == team.take(robin).summary
        == (
            "From Robin's hand-out: 1 merge, 1 split, 1 rejection, 1 approval, 1 lock, 1 survivor choice, 1 note and "
            "1 opt-out."
        )
    )
    theirs, ours = ([(a.at, a.author, a.type, a.note) for a in each.history.actions(7)] for each in (robin, team.ws))
    assert ours == theirs
    mira = team.desk.entity("salesforce:1")
    assert (mira.values["first_name"], mira.survivor.record.ref, mira.locks[0].author) == (
        "Mirabel",
        "salesforce:2",
        "Robin",
    )
    before = dump(team.ws.path)
    assert team.take(robin).is_empty and dump(team.ws.path) == before
    assert queue_of(team.ws) == set() and "mira@okell.example" not in team.mailed()
    (made,) = team.ws.exchange.hand_outs()
    assert (made.size, made.held, made.answered, bool(made.handed_in_at)) == (3, 0, 3, True)


def test_a_later_hand_in_brings_undos_and_redos_and_an_older_copy_takes_nothing_back(team):
    robin = team.give("Robin")
    merge = robin.review.merge(["crm:1", "crm:2"])
    team.take(robin)
    robin._core.store.connection.empty_journal()
    older = shutil.copy(robin.path, team.desk.folder / "older.steward")
    robin.history.undo()
    robin.review.merge(["crm:4", "crm:5"])
    report = team.take(robin)
    assert (report.counts, report.already) == ({"merges": 1, "undos": 1}, 1)
    assert team.ws.exchange.hand_in(older).is_empty and not team.together("crm:1", "crm:2")
    assert queue_of(team.ws, "Robin") == {"1+2", "6+7"}
    robin.history.redo(merge.action)
    assert team.take(robin).counts == {"redos": 1} and team.together("crm:1", "crm:2")


def test_a_hand_in_is_undone_as_a_whole_less_its_opt_outs_and_can_be_handed_in_again(team):
    robin = team.give("Robin")
    robin.review.merge(["crm:1", "crm:2"])
    robin.lists.add_entities(["crm:4"], COMPLAINT)
    robin.lists.add_entities(["crm:6"], EntryOptions("competitor"))
    first = team.take(robin)
    robin.history.undo(robin.exchange.label.action + 1)
    team.take(robin)
    with pytest.raises(StewardError, match="handed in again"):
        team.ws.history.undo(first.action)
    team.ws.history.undo()
    assert team.together("crm:1", "crm:2")
    assert "opt-outs that it brought still hold" in team.ws.history.undo().message
    assert not team.together("crm:1", "crm:2") and team.ws.lists.sizes() == {"Complained": 1}
    with pytest.raises(StewardError, match="hand-in that is undone"):
        team.ws.history.redo(first.action + 1)
    team.ws.history.redo()
    assert team.together("crm:1", "crm:2") and team.ws.entities.check() == []
    team.ws.history.undo()
    robin.history.redo()
    assert team.take(robin).counts == {"merges": 1, "list entries": 1}
    assert team.together("crm:1", "crm:2") and team.ws.lists.sizes() == {"Competitors": 1, "Complained": 1}
    with pytest.raises(StewardError, match="handed in again"):
        team.ws.history.redo(first.action)


def test_an_opt_out_applies_though_it_was_undone_or_lifted_there(team):
    team.ws.lists.add_text("lena@thorsby.example", COMPLAINT)
    robin = team.give("Robin")
    robin.lists.remove(robin.lists.find("lena"), "She asked")
    robin.lists.add_entities(["crm:1"], COMPLAINT)
    robin.history.undo(reason="Wrong person")
    robin.review.locks.edit("crm:4", "email", "jon@new.example")
    robin.lists.add_text("jon@new.example", COMPLAINT)
    report = team.take(robin)
    assert [each.partition(".")[0] for each in report.warnings] == [
        "Robin undid 1 opt-out",
        "Robin lifted 1 opt-out entry",
    ]
    team.ws.history.undo()
    assert team.mailed() == {"cleo@sayle.example"}


@pytest.mark.parametrize("by_robin", [False, True])
def test_taking_back_a_typed_address_keeps_the_opt_out_that_came_for_it(team, by_robin):
    robin = team.give("Robin")
    robin.review.locks.edit("crm:4", "email", "jon@new.example")
    first = team.take(robin)
    team.ws.lists.add_text("jon@new.example", COMPLAINT)
    if by_robin:
        robin.history.undo()
        team.take(robin)
    else:
        team.ws.history.undo(first.action)
    assert team.desk.golden("crm:4")["email"] == "jon@varga.example" not in team.mailed()


def test_a_decision_on_a_changed_record_returns_to_the_queue_unmerged(team):
    robin = team.give("Robin")
    robin.review.merge(["crm:1", "crm:2"])
    robin.review.locks.edit("crm:4", "title", "Pilot")
    robin.review.merge(["crm:6", "crm:7"])
    changed = PEOPLE.replace("Mina,Okell,2001-04-09,4 Tern Row,", "Mira,Okell,2001-04-09,4 Tern Row,mira@okell.example")
    team.desk.load(changed.replace("jon@varga.example,", "jon@varga.example,Cook"))
    assert team.together("crm:1", "crm:2")
    report = team.take(robin)
    assert (report.clashes, report.changed, team.desk.groups()) == (2, 2, {"1", "2", "3", "4", "5", "6+7"})
    assert team.ws.review.queue.reasons() == {CHANGED_SINCE: 2} and team.desk.golden("crm:4")["title"] == "Cook"
    assert team.says("crm:1") == {"Robin": "The same person: crm:1 and crm:2."}
    team.ws.match(refit=True)
    assert queue_of(team.ws) == {"1+2", "4+5"}
    team.ws.review.merge(["crm:1", "crm:2"])
    team.ws.review.reject(["crm:4", "crm:5"])
    assert queue_of(team.ws) == set() and team.ws.entities.check() == []


def test_decisions_wait_for_withdrawn_records_and_opt_outs_do_not(team):
    robin = team.give("Robin")
    robin.review.merge(["crm:1", "crm:2"])
    robin.lists.add_entities(["crm:4"], COMPLAINT)
    team.ws.history.undo(1)
    report = team.take(robin)
    assert (report.waiting, report.counts) == (1, {"opt-outs": 1})
    team.desk.load(PEOPLE)
    assert team.take(robin).counts == {"merges": 1}
    assert team.together("crm:1", "crm:2") and "jon@varga.example" not in team.mailed()


def test_an_erasure_arrives_as_a_request_with_its_opt_out(team):
    robin = team.give("Robin")
    robin.lists.add_entities(["crm:1"], COMPLAINT)
    robin.privacy.erase("crm:1")
    robin.privacy.erase("crm:4")
    assert robin.entities.check() == [] and b"mira" not in bytes_of(robin.path)
    assert team.take(robin).counts == {"opt-outs": 1, "erasure requests": 2}
    mira, jon = team.ws.exchange.erasure_requests()
    assert (mira.author, mira.refs, jon.label) == ("Robin", ["crm:1"], "Jon Varga")
    assert team.mailed().isdisjoint({"mira@okell.example", "jon@varga.example"})
    team.ws.history.undo(jon.action)
    assert "jon@varga.example" in team.mailed()
    team.ws.privacy.erase(mira.records[0])
    assert team.take(robin).is_empty and team.ws.exchange.erasure_requests() == []


def test_nothing_of_someone_erased_meanwhile_comes_back(team):
    robin = team.give("Robin")
    robin.review.merge(["crm:1", "crm:2"], note="Mira moved")
    robin.review.locks.edit("crm:2", "title", "Buyer")
    robin.review.locks.edit("crm:2", "email", "mira@okell.example")
    robin.review.locks.edit("crm:2", "city", "Tarn")
    robin.review.reject(["crm:4", "crm:5"], note="Mira Okell said so, and cleo@sayle.example")
    robin.lists.add_entities(["crm:1"], EntryOptions("complaint", note="Mira rang"))
    robin.lists.add_text("mira@okell.example", EntryOptions("unsubscribe"))
    team.ws.privacy.erase("crm:1")
    team.ws.privacy.erase("crm:3")
    assert team.take(robin).dropped == 3
    assert [each.field for each in team.desk.entity("crm:2").locks] == ["city"]
    assert [each for each in (b"mira", b"buyer", b"cleo") if each in bytes_of(team.ws.path)] == []
    team.desk.load("id,first_name,last_name,email\n1,Pia,Quill,mira@okell.example", "fair")
    assert "mira@okell.example" not in team.mailed()


def test_any_other_file_is_refused_and_changes_nothing(team):
    folder = team.desk.folder
    (folder / "other").mkdir()
    with Desk(folder / "other") as other, Team(other) as strangers:
        other.load(PEOPLE)
        foreign = strangers.give("Robin").path
    robin = team.give("Robin")
    robin.review.merge(["crm:1", "crm:2"])
    robin.close()
    (folder / "cut.steward").write_bytes(robin.path.read_bytes()[:20000])
    (folder / "empty.steward").touch()
    ruin_table(shutil.copy(robin.path, folder / "ruined.steward"), "judgements")
    before = dump(team.ws.path)
    for path, why in {
        foreign: "another workspace",
        other.ws.path: "not a hand-out",
        team.ws.path: "not a hand-out",
        folder / "crm.csv": "not a Steward workspace",
        folder / "none.steward": "no hand-out at",
        **{folder / f"{name}.steward": "is damaged" for name in ("cut", "empty", "ruined")},
    }.items():
        with pytest.raises(StewardError, match=why):
            team.ws.exchange.hand_in(path)
    assert dump(team.ws.path) == before
    robin.path.chmod(0o400)
    unread = robin.path.read_bytes()
    assert team.take(robin).counts == {"merges": 1} and robin.path.read_bytes() == unread


@pytest.mark.parametrize("is_lost", [False, True])
def test_it_is_handed_in_after_a_restore_to_before_it_was_made(team, is_lost):
    path, backup = team.ws.path, team.desk.folder / "before.steward-backup"
    team.ws.backups.save(backup)
    robin = team.give("Robin")
    robin.review.merge(["crm:1", "crm:2"])
    robin.review.merge(["crm:4", "crm:5"])
    robin.lists.add_entities(["crm:6"], COMPLAINT)
    team.take(robin)
    team.ws.close()
    if is_lost:
        path.unlink()
    restore(path, backup)
    team.desk.ws = Workspace.open(path, "tester")
    assert len(team.ws.exchange.hand_outs()) == (not is_lost)
    team.ws.review.reject(["crm:4", "crm:5"])
    assert team.take(robin).clashes == 1 and team.take(robin).is_empty
    assert team.together("crm:1", "crm:2") and team.ws.lists.sizes() == {"Complained": 1}
    assert [each.what for each in team.ws.privacy.plan_erasure("crm:1").past_exports] == ["hand-out to Robin"]


def test_restoring_the_hand_out_itself_takes_back_its_later_answers(team):
    robin, backup = team.give("Robin"), team.desk.folder / "robin.steward-backup"
    robin.review.merge(["crm:4", "crm:5"])
    robin.backups.save(backup)
    robin.review.merge(["crm:1", "crm:2"])
    team.take(robin)
    restore(robin.path, backup)
    assert team.take(robin).counts == {"undos": 1}
    assert team.desk.groups() == {"1", "2", "3", "4+5", "6", "7"}
