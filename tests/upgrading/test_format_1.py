"""What the first release stored opens whole. make_format_1.py says what is in the archive."""

import re
import shutil
import sqlite3
import zipfile
from pathlib import Path

import pytest

from steward.model.kinds import KIND_NAMES
from steward.store import upgrading
from tests.desk import read_csv, ruin_table
from tests.store.commands import export, query, steward

WS, BACKUP = "week.steward", "halfway.steward-backup"
STORED = ("crosswalk", "retired-ids", "labels", "review-sheet", "timelines", "disputes", "set-aside", "merge-plan")
MAY_GAIN_ROWS = ("settings", "actions", "entries", "entry_repeats")
REWORKED = {"sources": ["columns"], "items": ["probability", "priority"], "sqlite_sequence": ["seq"]}
"""The columns that an upgrade may change."""


@pytest.fixture(params=KIND_NAMES)
def kind(request, tmp_path, monkeypatch):
    """Go to the folder that has this kind's files."""
    with zipfile.ZipFile(Path(__file__).with_name("format_1.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path / request.param)
    return request.param


pytestmark = pytest.mark.usefixtures("kind")
people_only = pytest.mark.parametrize("kind", ["person"], indirect=True)


def layout_of(path):
    """Return a file's format and the words of all its definitions, without comments or the quotes around names."""
    definitions = query(path, "SELECT name, coalesce(sql, '') FROM sqlite_schema")
    words = {name: re.findall(r'\w+|[^\s"]', re.sub("--.*", "", sql)) for name, sql in definitions}
    return query(path, "PRAGMA user_version")[0][0], words


def columns_in(path):
    tables = query(path, "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage")
    return {table: [row[1] for row in query(path, f"PRAGMA table_info({table})")] for (table,) in tables}


def rows_in(path, table, columns):
    return set(
        query(path, f"SELECT {', '.join(each for each in columns if each not in REWORKED.get(table, ()))} FROM {table}")
    )


def uids_in(path):
    return [uid for (uid,) in query(path, "SELECT uid FROM actions ORDER BY id")]


def entity_ids(path):
    return {row["source_id"]: row["entity_id"] for row in export(path, "crosswalk") if row["source"] == "crm"}


def sent():
    return {row["email"].partition("@")[0] for row in export(WS, "send-list")}


def test_every_row_of_every_table_is_still_there():
    before = shutil.copy(WS, "before.steward")
    steward(f"check {WS}")
    for table, columns in columns_in(before).items():
        old, new = rows_in(before, table, columns), rows_in(WS, table, columns)
        assert old, f"The archive leaves {table} empty."
        assert old <= new if table in MAY_GAIN_ROWS else old == new, table


def test_everything_stored_is_exported_as_before():
    steward(f"check {WS}")
    for what in STORED:
        before = read_csv(Path(f"exports/{what}.csv"))
        shared = [name for name in (before[0] if before else ()) if name != "opted_out"]
        assert [[row[name] for name in shared] for row in export(WS, what)] == [
            [row[name] for name in shared] for row in before
        ]
    for what in ("history", "suppression"):
        before = read_csv(Path(f"exports/{what}.csv"))
        assert export(WS, what)[: len(before)] == before
    golden = {row["entity_id"]: row for row in export(WS, "golden --pending apart")}
    assert golden[entity_ids(WS)["9"]]["city"] == "Norwich" and len(export(WS, "golden --snapshot before")) == 8
    assert export(WS, "--preset sales") == export(WS, "golden --policy Sales")
    assert "SELECT id, email FROM buyers" in steward(f"connections {WS}")


def test_an_old_merge_can_be_undone_and_an_erased_record_stays_out():
    def status():
        return next(row["status"] for row in export(WS, "crosswalk") if row["source_id"] == "1")

    ((merge,),) = query(WS, "SELECT id FROM actions WHERE type = 'merge'")
    assert status() == "approved"
    steward(f"undo {WS} {merge}")
    assert status() != "approved"
    assert steward(f"import {WS} crm.csv --json")[0]["erased"] == 1 and "6" not in entity_ids(WS)
    steward(f"check {WS}")


def test_its_undone_import_can_be_redone():
    ((undone,),) = query(WS, "SELECT id FROM actions WHERE type = 'import' AND undone_by")
    steward(f"redo {WS} {undone}")
    assert "fair" in {row["source"] for row in export(WS, "crosswalk")}
    steward(f"check {WS}")


def test_its_queue_equals_a_rebuild_and_its_next_match_fits_a_new_model():
    steward(f"check {WS}")
    assert "matches differently" in steward(f"match {WS} --json")["refit"]


def test_it_is_backed_up_first_and_upgraded_once_to_a_new_workspaces_layout():
    for _ in range(2):
        steward(f"history {WS}")
    steward("import new.steward crm.csv")
    (backup,) = Path("week-backups").glob("* before an upgrade.steward-backup")
    assert layout_of(backup)[0] == 1
    assert layout_of(WS) == layout_of("new.steward")
    assert len(query(WS, "SELECT 1 FROM actions WHERE type = 'upgrade'")) == 1


def test_each_source_gets_the_workspaces_kind(kind):
    steward(f"check {WS}")
    assert set(query(WS, "SELECT name, kind FROM sources")) == {("crm", kind), ("fair", kind), ("shop", kind)}


@people_only
def test_copies_agree_on_the_uids_of_old_actions_only():
    copy, stranger = shutil.copy(WS, "copy.steward"), shutil.copy(WS, "stranger.steward")
    query(stranger, "UPDATE settings SET value = 'abcd' WHERE key = 'secret'")
    for path in (WS, copy, stranger):
        steward(f"history {path}")
    *old, upgrade = uids_in(WS)
    assert all(re.fullmatch("[0-9a-f]{32}", uid) for uid in (*old, upgrade))
    assert uids_in(copy)[:-1] == old and uids_in(copy)[-1] != upgrade
    assert set(uids_in(stranger)).isdisjoint(old)


@people_only
def test_an_upgrade_that_fails_or_has_no_backup_changes_nothing(monkeypatch):
    before = layout_of(WS)
    Path("week-backups").write_text("in the way")
    assert "backup could not be saved" in steward(f"check {WS}", fails=True)
    Path("week-backups").unlink()
    monkeypatch.setattr(upgrading, "_NEW_INDEXES", ("domain_entries", "domain_entries"))
    with pytest.raises(sqlite3.OperationalError):
        steward(f"check {WS}")
    assert layout_of(WS) == before


@people_only
def test_one_that_another_program_altered_is_not_upgraded():
    query(WS, "DROP TABLE erased")
    before = layout_of(WS)
    assert "lacks some of" in steward(f"check {WS}", fails=True) and layout_of(WS) == before


@pytest.mark.parametrize("name", [WS, "damaged.steward"])
def test_its_backup_restores_with_later_opt_outs_and_erasures(name):
    upgraded = shutil.copy(WS, "upgraded.steward")
    steward(f"history {upgraded}")
    assert steward(f"restore {name} {BACKUP} --yes --json")["warnings"] == []
    steward(f"check {name}")
    assert "mona@hallam.example" in steward(f"lists {name} --search mona@hallam.example")
    ids = entity_ids(name)
    assert "6" not in ids and [key for key in ids if ids[key] == ids["1"]] == ["1", "2"]
    assert steward(f"import {name} crm.csv --json")[0]["erased"] == 1
    assert layout_of(name) == layout_of(upgraded)
    old = uids_in(upgraded)[:-1]
    assert uids_in(name)[: len(old)] == old
    # A later export is carried only if its action is known to be the same one in both files.
    assert set(query(name, "SELECT action_id FROM exports")) >= set(query(upgraded, "SELECT action_id FROM exports"))


@people_only
@pytest.mark.parametrize("table", ["actions", "sources", "records"])
def test_a_file_that_is_damaged_elsewhere_still_gives_its_opt_outs_and_erasures(table):
    ruin_table(Path(WS), table)
    damaged = Path(WS).read_bytes()
    assert "is damaged" in steward(f"check {WS}", fails=True) and Path(WS).read_bytes() == damaged
    steward(f"restore {WS} {BACKUP} --yes")
    steward(f"check {WS}")
    assert "mona@hallam.example" in steward(f"lists {WS} --search mona@hallam.example") and "6" not in entity_ids(WS)


@people_only
def test_those_whom_it_mailed_wrongly_are_held_back_at_once():
    assert {"bram", "dov", "finn"} <= {
        row["email"].partition("@")[0] for row in read_csv(Path("exports/send-list.csv"))
    }
    assert sent() == {"ada", "ines", "hugo", "nils"}
    assert len(export(WS, "suppression --list Deceased")) == 1


@people_only
def test_its_misreadings_stay_and_are_offered():
    (entry,) = steward(f"consent {WS} --json")["misread"]
    assert entry["value"] == "cleo@sayle.example" and "“Marketing Suspended” says “1”" in steward(f"consent {WS}")
    steward(f"unsuppress {WS} {entry['id']} --reason 'Her suspension ended'")
    assert "cleo" in sent()


@people_only
def test_its_erasure_hashes_match_other_forms_of_an_address_and_a_number():
    rows = "id,name,email,phone\n1,Edda Marl,edda@bücher.example,\n2,Edda Marl,,+54 11 2345 6789"
    Path("web.csv").write_text(f"{rows}\n3,Olaf Marl,edda@bücher.example,\n", "utf-8")
    assert steward(f"import {WS} web.csv --json")[0]["erased"] == 2
    steward(f"match {WS}")
    assert "edda" not in sent()
    steward(f"suppress {WS} --value edda@bücher.example --reason complaint")
    assert query(WS, "SELECT type, reason FROM entries ORDER BY id DESC LIMIT 1") == [("erased", "complaint")]
