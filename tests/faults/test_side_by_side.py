"""Two programs on one workspace."""

import subprocess
import sys

import pytest

from steward.store.database import connection
from steward.support.errors import CancelledError, StewardError
from steward.workspace import Workspace
from steward.workspace.backups import restore
from steward.workspace.core import StaleError
from steward.workspace.lists import EntryOptions

CRM = "id,name,title\n1,Ida Renwick,Buyer\n2,I. Renwick,Clerk\n3,Una Bell,Chemist"


@pytest.fixture
def other(desk):
    desk.load(CRM)
    with Workspace.open(desk.ws.path) as other:
        yield other


MEANWHILE = {
    "kept apart": lambda desk: desk.ws.review.reject(["crm:1", "crm:2"]),
    "edited": lambda desk: desk.ws.review.locks.edit("crm:2", "title", "Vet"),
    "suppressed": lambda desk: desk.ws.lists.add_entities(["crm:2"], EntryOptions("unsubscribe")),
    "imported again": lambda desk: desk.load(CRM.replace("I. Renwick", "Ivor Renwick"), match=False),
    "a decision undone": lambda desk: desk.ws.history.undo(),
    "an import undone": lambda desk: desk.ws.history.undo(desk.ws.history.actions()[2].id),
    "erased": lambda desk: desk.ws.privacy.erase("crm:2"),
}


@pytest.mark.parametrize("what", MEANWHILE)
def test_a_decision_on_what_has_changed_since_it_was_shown_is_refused(desk, other, what):
    desk.load(CRM.replace("Clerk", "Planner"))
    desk.ws.review.approve(["crm:1"])
    seen = other.browse.cluster(["crm:1", "crm:2"]).seen
    MEANWHILE[what](desk)
    revision = other.revision()
    with pytest.raises(StaleError):
        other.review.merge(["crm:1", "crm:2"], seen=seen)
    assert other.revision() == revision


def test_work_on_other_records_stands_in_nobodys_way(desk, other):
    seen = other.browse.cluster(["crm:1", "crm:2"]).seen
    desk.ws.review.locks.edit("crm:3", "title", "Vet")
    desk.load(CRM + "\n4,Zed Quill,Cook")
    other.review.merge(["crm:1", "crm:2"], seen=seen)
    assert desk.groups() == {"1+2", "3", "4"}


def test_while_one_writes_another_can_read_and_is_told_why_it_cannot_write(desk, other, monkeypatch):
    monkeypatch.setattr(connection, "_WAIT_FOR_WRITER_SECONDS", 0)
    backup = desk.ws.backups.save(desk.folder / "old.steward-backup")
    with desk.ws.together(), Workspace.open(desk.ws.path) as late:
        desk.ws.review.merge(["crm:1", "crm:2"])
        assert len(late.browse.find()) == 3
        for write in (lambda: late.review.approve(["crm:3"]), lambda: restore(late.path, backup.path)):
            with pytest.raises(StewardError, match="is busy: another window or command is changing it"):
                write()
    assert (len(other.browse.find()), other.entities.check()) == (2, [])


def test_commands_run_at_once_all_count(desk, other):
    commands = [[sys.executable, "-m", "steward", "edit", desk.ws.path, f"crm:{n}", "title", f"Job {n}"] for n in "123"]
    running = [subprocess.Popen(each, stdout=subprocess.DEVNULL) for each in commands]
    assert [each.wait() for each in running] == [0, 0, 0]
    assert [desk.golden(f"crm:{n}")["title"] for n in "123"] == [
        "Job 1",
        "Job 2",
        "Job 3",
    ] and other.entities.check() == []


@pytest.mark.parametrize("switch", ["undo", "redo"])
def test_undoing_or_redoing_an_import_can_be_cancelled_at_every_step(desk, other, switch):
    desk.load(CRM.replace("Clerk", "Planner") + "\n4,Zed Quill,Cook")
    if switch == "redo":
        desk.ws.history.undo()
    before, cancels = (desk.ws.revision(), desk.ws.browse.find("quill")), 0
    while True:
        countdown = iter(range(cancels))

        def cancel(*_, countdown=countdown):
            if next(countdown, None) is None:
                raise CancelledError

        try:
            getattr(desk.ws.history, switch)(progress=cancel)
            break
        except CancelledError:
            cancels += 1
            assert (other.revision(), other.browse.find("quill"), other.entities.check()) == (*before, [])
    assert cancels >= 5 and other.browse.find("quill") != before[1]
