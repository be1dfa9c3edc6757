"""A workspace is one private file, and a file that cannot be one is left exactly as it was."""

import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from steward.rules import Rules
from steward.store.database import connection
from steward.support import atomic_files as drafts
from steward.support.errors import DamagedError, StewardError
from steward.workspace import Workspace
from steward.workspace.backups import restore
from steward.workspace.matcher import read_predictions
from tests.desk import files_in, ruin_table

PEOPLE = "id,name,email\n1,Ida Renwick,ida@tarn.example\n2,Una Bell,una@fen.example"
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and locks")


@pytest.fixture
def closed(desk):
    desk.load(PEOPLE)
    desk.ws.close()
    return desk.ws.path


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


def crash_after(path, sql):
    """Leaves the change in the journal."""
    script = "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]); os._exit(0)"
    subprocess.run([sys.executable, "-c", script, path, sql], check=True)


def another_programs(path, leave=run_sql):
    path.unlink()
    leave(path, "PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')")


def overwrite(path, start, length):
    with path.open("rb+") as file:
        file.seek(start)
        file.write(b"\xff" * length)


REFUSED = {
    "text": (lambda path: path.write_text(PEOPLE * 100), "is not a Steward workspace"),
    "empty": (lambda path: path.write_bytes(b""), "is not a Steward workspace"),
    "another program's": (another_programs, "is not a Steward workspace"),
    "another program's, crashed": (lambda path: another_programs(path, crash_after), "is not a Steward workspace"),
    "newer": (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer Steward"),
    "altered": (lambda path: run_sql(path, "ALTER TABLE records DROP COLUMN retired"), "lacks some of"),
    "cut short": (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
    "bad header": (lambda path: overwrite(path, 0, 100), "is damaged"),
    "bad schema": (lambda path: overwrite(path, 100, 3000), "is damaged"),
    "bad table": (lambda path: ruin_table(path, "records"), "is damaged"),
    "bad index": (lambda path: ruin_table(path, "entries_by_key"), "is damaged"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_refused_file_is_untouched(closed, kind):
    spoil, message = REFUSED[kind]
    spoil(closed)
    before = files_in(closed.parent)
    with pytest.raises(StewardError, match=message):
        Workspace.open(closed)
    assert files_in(closed.parent) == before


def test_a_newer_format_that_is_still_in_the_journal_is_refused_too(closed):
    crash_after(closed, "PRAGMA user_version = 99")
    before = files_in(closed.parent)
    with pytest.raises(StewardError, match="newer Steward"):
        Workspace.open(closed)
    after = files_in(closed.parent)
    assert after.keys() == before.keys()
    assert [name for name in after if after[name] != before[name] and not name.endswith("-shm")] == []


def test_a_large_file_is_probed_table_by_table(closed, monkeypatch):
    monkeypatch.setattr(connection, "_READ_WHOLE", 0)
    ruin_table(closed, "judgements")
    with pytest.raises(DamagedError):
        Workspace.open(closed)


@pytest.mark.parametrize("kind", ["another program's", "newer"])
def test_a_restore_does_not_replace_what_is_not_its_own(desk, kind):
    desk.load(PEOPLE)
    backup = desk.ws.backups.save(desk.folder / "copy.steward-backup")
    desk.ws.close()
    spoil, message = REFUSED[kind]
    spoil(desk.ws.path)
    before = files_in(desk.folder)
    with pytest.raises(StewardError, match=message):
        restore(desk.ws.path, backup.path)
    with pytest.raises(StewardError, match="csv is not a Steward workspace"):
        restore(desk.folder / "crm.csv", backup.path)
    assert files_in(desk.folder) == before


def test_a_closed_workspace_is_one_file_that_works_anywhere(closed, tmp_path_factory):
    assert sorted(files_in(closed.parent)) == ["crm.csv", "test.steward"]
    with Workspace.open(shutil.move(closed, tmp_path_factory.mktemp("a #100% ?place") / "ü.steward")) as moved:
        assert (len(moved.browse.find()), moved.entities.check()) == (2, [])


@on_posix
def test_only_the_owner_can_read_any_of_it_even_in_the_making(tmp_path):
    (tmp_path / "crm.csv").write_text(PEOPLE)
    folder, modes = tmp_path / "private", {}
    folder.mkdir()

    def look(*_):
        for path in folder.rglob("*"):
            modes[path.name] = stat.S_IMODE(path.stat().st_mode)

    usual = os.umask(0)
    try:
        with Workspace.create(folder / "a.steward") as workspace:
            workspace.import_files([workspace.plan_import(tmp_path / "crm.csv")], look)
            backup = workspace.backups.save(folder / "b.steward-backup", look)
            workspace.backups.save_if_due(look)
            restore(workspace.path, backup.path, look)
        ruin_table(workspace.path, "records")
        restore(workspace.path, backup.path, look)
        look()
    finally:
        os.umask(usual)
    assert {"a.steward-wal", "a.steward-shm", "a-backups", "damaged a.steward"} <= modes.keys()
    assert set(modes.values()) == {0o600, 0o700}


def test_creating_never_replaces_a_file(closed):
    before = files_in(closed.parent)
    with pytest.raises(StewardError, match="already exists"):
        Workspace.create(closed)
    assert files_in(closed.parent) == before


def test_the_journal_of_a_deleted_workspace_is_not_played_into_a_new_one(closed):
    crash_after(closed, "UPDATE settings SET value = 'place' WHERE key = 'kind'")
    closed.unlink()
    with Workspace.create(closed) as workspace:
        assert (workspace.kind.name, workspace.entities.check()) == ("person", [])


@on_posix
def test_opening_it_again_keeps_the_first_connections_lock(desk):
    """Without it, a command that ends would delete the journal under the open window."""
    desk.load(PEOPLE)
    Workspace.open(desk.ws.path).close()
    for read in (desk.ws.plan_import, read_predictions, Rules.load):
        with pytest.raises(StewardError, match="it is a Steward workspace"):
            read(desk.ws.path)
    subprocess.run([sys.executable, "-m", "steward", "history", desk.ws.path], check=True, capture_output=True)
    assert (desk.folder / "test.steward-wal").exists()


@on_posix
def test_a_workspace_moved_while_open_takes_its_last_decisions_along(desk):
    desk.load(PEOPLE)
    desk.ws.review.locks.edit("crm:1", "title", "Buyer")
    moved = desk.ws.path.rename(desk.folder / "moved.steward")
    with pytest.raises(StewardError, match="was moved, replaced or deleted, so nothing was saved"):
        desk.ws.review.locks.edit("crm:2", "title", "Chemist")
    desk.ws.close()
    desk.ws = Workspace.open(moved)
    assert desk.golden("crm:1")["title"] == "Buyer" and "title" not in desk.golden("crm:2")


def test_a_network_share_is_refused_by_name(closed, monkeypatch):
    monkeypatch.setattr(Path, "as_uri", lambda path: PureWindowsPath("//server/share", path.name).as_uri())
    before = files_in(closed.parent)
    for attempt in (lambda: Workspace.open(closed), lambda: Workspace.create(closed.with_name("new.steward"))):
        with pytest.raises(StewardError, match="is on a network share"):
            attempt()
    assert files_in(closed.parent) == before


def test_on_macos_the_drive_is_asked_to_empty_its_cache(desk, monkeypatch):
    fcntl, asked = pytest.importorskip("fcntl"), []
    assert desk.ws._core.store.connection.value("PRAGMA fullfsync") == 1
    monkeypatch.setattr(drafts, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command: asked.append(command))
    desk.ws.export("golden", desk.folder / "out.csv")
    desk.ws.backups.save(desk.folder / "kept.steward-backup")
    assert asked == [51, 51]
