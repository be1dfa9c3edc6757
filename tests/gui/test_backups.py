import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import pytest

from steward.gui.backups import automatic
from steward.support.errors import StewardError
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.backups import BackupService, restore
from steward.workspace.imports import ImportUndo
from steward.workspace.lists import EntryOptions
from tests.desk import files_in, ruin_table
from tests.gui.people import make_workspace
from tests.gui.user import User


def choose(user: User, entry: str) -> None:
    action = getattr(user.window.menus, entry)
    assert action.isEnabled()
    action.trigger()
    user.wait()


def back_up(user: User) -> Path:
    path = user.folder / "safe" / "monday.steward-backup"
    path.parent.mkdir()
    user.will_pick(path)
    choose(user, "back_up")
    assert f"Backed up to {path}" in user.sees()
    return path


def automatic_backup(user: User) -> None:
    scheduler = user.window.backups.automatic
    scheduler.back_up_if_due()
    user.qtbot.waitUntil(lambda: scheduler.job is None, timeout=60_000)
    user.wait()


def test_back_up_decide_and_restore(reviewer: User) -> None:
    back_up(reviewer)
    reviewer.press("A")
    with Workspace.open(reviewer.workspace.path) as other:
        other.lists.add_text("uma@larkmoor.example", EntryOptions("unsubscribe"))
    choose(reviewer, "restore")
    assert not reviewer.button("Restore").isEnabled()
    reviewer.click("Choose another file…")
    assert [row[1::2] for row in reviewer.rows()] == [["Manual", "monday.steward-backup"]]
    reviewer.click("Restore")
    assert "taking back 2 later actions. Carried forward: 1 opt-out entry" in reviewer.reads()
    reviewer.click("OK")
    assert reviewer.workspace.review.queue.length() == 4 and reviewer.workspace.lists.find("uma@larkmoor.example")
    reviewer.press("Ctrl+7")
    assert reviewer.rows()[2][3] == "Taken back by a restore: merge."
    choose(reviewer, "restore")
    assert [row[1] for row in reviewer.rows()] == ["Before a restore"]
    reviewer.click("Restore")
    assert reviewer.workspace.review.queue.length() == 3


def test_a_backup_is_made_unasked(user: User, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(automatic, "LOOK_EVERY_MS", 10)
    user.open(make_workspace(user.folder))
    user.qtbot.waitUntil(lambda: bool(user.workspace.backups.automatic()), timeout=60_000)
    user.window.close()
    assert sorted(path.name for path in user.folder.glob("people*")) == ["people-backups", "people.steward"]


def test_after_a_failure_it_waits_longer_until_one_succeeds(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    def fail(*_: object) -> None:
        raise StewardError("The disk is full.")

    timer = reviewer.window.backups.automatic._timer
    with monkeypatch.context() as patch:
        patch.setattr(BackupService, "save_if_due", fail)
        automatic_backup(reviewer)
    assert "No automatic backup was made" in reviewer.sees() and timer.interval() > automatic.LOOK_EVERY_MS
    automatic_backup(reviewer)
    assert timer.interval() == automatic.LOOK_EVERY_MS


def test_nobody_waits_for_it_and_it_gives_way_to_an_erasure(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    copying, back_up_if_due = threading.Event(), BackupService.save_if_due

    def slow(self: BackupService, progress: Progress) -> Any:
        def pause(step: str, done: float) -> None:
            copying.set()
            reviewer.window.backups.automatic.job.cancelled.wait(60)
            progress(step, done)

        return back_up_if_due(self, pause)

    monkeypatch.setattr(BackupService, "save_if_due", slow)
    reviewer.window.backups.automatic.back_up_if_due()
    assert copying.wait(60)
    reviewer.press("A")
    assert reviewer.workspace.review.queue.length() == 3 and reviewer.window.backups.automatic.job
    reviewer.press("Ctrl+3")
    reviewer.find("voss")
    reviewer.click("Erase…")
    reviewer.click("Erase for good")
    assert reviewer.dialog is None
    assert [name for name, held in files_in(reviewer.folder).items() if b"Voss" in held and "csv" not in name] == []


def test_a_damaged_workspace_leads_to_its_backups(reviewer: User) -> None:
    reviewer.press("A")
    automatic_backup(reviewer)
    path = reviewer.workspace.path
    reviewer.restart()
    path.write_bytes(bytes(9000))
    reviewer.open(path)
    assert "is damaged" in reviewer.sees()
    reviewer.click("Choose a backup…")
    reviewer.click("Restore")
    assert "load your unsubscribe lists again" in reviewer.reads()
    reviewer.click("OK")
    assert reviewer.workspace.review.queue.length() == 3


def test_a_refused_restore_returns_to_the_workspace(reviewer: User) -> None:
    ruin_table(back_up(reviewer), "records")
    choose(reviewer, "restore")
    reviewer.click("Choose another file…")
    reviewer.click("Restore")
    assert "monday.steward-backup is damaged" in reviewer.sees()
    reviewer.click("OK")
    reviewer.press("A")
    assert reviewer.workspace.review.queue.length() == 3


@pytest.mark.skipif(os.name != "posix", reason="Windows does not delete an open file")
def test_a_deleted_workspace_is_noticed_and_restored(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    back_up(reviewer)
    path = reviewer.workspace.path
    path.unlink()
    reviewer.qtbot.waitUntil(lambda: reviewer.dialog is not None, timeout=60_000)
    assert "people.steward was moved or deleted" in reviewer.sees()
    reviewer.click("OK")
    monkeypatch.setattr("steward.gui.widgets.pickers.destination", lambda _, __, suggested, **___: suggested)
    choose(reviewer, "restore")
    reviewer.click("Restore")
    reviewer.click("OK")
    assert (reviewer.workspace.path, reviewer.workspace.review.queue.length()) == (path, 4)


@pytest.mark.parametrize("screen", "012345678")
def test_every_screen_follows_a_restore_made_elsewhere(reviewer: User, screen: str) -> None:
    backup = back_up(reviewer)
    reviewer.import_file("web.csv", "id,First name,Last name,Email,Unsubscribed\n1,Zed,Brisco,zed@moor.example,yes\n")
    reviewer.find("zed")
    reviewer.press("K", f"Ctrl+{screen}")
    restore(reviewer.workspace.path, backup)
    reviewer.window.backend.notice_outside_changes()
    reviewer.wait()
    assert "Another window or command changed this workspace" in reviewer.sees()
    reviewer.press(*(f"Ctrl+{number}" for number in "012345678"))
    assert reviewer.dialog is None and not reviewer.workspace.browse.find("zed")


def test_an_item_that_a_command_has_answered_is_not_answered_over(reviewer: User) -> None:
    refs = [each.id for each in reviewer.comparison.view.entities]
    subprocess.run([sys.executable, "-m", "steward", "reject", reviewer.workspace.path, *refs], check=True)
    reviewer.press("A")
    assert "since they were shown, so nothing was saved" in reviewer.reads()
    assert len(reviewer.workspace.entities.get(refs)) == len(refs)


def test_undo_takes_back_what_the_menu_names(reviewer: User) -> None:
    reviewer.press("A")
    with Workspace.open(reviewer.workspace.path) as other:
        other.review.locks.edit("crm:8", "title", "Judge")
    reviewer.press("Ctrl+Z")
    assert [(each.type, each.undone) for each in reviewer.workspace.history.actions(3)[1:]] == [
        ("edit", False),
        ("merge", True),
    ]


def test_undoing_an_import_can_be_cancelled(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    reached, index_again = threading.Event(), ImportUndo._index_again

    def slow(*arguments: Any) -> None:
        reached.set()
        reviewer.window.backend.writing.cancelled.wait(60)
        index_again(*arguments)

    monkeypatch.setattr(ImportUndo, "_index_again", slow)
    reviewer.import_file("web.csv", "id,name\n1,Zed Quill\n")
    reviewer.press("Ctrl+Z")
    reviewer.button("Undo the import").click()
    assert reached.wait(60)
    reviewer.click("Cancel")
    assert "Cancelled. Nothing was changed." in reviewer.sees() and reviewer.workspace.browse.find("quill")


def test_erasing_someone_who_is_only_on_a_list_names_the_manual_backup(reviewer: User) -> None:
    with Workspace.open(reviewer.workspace.path) as other:
        other.lists.add_text("zed@moor.example", EntryOptions("unsubscribe"))
    back_up(reviewer)
    automatic_backup(reviewer)
    choose(reviewer, "erase")
    reviewer.type("zed@moor.example")
    reviewer.press("Return")
    assert [row[0] for row in reviewer.rows()] == ["1 suppression entry", "monday.steward-backup"]
    assert "The automatic backups are deleted too" in reviewer.reads()
    reviewer.click("Erase for good")
    assert [row[0] for row in reviewer.rows()] == ["monday.steward-backup"]
    assert [name for name, held in files_in(reviewer.folder).items() if b"zed@" in held] == [
        "safe/monday.steward-backup"
    ]


def test_a_backup_saved_beside_the_workspace_is_offered_but_not_another_workspaces(reviewer: User) -> None:
    with Workspace.create(reviewer.folder / "other.steward") as other:
        other.backups.save(other.backups.new_path())
    (reviewer.folder / "torn.steward-backup").write_text("not a backup")
    automatic_backup(reviewer)
    reviewer.will_pick(reviewer.workspace.backups.new_path())
    choose(reviewer, "back_up")
    choose(reviewer, "restore")
    assert [row[1] for row in reviewer.rows()] == ["Manual", "Routine"]
