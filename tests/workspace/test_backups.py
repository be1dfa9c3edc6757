import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from steward.store.database import connection
from steward.support.errors import CancelledError, DamagedError, StewardError
from steward.workspace import Workspace
from steward.workspace.backups import backups_beside
from steward.workspace.backups import service as backing_up
from tests.desk import files_in, ruin_table

PEOPLE = "id,name,email\n1,Idalia Renwick,ida@tarn.example\n2,Una Bell,una@fen.example"


@pytest.fixture
def desk(desk):
    desk.load(PEOPLE)
    return desk


@pytest.fixture
def hours_pass(monkeypatch):
    monkeypatch.setattr(backing_up, "_ROUTINE_GAP", timedelta())


def test_a_backup_cannot_be_worked_in_since_it_may_lack_opt_outs(desk):
    backup = desk.ws.backups.save(desk.folder / "copy.steward-backup")
    assert (backup.revision, backup.reason) == (desk.ws.revision(), "manual")
    with pytest.raises(StewardError, match="is a backup"):
        Workspace.open(backup.path)
    assert [path.name for path in desk.folder.glob("copy*")] == ["copy.steward-backup"]


def test_a_backup_replaces_only_an_earlier_one_of_the_same_workspace(desk):
    with Workspace.create(desk.folder / "other.steward") as other:
        other.backups.save(desk.folder / "other.steward-backup")
    for name in (
        "crm.csv",
        "test.steward",
        "other.steward-backup",
        "test-backups/a.steward-backup",
        "no/a.steward-backup",
    ):
        with pytest.raises(StewardError):
            desk.ws.backups.save(desk.folder / name)
    first = desk.ws.backups.save(desk.folder / "copy.steward-backup")
    desk.ws.review.approve(["crm:1"])
    assert desk.ws.backups.save(first.path).revision == first.revision + 1
    assert [each.path for each in desk.ws.privacy.plan_erasure("crm:1").other_backups] == [first.path]


def test_a_cancelled_backup_leaves_the_earlier_one(desk):
    path = Path(desk.ws.backups.save(desk.folder / "copy.steward-backup").path)
    desk.ws.review.approve(["crm:1"])
    before = path.read_bytes(), sorted(files_in(desk.folder))

    def cancel(*_):
        raise CancelledError

    with pytest.raises(CancelledError):
        desk.ws.backups.save(path, cancel)
    assert (path.read_bytes(), sorted(files_in(desk.folder))) == before


def test_a_decision_made_during_a_backup_neither_waits_nor_tears_it(desk):
    revision = desk.ws.revision()
    with Workspace.open(desk.ws.path) as other:
        backup = desk.ws.backups.save_if_due(lambda *_: other.review.approve(["crm:1"]))
    assert backup.revision == revision < desk.ws.revision()


def test_routine_backups_are_made_at_most_hourly(desk):
    assert desk.ws.backups.save_if_due()
    desk.ws.review.approve(["crm:1"])
    assert desk.ws.backups.save_if_due() is None


def test_they_follow_a_change_and_the_newest_three_are_kept(desk, hours_pass):
    made = []
    for _ in range(5):
        desk.ws.review.approve(["crm:1"])
        made.insert(0, desk.ws.backups.save_if_due())
        assert desk.ws.backups.save_if_due() is None
    assert desk.ws.backups.automatic() == made[:3] and len(files_in(desk.folder / "test-backups")) == 3


def test_a_command_waits_for_a_large_copy_at_most_daily(desk, hours_pass, monkeypatch):
    monkeypatch.setattr(backing_up, "_QUICK_TO_COPY_BYTES", 0)
    assert desk.ws.backups.save_if_due(someone_waits=True) is None
    monkeypatch.setattr(backing_up, "_GAP_IF_SLOW", timedelta())
    assert desk.ws.backups.save_if_due(someone_waits=True)


def test_damage_never_pushes_a_good_backup_out(desk, hours_pass, monkeypatch):
    monkeypatch.setattr(connection, "_READ_WHOLE", 0)
    good = desk.ws.backups.save_if_due()
    desk.ws.review.approve(["crm:1"])
    desk.ws.close()
    ruin_table(desk.ws.path, "judgements_by_action")
    desk.ws = Workspace.open(desk.ws.path)
    with pytest.raises(DamagedError, match="is damaged, so it was not backed up"):
        desk.ws.backups.save_if_due()
    with pytest.raises(DamagedError):
        desk.ws.privacy.erase("crm:1")
    assert backups_beside(desk.ws.path) == [good]


def test_a_new_workspace_under_an_old_name_leaves_the_old_backups_alone(desk, hours_pass):
    old = desk.ws.backups.save_if_due()
    desk.ws.close()
    desk.ws.path.unlink()
    desk.ws = Workspace.create(desk.ws.path)
    for _ in range(4):
        desk.load(PEOPLE)
        desk.ws.backups.save_if_due()
    assert [each.path for each in desk.ws.privacy.erase("crm:1").other_backups] == [old.path]
    assert Path(old.path).exists()


def test_an_erasure_reaches_automatic_backups_and_names_the_others(desk, tmp_path_factory):
    manual = desk.ws.backups.save(tmp_path_factory.mktemp("stick") / "copy.steward-backup")
    automatic = Path(desk.ws.backups.save_if_due().path)
    (desk.folder / "crm.csv").unlink()
    (automatic.parent / "cut short.steward-backup").write_bytes(automatic.read_bytes()[100:])
    (automatic.parent / ".steward-draft-killed.x").mkdir()
    shutil.copy(automatic, automatic.parent / ".steward-draft-killed.x")
    erasure = desk.ws.privacy.erase("crm:1")
    assert [name for name, held in files_in(desk.folder).items() if b"renwick" in held.lower()] == []
    assert [each.path for each in erasure.other_backups] == [manual.path]
    assert [each.revision for each in desk.ws.backups.automatic()] == [desk.ws.revision()]


def test_backups_left_behind_by_a_move_are_named(desk):
    left = desk.ws.backups.save_if_due()
    desk.ws.close()
    desk.ws = Workspace.open(desk.ws.path.rename(desk.folder / "renamed.steward"))
    assert [each.path for each in desk.ws.privacy.erase("crm:1").other_backups] == [left.path]


def test_a_backup_that_began_before_an_erasure_never_appears(desk, monkeypatch):
    monkeypatch.setattr(connection, "_WAIT_FOR_WRITER_SECONDS", 0)
    (desk.folder / "crm.csv").unlink()
    erasures = []

    def erase(*_):
        if not erasures:
            with Workspace.open(desk.ws.path) as other:
                erasures.append(other.privacy.erase("crm:1"))

    with pytest.raises(StewardError):
        desk.ws.backups.save_if_due(erase)
    assert not erasures[0].file_is_clean
    desk.reopen()
    assert [name for name, held in files_in(desk.folder).items() if b"renwick" in held.lower()] == []
