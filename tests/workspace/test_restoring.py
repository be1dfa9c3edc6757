import os
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from steward.support.data_files import sample_path
from steward.support.errors import CancelledError, StewardError
from steward.workspace import Workspace
from steward.workspace.backups import Carried, restore
from steward.workspace.backups import service as backing_up
from steward.workspace.core import StaleError
from steward.workspace.lists import EntryOptions
from tests.desk import files_in, ruin_table

CRM = """id,first_name,last_name,email,phone,title
1,Idalia,Renwick,ida@tarn.example,202-555-0143,Falconer
2,Una,Bell,una@fen.example,,Chemist
3,Olaf,Brandt,olaf@weir.example,202-555-0188,Cook
"""
EVERYONE = {"Idalia", "Una", "Olaf"}


@pytest.fixture
def desk(desk, tmp_path_factory):
    """With a manual backup, which is out of an erasure's reach."""
    desk.load(CRM)
    desk.stick = tmp_path_factory.mktemp("stick") / "monday.steward-backup"
    desk.ws.backups.save(desk.stick)
    return desk


def go_back(desk, backup=None):
    done = restore(desk.ws.path, backup or desk.stick)
    assert desk.ws.entities.check() == []
    return done


def go_back_closed(desk, spoil, backup=None):
    desk.ws.close()
    spoil(desk.ws.path)
    done = restore(desk.ws.path, backup or desk.stick)
    desk.ws = Workspace.open(desk.ws.path)
    assert desk.ws.entities.check() == []
    return done


def may_be_mailed(desk):
    return {row["first_name"] for row in desk.export("send-list", pending="apart")}


def files_with(desk, *traces):
    held = {name: each.lower() for name, each in files_in(desk.folder).items() if not name.endswith(".csv")}
    return [(name, trace) for name in held for trace in traces if trace in held[name]]


def test_later_work_is_taken_back_and_can_be_had_again(desk):
    merge = desk.ws.review.merge(["crm:1", "crm:2"], note="Her cousin says so")
    desk.load("id,name,email\n9,Zed Quill,zed@moor.example", "fair")
    revision = desk.ws.revision()
    done = go_back(desk)
    assert (done.carried.taken_back, done.warnings, desk.ws.revision()) == (2, [], revision + 1)
    assert [each.id for each in desk.ws.history.actions()] == list(range(revision + 1, 0, -1))
    assert desk.groups() == {"1", "2", "3"}
    with pytest.raises(StewardError, match="Taken back by a restore: merge"):
        desk.ws.history.undo(merge.action)
    go_back(desk, done.replaced)
    assert desk.groups() == {"1+2", "3", "9"} and desk.ws.history.notes_on(["crm:1"])[0].note == "Her cousin says so"


OPT_OUTS = {
    "a list": lambda desk: desk.ws.lists.add_text("Una@fen.example", EntryOptions("unsubscribe")),
    "a bounce": lambda desk: desk.ws.lists.add_text("una@fen.example", EntryOptions("bounce")),
    "a domain": lambda desk: desk.ws.lists.add_text("fen.example", EntryOptions("complaint")),
    "an edit": lambda desk: desk.ws.review.locks.edit("crm:2", "opted_out", "yes"),
    "a new version": lambda desk: desk.load("id,name,email,unsubscribed\n2,Una Bell,ub@new.example,yes", "crm"),
    "a merge with a later record": lambda desk: (
        desk.load("id,name,email,unsubscribed\n9,U. B.,ub@new.example,yes", "fair"),
        desk.ws.review.merge(["crm:2", "fair:9"]),
    ),
    "an address typed later": lambda desk: (
        desk.ws.review.locks.edit("crm:2", "email", "ub@new.example"),
        desk.ws.lists.add_text("ub@new.example", EntryOptions("unsubscribe")),
    ),
}


@pytest.mark.parametrize("how", OPT_OUTS)
def test_a_later_opt_out_is_carried_once(desk, how):
    OPT_OUTS[how](desk)
    assert go_back(desk).carried.opt_outs
    assert may_be_mailed(desk) == {"Idalia", "Olaf"}
    entries = desk.ws.lists.sizes()
    go_back(desk)
    assert may_be_mailed(desk) == {"Idalia", "Olaf"} and desk.ws.lists.sizes() == entries


def test_someone_who_came_and_opted_out_later_stays_blocked_when_imported_again(desk):
    fair = "id,name,email,phone\n8,Zed Quill,zed@moor.example;zq@home.example,\n9,Amy Roth,,202-555-0177\n10,Bo Lind,,"
    desk.load(fair, "fair")
    desk.ws.lists.add_entities(["fair:8", "fair:10"], EntryOptions("unsubscribe"))
    desk.ws.lists.add_entities(["fair:9"], EntryOptions("do-not-call"))
    (warning,) = go_back(desk).warnings
    assert "no address to list: fair:10." in warning
    desk.load("id,name,email,phone\n1,Zed Quill,zq@home.example,\n2,Amy Roth,amy@moor.example,202-555-0177", "web")
    rows = {row["first_name"]: row for row in desk.export("send-list")}
    assert rows.keys() == EVERYONE | {"Amy"} and rows["Amy"]["phone"] == ""


def test_an_opt_out_that_was_lifted_or_undone_in_the_backup_and_is_back_holds(desk):
    listed = desk.ws.lists.add_text("una@fen.example", EntryOptions("unsubscribe"))
    desk.ws.history.undo(reason="By mistake")
    desk.ws.backups.save(desk.stick)
    desk.ws.history.redo(listed.action)
    desk.ws.lists.add_text("olaf@weir.example", EntryOptions("customer"))
    go_back(desk)
    assert may_be_mailed(desk) == {"Idalia", "Olaf"}


def test_no_id_goes_to_someone_else(desk):
    desk.load("id,name,email\n8,U. B.,ub@new.example\n9,Zed Quill,zed@moor.example", "fair")
    joined, alone = desk.entity("fair:8").id, desk.entity("fair:9").id
    desk.ws.review.merge(["crm:2", "fair:8"])
    go_back(desk)
    desk.load("id,name\n1,Amy Roth\n2,Bo Lind", "web")
    assert desk.entity("web:1").id > alone and desk.entity(joined).id == desk.entity("crm:2").id
    with pytest.raises(StewardError, match="no record or person"):
        desk.entity(alone)


def test_an_erased_person_does_not_come_back_and_stays_blocked(desk):
    desk.ws.review.locks.edit("crm:1", "title", "Astronomer", note="Her cousin says so")
    desk.ws.review.locks.edit("crm:2", "title", "Vet", note="Idalia Renwick told us")
    desk.ws.lists.add_text("ida@tarn.example", EntryOptions("unsubscribe"))
    desk.ws.exports.snapshots.take("Before")
    desk.ws.backups.save(desk.stick)
    desk.load(CRM.replace("ida@tarn", "ida@moor"))
    desk.ws.privacy.erase("crm:1")
    assert go_back(desk).carried.erased_records == 1
    assert files_with(desk, b"idalia", b"renwick", b"tarn.ex", b"555-0143", b"falconer", b"astronomer", b"cousin") == []
    assert desk.load(CRM).erased == 1
    desk.load("id,name,email\n1,A Stranger,ida@tarn.example", "web")
    assert may_be_mailed(desk) == {"Una", "Olaf"}


def test_whoever_the_backup_had_wrongly_merged_with_them_is_not_erased(desk):
    desk.load("id,name,email\n8,Idalia Renwick,ida@tarn.example", "fair")
    desk.ws.review.merge(["crm:1", "crm:2"])
    desk.ws.backups.save(desk.stick)
    desk.ws.review.split([["crm:1"], ["crm:2"], ["fair:8"]])
    desk.ws.privacy.erase("crm:1")
    go_back(desk)
    assert desk.groups() == {"2+8", "3"}


@pytest.mark.parametrize(
    "held",
    [
        lambda desk: desk.ws.lists.add_text("zed@moor.example", EntryOptions("customer")),
        lambda desk: (desk.load("id,name,email\n9,Zed Quill,zed@moor.example", "old"), desk.ws.history.undo()),
        lambda desk: desk.load(CRM + "9,Zed,Quill,zed@moor.example,,,stray,cells"),
    ],
    ids=["an entry", "an undone import", "a row set aside"],
)
def test_an_erasure_is_carried_to_a_backup_that_had_no_record_of_them(desk, held):
    held(desk)
    desk.ws.backups.save(desk.stick)
    desk.load("id,name,email\n1,Zed Quill,zed@moor.example", "fair")
    desk.ws.privacy.erase("fair:1")
    go_back(desk)
    assert files_with(desk, b"quill", b"moor.example") == []


def test_later_exports_and_backups_are_still_named_by_an_erasure(desk):
    desk.export("golden")
    later = desk.ws.backups.save(desk.stick.with_stem("tuesday"))
    go_back(desk)
    erasure = desk.ws.privacy.erase("crm:1")
    assert [Path(each.path).name for each in erasure.past_exports] == ["export-golden.csv"]
    assert [each.path for each in erasure.other_backups] == [str(desk.stick), later.path]
    assert files_with(desk, b"renwick") == []


def steps_of(work):
    steps = []
    work(lambda step, done: steps.append(done))
    return len(steps)


def test_a_cancel_at_any_step_changes_nothing(desk):
    steps = steps_of(lambda progress: restore(desk.ws.path, desk.stick, progress))
    desk.ws.review.merge(["crm:1", "crm:2"])
    revision = desk.ws.revision()
    for last in range(steps):
        countdown = iter(range(last))

        def cancel(*_, countdown=countdown):
            if next(countdown, None) is None:
                raise CancelledError

        with pytest.raises(CancelledError):
            restore(desk.ws.path, desk.stick, cancel)
        assert (desk.ws.revision(), desk.ws.entities.check()) == (revision, [])
    assert list(desk.folder.rglob(".steward-*")) == []


def test_an_opt_out_that_arrives_during_a_restore_stops_it(desk):
    def opt_out(step, _):
        if step == "Checking the copy":
            desk.ws.lists.add_text("una@fen.example", EntryOptions("unsubscribe"))

    with pytest.raises(StewardError, match="nothing was restored"):
        restore(desk.ws.path, desk.stick, opt_out)
    assert may_be_mailed(desk) == {"Idalia", "Olaf"}


def test_what_was_seen_before_a_restore_cannot_be_decided(desk):
    seen = desk.ws.browse.cluster(["crm:1", "crm:2"]).seen
    go_back(desk)
    with pytest.raises(StaleError):
        desk.ws.review.merge(["crm:1", "crm:2"], seen=seen)


def test_a_bad_backup_is_refused_and_nothing_changes(desk):
    with Workspace.create(desk.stick.with_name("other.steward")) as other:
        foreign = other.backups.save(desk.stick.with_stem("other")).path
    ruin_table(desk.stick, "records")
    desk.ws.close()
    before = files_in(desk.folder)
    for backup, message in (
        (desk.stick, "monday.steward-backup is damaged"),
        (foreign, "backup of another workspace"),
        (desk.folder / "crm.csv", "cannot be read as a Steward backup"),
        (desk.folder / "missing", "There is no backup"),
        (desk.ws.path, "over itself"),
    ):
        with pytest.raises(StewardError, match=message):
            restore(desk.ws.path, backup)
    assert files_in(desk.folder) == before


def later_work(desk):
    desk.load("id,name\n9,Zed Quill", "fair")
    desk.ws.privacy.erase("crm:1")
    desk.ws.lists.add_text("una@fen.example", EntryOptions("unsubscribe"))
    return desk.entity("fair:9").id


@pytest.mark.parametrize("table", ["pairs", "records", "actions", "entry_removals", "sqlite_sequence", "members"])
def test_a_damaged_workspace_gives_what_it_still_can(desk, table):
    last_id = later_work(desk)
    damaged = []
    done = go_back_closed(desk, lambda path: (ruin_table(path, table), damaged.append(path.read_bytes())))
    assert may_be_mailed(desk) == {"Olaf"} and [Path(done.replaced).read_bytes()] == damaged
    desk.load("id,name\n1,Amy Roth", "web")
    assert desk.entity("web:1").id > last_id
    desk.ws.privacy.erase("crm:3")
    assert files_with(desk, b"brandt") == []


RUINS = {
    "overwritten": lambda path: path.write_bytes(b"\0" * 50_000),
    "emptied": lambda path: os.truncate(path, 0),
    "cut short": lambda path: os.truncate(path, 5000),
    "deleted": Path.unlink,
}


@pytest.mark.parametrize("ruin", RUINS)
def test_what_cannot_be_read_is_said_plainly(desk, ruin):
    last_id = later_work(desk)
    said = " ".join(go_back_closed(desk, RUINS[ruin]).warnings)
    assert "load your unsubscribe lists again" in said and "erase them again" in said
    assert said in desk.ws.history.actions(1)[0].summary and may_be_mailed(desk) == EVERYONE
    desk.load("id,name\n1,Amy Roth", "web")
    assert desk.entity("web:1").id > last_id


def test_only_the_unreadable_part_is_reported(desk):
    later_work(desk)
    said = " ".join(go_back_closed(desk, lambda path: ruin_table(path, "entries")).warnings)
    assert "unsubscribe lists" in said and "erase them again" not in said and may_be_mailed(desk) == {"Una", "Olaf"}


@pytest.mark.parametrize("ruin", ["overwritten", "deleted"])
def test_a_newer_automatic_backup_stands_in_for_a_ruined_workspace(desk, ruin, monkeypatch):
    monkeypatch.setattr(backing_up, "_ROUTINE_GAP", timedelta())
    later_work(desk)
    desk.ws.backups.save_if_due()
    desk.ws.review.approve(["crm:3"])
    ruin_table(Path(desk.ws.backups.save_if_due().path), "records")
    go_back_closed(desk, RUINS[ruin])
    assert may_be_mailed(desk) == {"Olaf"}


def test_restoring_under_a_new_name_asks_the_original(desk):
    later_work(desk)
    assert restore(desk.folder / "second.steward", desk.stick).warnings == []
    desk.ws.close()
    desk.ws = Workspace.open(desk.folder / "second.steward")
    assert may_be_mailed(desk) == {"Olaf"}


def test_a_plain_copy_that_was_worked_on_lends_nobody_another_persons_opt_out(desk):
    desk.ws.close()
    original, copy = desk.ws.path, shutil.copy(desk.ws.path, desk.folder / "copy.steward")
    desk.ws = Workspace.open(copy, author="Kim")
    desk.load("id,name,email\n1,Amy Roth,amy@moor.example", "web")
    desk.ws.close()
    desk.ws = Workspace.open(original)
    desk.load("id,name,email,unsubscribed\n9,Zed Quill,zed@fell.example,yes", "fair")
    go_back(desk, copy)
    desk.load("id,name,email\n9,Zed Quill,zed@fell.example", "fair")
    assert may_be_mailed(desk) == EVERYONE | {"Amy"}


@pytest.mark.skipif(os.name != "posix", reason="Windows does not replace an open file")
def test_a_program_that_still_has_the_damaged_file_open_can_save_nothing_more(desk):
    desk.reopen()
    ruin_table(desk.ws.path, "pairs")
    restore(desk.ws.path, desk.stick)
    with Workspace.open(desk.ws.path) as restored:
        restored.review.approve(["crm:2"])
        with pytest.raises(StewardError, match="replaced"):
            desk.ws.review.approve(["crm:1"])
        desk.ws.close()
        assert (restored.history.actions(1)[0].summary, restored.entities.check()) == ("Approved Una Bell.", [])


def test_what_a_killed_restore_had_unpacked_goes_at_the_next_open_but_a_running_ones_stays(desk):
    desk.ws.privacy.erase("crm:1")
    left = desk.folder / ".steward-draft-test.steward.killed"

    def open_meanwhile(step, _):
        if step == "Carrying erasures forward":
            (draft,) = desk.folder.glob(".steward-draft-*")
            left.mkdir()
            (left / ".in use").touch()
            shutil.copy(desk.stick, left)
            Workspace.open(desk.ws.path).close()
            assert draft.exists() and not left.exists()

    assert restore(desk.ws.path, desk.stick, open_meanwhile).carried.erased_records == 1


def test_restoring_what_has_not_changed_adds_nothing(sample):
    for name in ("mailchimp_unsubscribed.csv", "sendgrid_bounces.csv"):
        sample.ws.lists.add_file(sample_path(f"suppression/{name}"), EntryOptions())
    before = sample.export("golden", pending="apart"), sample.ws.lists.sizes()
    assert go_back(sample, sample.ws.backups.save_if_due().path).carried == Carried()
    assert (sample.export("golden", pending="apart"), sample.ws.lists.sizes()) == before


def test_an_erasure_points_to_the_backup_that_holds_what_was_taken_back(desk):
    desk.load("id,name,email\n9,Zed Quill,zed@moor.example", "fair")
    go_back(desk)
    with pytest.raises(StewardError, match="A backup from before a restore may have it"):
        desk.ws.privacy.erase("zed@moor.example")
