"""What a shell does elsewhere, and the commands must do themselves on Windows."""

import shutil

import pytest
from click.testing import CliRunner

from steward.cli import main
from steward.workspace import Workspace
from tests.windows import OPEN_FILES, Windows


def test_wildcards_and_the_home_folder_are_worked_out(steward, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (folder := tmp_path / "lists [new]").mkdir()
    for name in ("a.csv", "b.csv", "~$a.csv"):
        shutil.copy("crm.csv", folder / name)
    steward("import", "~/w.steward", "~/lists [new]/*.csv")
    with Workspace.open(tmp_path / "w.steward") as workspace:
        assert [each.name for each in workspace.sources()] == ["a", "b"]


@pytest.mark.parametrize(("encoding", "listed"), [("utf-8-sig", 1), ("utf-16", 1), ("cp1252", 0)])
def test_a_piped_address_is_read_right_or_refused(steward, encoding, listed):
    steward("import", "w.steward", "crm.csv")
    arguments = ["suppress", "w.steward", "-", "--reason", "unsubscribe"]
    result = CliRunner(charset="cp1252").invoke(main, arguments, "josé.b@fen.example\r\n".encode(encoding))
    assert ("not UTF-8" in result.output) == (not listed)
    with Workspace.open("w.steward") as workspace:
        assert [each.key for each in workspace.lists.entries(workspace.lists.find())] == ["josé.b@fen.example"] * listed


@pytest.mark.skipif(not OPEN_FILES.is_dir(), reason="The imitation needs Linux's list of open files")
def test_an_imported_file_that_is_out_of_reach_stops_no_export(steward, tmp_path, monkeypatch):
    steward("dedupe", "crm.csv", "-o", "out")
    Windows(monkeypatch).out_of_reach.append(tmp_path / "crm.csv")
    assert "golden.csv" in steward("export", "out/workspace.steward", "golden", "-o", "out/golden.csv")
