"""Real journeys under Windows' rules for open files, permissions, names and the console."""

import errno
import io
import os
import shutil
import sys
import zipfile
from pathlib import Path, PureWindowsPath

import click
import pytest
from click.testing import CliRunner

from steward.cli import common, main
from steward.rules import Rules
from steward.store.backups import KEPT, save_automatic
from steward.support.errors import CancelledError, StewardError
from steward.support.paths import is_same_file
from steward.workspace import Workspace, jobs
from steward.workspace.backups import restore
from tests.desk import Desk, files_in, read_csv, ruin_table
from tests.windows import OPEN_FILES, Windows

pytestmark = pytest.mark.skipif(not OPEN_FILES.is_dir(), reason="The imitation needs Linux's list of open files")
PEOPLE = "id,Name,Email\n1,Ida Renwick,ida@tarn.example\n2,Łukasz Sarn,sarn@fen.example"


@pytest.fixture
def windows(monkeypatch):
    return Windows(monkeypatch)


@pytest.fixture
def desk(windows, tmp_path):
    with Desk(tmp_path) as desk:
        desk.load(PEOPLE)
        (tmp_path / "crm.csv").unlink()
        yield desk


def holding(folder, text):
    return [name for name, held in files_in(folder).items() if text in held]


@pytest.mark.parametrize("scanner_holds", [0, 3])
def test_a_workspaces_whole_life_touches_no_open_file_and_outwaits_a_virus_scanner(windows, tmp_path, scanner_holds):
    windows.scanner_holds = scanner_holds
    with Desk(tmp_path) as desk:
        desk.load(PEOPLE)
        # XlsxWriter deletes files of its own, and does not wait.
        for name in ("list.csv", "list.csv", "other.csv" if scanner_holds else "list.xlsx"):
            desk.ws.export("send-list", tmp_path / name)
        backup = desk.ws.backups.save(tmp_path / "monday.steward-backup").path
        desk.ws.backups.save_if_due()
        assert desk.ws.privacy.erase("crm:1").file_is_clean
        restore(desk.ws.path, backup)
    ruin_table(desk.ws.path, "records")
    restore(desk.ws.path, backup)
    with Workspace.open(desk.ws.path) as restored:
        assert len(restored.browse.find()) == 1
    assert windows.refused == []
    assert list(tmp_path.rglob(".steward-*")) == []


@pytest.mark.parametrize("share_done", [0.1, 0.5, 0.7])
def test_a_cancelled_first_run_lets_go_of_its_files_and_deletes_them(windows, tmp_path, share_done):
    def cancel(_, done):
        if done >= share_done:
            raise CancelledError

    (file := tmp_path / "crm.csv").write_text(PEOPLE, "utf-8")
    with pytest.raises(CancelledError):
        jobs.dedupe([file], tmp_path / "out", progress=cancel)
    assert (windows.refused, files_in(tmp_path / "out")) == ([], {})


def test_a_workspace_of_format_1_is_upgraded_under_a_virus_scanner(windows, tmp_path):
    with zipfile.ZipFile(Path(__file__).parent.parent / "upgrading" / "format_1.zip") as archive:
        path = archive.extract(next(name for name in archive.namelist() if name.endswith(".steward")), tmp_path)
    windows.scanner_holds = 3
    with Workspace.open(path) as workspace:
        assert "before an upgrade" in [each.reason for each in workspace.backups.automatic()]
    assert windows.refused == []


def test_what_is_handed_on_takes_its_folders_permissions_and_the_workspace_does_not(windows, desk):
    shared = [desk.folder / name for name in ("list.csv", "list.xlsx", "rules.toml")]
    desk.ws.export("send-list", shared[0])
    desk.ws.export("golden", shared[1])
    desk.ws.ruleset.write_file(desk.ws.rules(), shared[2])
    backups = [desk.ws.backups.save(desk.folder / "a.steward-backup").path, desk.ws.backups.save_if_due().path]
    restore(copy := desk.folder / "copy.steward", backups[0])
    assert not any(map(windows.is_private, shared))
    assert all(map(windows.is_private, [desk.ws.path, copy, *backups]))


def test_an_export_that_is_open_elsewhere_stays_and_nothing_is_logged(desk):
    (path := desk.folder / "list.csv").write_text("last week")
    revision = desk.ws.revision()
    with path.open(), pytest.raises(StewardError, match=r"list\.csv: it is open in another program, such as Excel"):
        desk.ws.export("send-list", path, mark_contacted=True)
    assert (path.read_text(), desk.ws.revision()) == ("last week", revision)
    assert list(desk.folder.glob(".steward-*")) == []


def test_an_old_backup_that_is_in_use_stops_no_new_one(desk):
    db = desk.ws._core.store.connection
    oldest, *_ = (Path(save_automatic(db, "routine").path) for _ in range(KEPT))
    with oldest.open():
        save_automatic(db, "routine")
    assert len(desk.ws.backups.automatic()) == KEPT + 1
    save_automatic(db, "routine")
    assert len(desk.ws.backups.automatic()) == KEPT


def test_a_damaged_workspace_that_is_still_open_is_left_as_it_was(desk):
    backup = desk.ws.backups.save(desk.folder / "a.steward-backup").path
    desk.ws.close()
    ruin_table(desk.ws.path, "records")
    before = files_in(desk.folder)
    with desk.ws.path.open(), pytest.raises(StewardError, match="it is open in another program or window"):
        restore(desk.ws.path, backup)
    assert files_in(desk.folder) == before


def test_an_erasure_names_a_backup_that_is_in_use_and_deletes_it_later(desk):
    backup = desk.ws.backups.save_if_due().path
    with Path(backup).open():
        assert backup in [each.path for each in desk.ws.privacy.erase("crm:1").other_backups]
    desk.reopen()
    assert holding(desk.folder, b"Renwick") == []


def test_a_backup_that_an_erasure_could_not_delete_while_it_was_written_never_appears(desk, monkeypatch):
    monkeypatch.setattr("steward.store.database.connection._WAIT_FOR_WRITER_SECONDS", 0)
    erasures = []

    def erase(*_):
        if not erasures:
            with Workspace.open(desk.ws.path) as other:
                erasures.append(other.privacy.erase("crm:1"))

    with pytest.raises(StewardError, match="erased meanwhile"):
        desk.ws.backups.save_if_due(erase)
    assert len(erasures[0].other_backups) == 1
    assert holding(desk.folder / "test-backups", b"Renwick") == []


def test_a_share_that_is_out_of_reach_stops_no_erasure(windows, desk):
    (share := desk.folder / "share").mkdir()
    desk.ws.export("golden", share / "all.csv")
    windows.out_of_reach.append(share)
    assert [Path(each.path).name for each in desk.ws.privacy.erase("crm:1").past_exports] == ["all.csv"]


@pytest.mark.parametrize("name", ["list 10:30.csv", "who?.xlsx", 'the "best".csv', "nul.csv", "COM1.xlsx"])
def test_a_name_that_windows_forbids_is_refused(desk, name):
    with pytest.raises(StewardError, match="that name is not allowed on Windows"):
        desk.ws.export("golden", desk.folder / name)


def test_a_deep_folder_takes_an_export_as_far_as_excel_opens_one(desk, monkeypatch):
    real = Path.touch

    def touch(path):
        if len(str(path)) >= 260:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory", str(path))
        real(path)

    monkeypatch.setattr(Path, "touch", touch)
    name = "Send list for the autumn campaign, partners.csv"
    (deep := desk.folder / ("d" * (216 - len(str(desk.folder)) - len(name)))).mkdir()
    desk.ws.export("golden", deep / name)
    assert len(read_csv(deep / name)) == 2
    (deeper := deep / ("e" * 30)).mkdir()
    with pytest.raises(StewardError, match="its path is too long for Windows"):
        desk.ws.export("golden", deeper / name)


def test_files_are_told_apart_on_a_drive_that_does_not_number_them(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "stat", lambda _: os.stat_result([0] * 10))
    assert is_same_file(tmp_path / "a", tmp_path / "b" / ".." / "a")
    assert not is_same_file(tmp_path / "a", tmp_path / "b")


def test_a_workspace_is_not_read_as_a_table_in_any_case(desk):
    copy = shutil.copy(desk.ws.path, desk.folder / "COPY.STEWARD")
    with pytest.raises(StewardError, match="it is a Steward workspace"):
        desk.ws.plan_import(copy)


def test_rules_that_powershell_saved_are_read(desk):
    (path := desk.folder / "rules.toml").write_text(desk.ws.rules().to_toml(), "utf-16", newline="\r\n")
    assert Rules.load(path) == desk.ws.rules()


def test_a_password_is_masked_in_a_url_that_was_taken_for_a_path():
    typed = str(PureWindowsPath("postgresql://ann:hunter2@db.example/crm"))
    result = CliRunner().invoke(main, ["check", typed])
    assert "ann:***@db" in result.output and "hunter2" not in result.output


def test_a_command_takes_its_text_as_typed_and_pipes_unicode(windows, monkeypatch):
    piped, asked = io.TextIOWrapper(io.BytesIO(), "cp1252"), {}
    monkeypatch.setattr(sys, "stdout", piped)
    for tuning in ("gc.set_threshold", "atexit.register", "sys.setswitchinterval"):
        monkeypatch.setattr(tuning, lambda _: None)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.setattr(click.Group, "main", lambda _, **options: asked.update(options) or common.say("Łukasz"))
    main()
    assert asked == {"windows_expand_args": False}
    assert piped.buffer.getvalue().decode() == "Łukasz\n"
