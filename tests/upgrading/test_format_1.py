"""What the first release stored opens whole. make_format_1.py says what is in the archive."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from steward.model.kinds import KIND_NAMES
from steward.store import upgrading
from steward.support.errors import StewardError
from steward.workspace import EntryOptions, Workspace
from steward.workspace.restoring import backups_beside, restore
from tests.desk import Desk, read_csv

STORED = ("crosswalk", "retired-ids", "labels", "review-sheet", "timelines", "disputes", "set-aside", "merge-plan")


@pytest.fixture(params=KIND_NAMES)
def folder(request, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format_1.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path / request.param


people_only = pytest.mark.parametrize("folder", ["person"], indirect=True)


def opened(folder, name="week.steward"):
    return Desk(folder, Workspace.open(folder / name))


def layout_of(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], set(db.execute("SELECT name, sql FROM sqlite_schema"))


def sent(desk):
    return {row["email"].partition("@")[0] for row in desk.export("send-list")}


def test_everything_stored_is_still_there(folder):
    with opened(folder) as desk:
        assert desk.ws.check() == []
        for what in STORED:
            before = read_csv(folder / f"exports/{what}.csv")
            shared = [name for name in (before[0] if before else ()) if name != "opted_out"]
            assert [[row[name] for name in shared] for row in desk.export(what)] == [
                [row[name] for name in shared] for row in before
            ]
        for what in ("history", "suppression"):
            before = read_csv(folder / f"exports/{what}.csv")
            assert desk.export(what)[: len(before)] == before
        assert desk.golden("crm:9")["city"] == "Norwich" and len(desk.export("golden", snapshot="before")) == 8
        assert desk.ws.export_preset("sales") == ("golden", {"policy": "Sales"}) and len(desk.ws.queries()) == 1
        desk.ws.undo(next(each.id for each in desk.ws.history() if each.type == "merge"))
        assert desk.entity("crm:1").status != "approved"
        assert desk.ws.import_files([desk.ws.plan_import(folder / "crm.csv")])[0].erased == 1


def test_its_queue_equals_a_rebuild_and_its_next_match_fits_a_new_model(folder):
    with opened(folder) as desk:
        assert desk.ws.check() == []
        assert "matches differently" in desk.ws.match().refit


def test_it_is_backed_up_first_and_upgraded_once_to_a_new_workspaces_layout(folder):
    for _ in range(2):
        Workspace.open(folder / "week.steward").close()
    Workspace.create(folder / "new.steward").close()
    (backup,) = backups_beside(folder / "week.steward")
    assert (backup.reason, layout_of(backup.path)[0]) == ("before an upgrade", 1)
    assert layout_of(folder / "week.steward") == layout_of(folder / "new.steward")


@people_only
def test_an_upgrade_that_fails_or_has_no_backup_changes_nothing(folder, monkeypatch):
    before = layout_of(folder / "week.steward")
    (folder / "week-backups").write_text("in the way")
    with pytest.raises(StewardError, match="backup could not be saved"):
        opened(folder)
    (folder / "week-backups").unlink()
    monkeypatch.setattr(upgrading, "_NEW_INDEXES", ("domain_entries", "domain_entries"))
    with pytest.raises(sqlite3.OperationalError):
        opened(folder)
    assert layout_of(folder / "week.steward") == before


@pytest.mark.parametrize("name", ["week.steward", "damaged.steward"])
def test_its_backup_restores_with_later_opt_outs_and_erasures(folder, name):
    assert restore(folder / name, folder / "halfway.steward-backup").warnings == []
    with opened(folder, name) as desk:
        assert desk.ws.check() == [] and desk.ws.find_entries("mona@hallam.example")
        assert "6" not in desk.groups() and "1+2" in desk.groups()


@people_only
def test_those_whom_it_mailed_wrongly_are_held_back_at_once(folder):
    assert {"bram", "dov", "finn"} <= {
        row["email"].partition("@")[0] for row in read_csv(folder / "exports/send-list.csv")
    }
    with opened(folder) as desk:
        assert sent(desk) == {"ada", "ines", "hugo", "nils"}
        assert desk.ws.suppression_lists()["Deceased"] == 1


@people_only
def test_its_misreadings_stay_and_are_offered(folder):
    with opened(folder) as desk:
        (entry,) = desk.ws.misread_entries()
        assert (entry.value, str(entry.cells[0])) == ("cleo@sayle.example", "“Marketing Suspended” says “1”")
        desk.ws.remove_entries([entry.id], "Her suspension ended")
        assert "cleo" in sent(desk)


@people_only
def test_its_erasure_hashes_match_other_forms_of_an_address_and_a_number(folder):
    with opened(folder) as desk:
        rows = "id,name,email,phone\n1,Edda Marl,edda@bücher.example,\n2,Edda Marl,,+54 11 2345 6789"
        assert desk.load(f"{rows}\n3,Olaf Marl,edda@bücher.example,", "web").erased == 2
        assert "edda" not in sent(desk)
        desk.ws.suppress_text("edda@bücher.example", EntryOptions("complaint"))
        assert desk.ws.entries(desk.ws.find_entries()[:1])[0].type == "erased"
