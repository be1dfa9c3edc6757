import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from click.testing import CliRunner

from steward.cli import main
from steward.support.data_files import sample_path
from tests.cli.conftest import CRM
from tests.desk import read_csv


def python(*arguments, **environment):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    return subprocess.run(
        [sys.executable, *arguments], env=bare | environment, capture_output=True, text=True, check=True
    ).stdout


def test_the_version_is_the_packages(steward):
    assert steward("--version") == f"steward, version {version('steward')}\n"


def test_from_import_to_export(steward, tmp_path):
    assert steward("import", "ws", "crm.csv", "--json")[0]["new"] == 4
    assert steward("match", "ws", "--json")["review_items"] == 1
    assert steward("queue", "ws", "--json")[0]["entities"] == [["crm:3"], ["crm:4"]]
    assert "Same mailbox" in steward("why", "ws", "crm:1", "crm:2")
    steward("later", "ws", "crm:3")
    steward("merge", "ws", "crm:3", "crm:4", "--note", "Asked him")
    steward("edit", "ws", "crm:3", "title", "-none-")
    steward("split", "ws", "crm:1", "crm:2")
    steward("undo", "ws")
    shown = steward("show", "ws", "crm:1", "--json")
    assert shown["lineage"]["title"] == {"rule": "newest", "record": "crm:2", "date": "2026-02-01"}
    steward("export", "ws", "golden", "-o", "out.csv", "--approved")
    assert [(row["first_name"], row["title"]) for row in read_csv(tmp_path / "out.csv")] == [("Sam", "'-none-")]
    steward("redo", "ws")
    steward("unlock", "ws", "crm:4", "title")
    assert "Asked him" in steward("history", "ws") and "locked" not in steward("show", "ws", "crm:3")
    assert steward("check", "ws") == "ws is sound.\n"


def test_a_second_dedupe_updates_the_same_workspace(steward, tmp_path):
    steward("dedupe", "crm.csv", "-o", "out")
    steward("reject", "out/workspace.steward", "crm:3", "crm:4")
    assert steward("dedupe", "crm.csv", "-o", "out", "--json")["imports"][0]["unchanged"] == 4
    assert [row["status"] for row in read_csv(tmp_path / "out/golden.csv")] == ["auto", "single", "single"]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "crosswalk.csv",
        "golden.csv",
        "workspace-backups",
        "workspace.steward",
    ]


def test_rules_print_and_load(steward, tmp_path):
    steward("import", "ws", "crm.csv")
    steward("rules", "ws", "--preset", "email")
    (tmp_path / "rules.toml").write_text(steward("rules", "ws"))
    assert steward("dedupe", "crm.csv", "-o", "out", "--rules", "rules.toml", "--json")["match"]["review_items"] == 0
    steward("shared-values", "ws", "--ignore", "email=IDA@tarn.example")
    assert steward("shared-values", "ws", "--json")[0]["value"] == "ida@tarn.example"
    assert steward("match", "ws", "--json")["entities"] == 4
    assert steward("spot-check", "out/workspace.steward", "--draw", "5", "--json")["drawn"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "ws", "crm.csv", "missing.csv"], "no such file"),
        (["import", "ws", "crm.csv", "--map", "title=rank"], "no field called “rank”"),
        (["import", "ws", "crm.csv", "--id-column", "key"], "no column “key”"),
        (["import", "ws", "crm.csv", "--region", "Narnia"], "not a country code"),
        (["import", "nowhere/ws", "crm.csv"], "could not be created"),
        (["import", "crm.csv", "crm.csv"], "not a Steward workspace"),
        (["match", "ws"], "no workspace"),
    ],
)
def test_a_failure_is_one_plain_message_and_changes_nothing(steward, tmp_path, arguments, message):
    error = steward(*arguments, fails=True)
    assert message in error and error.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["crm.csv"] and (tmp_path / "crm.csv").read_text() == CRM


def test_help_loads_neither_pandas_nor_qt():
    assert python("-c", "import sys, steward.cli; print({'pandas', 'PySide6'} & sys.modules.keys())") == "set()\n"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_with_no_display_the_demo_exports_and_says_why_no_window_opened(tmp_path, demo_folder):
    output = python("-m", "steward", "demo", "-o", tmp_path, PYTHONHASHSEED="7")
    assert "No window was opened" in output and "display" in output
    # The other run had another hash seed.
    assert (tmp_path / "golden.csv").read_bytes() == (demo_folder / "golden.csv").read_bytes()
    assert len(read_csv(tmp_path / "crosswalk.csv")) == sum(
        len(read_csv(sample_path(name))) for name in ("truth.csv", "accounts_truth.csv")
    )


def test_suppression_from_a_list_to_a_send_list(steward, tmp_path):
    steward("dedupe", "crm.csv", "-o", ".")
    ws = "workspace.steward"
    (tmp_path / "out.txt").write_text("IDA@tarn.example\n")
    assert steward("suppress", ws, "out.txt", "--reason", "unsubscribe", "--json")["added"] == {"Unsubscribed": 1}
    assert "--yes" in steward("suppress", ws, "--value", "gmail.com", "--reason", "competitor", fails=True)
    assert "Ida Renwick" in steward("lists", ws, "--hits", "1") and "out.txt" in steward("lists", ws, "--search", "ida")
    counts = steward("export", ws, "send-list", "--column", "email", "--save-preset", "Weekly")
    assert "3 people − 1 unsubscribe − 2 in review = 0." in counts
    assert "2 kept, 2 removed" in steward("screen", ws, "crm.csv", "-o", "kept.xlsx")
    steward("unsuppress", ws, "1", "--reason", "A mistake")
    steward("export", ws, "--preset", "Weekly", "-o", "send.csv")
    assert read_csv(tmp_path / "send.csv") == [{"email": "ida@tarn.example"}]


def test_snapshots_and_erasure(steward, tmp_path):
    steward("dedupe", "crm.csv", "-o", ".")
    ws = "workspace.steward"
    steward("snapshot", ws, "Before")
    steward("edit", ws, "crm:1", "title", "Chief")
    assert [row["after"] for row in steward("compare", ws, "Before", "--json")] == ["Chief"]
    assert steward("disputes", ws, "--json") == [] and "Before" in steward("snapshot", ws)
    assert "promotion" in steward("show", ws, "crm:1") and "rows" in steward("due", ws)
    steward("show", ws, "crm:1", "-o", "held.csv")
    assert "--yes" in steward("erase", ws, "crm:1", fails=True)
    assert "held.csv" in steward("erase", ws, "crm:1", "--yes")
    assert "Ida" not in steward("history", ws) and steward("import", ws, "crm.csv", "--json")[0]["erased"] == 2


def test_bulk_previews_unless_told_to_go_ahead(steward):
    steward("dedupe", "crm.csv", "-o", "out")
    path = "out/workspace.steward"
    assert "Nothing was changed" in steward("bulk", path, "accept", "--source", "crm")
    assert len(steward("queue", path, "--max-records", "2", "--order", "name", "--json")) == 1
    assert "no source “crn”" in steward("bulk", path, "accept", "--source", "crn", "--yes", fails=True)
    assert "Accepted 1 item in bulk." in steward("bulk", path, "accept", "--source", "crm", "--yes")
    assert steward("queue", path, "--json") == []


def test_backing_up_and_restoring(steward, tmp_path):
    steward("dedupe", "crm.csv", "-o", "out")
    ws = "out/workspace.steward"
    steward("history", ws)
    assert "no automatic backup yet" in steward("restore", ws)
    manual = steward("backup", ws, "--json")["path"]
    steward("merge", ws, "crm:3", "crm:4")
    assert [each["reason"] for each in steward("restore", ws, "--json")] == ["routine"]
    steward("edit", ws, "crm:1", "opted_out", "yes")
    assert "Add --yes" in steward("restore", ws, manual, fails=True)
    assert "taking back 2 later actions. Carried forward: 2 opt-out entries" in steward("restore", ws, manual, "--yes")
    assert len(steward("queue", ws, "--json")) == 1
    assert manual in steward("erase", ws, "crm:1", "--yes")


def test_a_failed_automatic_backup_is_reported_and_the_command_still_counts(steward, tmp_path):
    steward("import", "ws", "crm.csv")
    (tmp_path / "ws-backups").write_text("in the way")
    result = CliRunner().invoke(main, ["match", "ws"])
    assert result.exit_code == 0 and "That was saved, but no automatic backup was made." in result.stderr


def test_erasing_someone_who_is_only_on_a_list(steward, tmp_path):
    steward("import", "ws", "crm.csv")
    (tmp_path / "gone.txt").write_text("zed@moor.example\n")
    steward("suppress", "ws", "gone.txt", "--reason", "unsubscribe")
    assert "zed@moor.example (1 suppression entry)" in steward("erase", "ws", "zed@moor.example", fails=True)
    assert steward("erase", "ws", "zed@moor.example", "--yes", "--json")["entries"] == 1


def test_a_changed_file_stops_with_the_option_that_goes_ahead(steward, tmp_path):
    rows = "".join(f"{n},Ida,{name},{name}@tarn.example,Buyer,no\n" for n, name in enumerate("abcdefghijkl"))
    (tmp_path / "web.csv").write_text("id,first_name,last_name,email,title,Opt out\n" + rows)
    steward("import", "ws", "web.csv")
    changed = "id,first_name,last_name,email,Q7\n" + rows.replace("Buyer,no", "yes")
    (tmp_path / "report123.csv").write_text(changed)
    command = ["import", "ws", "report123.csv"]
    assert '--source "web"' in steward(*command, fails=True)
    command += ["--source", "web"]
    assert "It lacks “Opt out”" in steward(*command, "--preview")
    assert '--without "title"' in steward(*command, fails=True)
    assert '--renamed "Opt out=Q7"' in steward(*command, "--without", "title", fails=True)
    assert "12 changed" in steward(*command, "--without", "title", "--renamed", "Opt out=Q7")
    assert len(steward("lists", "ws", "--list", "Unsubscribed", "--json")) == 12
    (tmp_path / "report123.csv").write_text("\n".join(changed.splitlines()[:3]))
    assert "--yes" in steward(*command, "--snapshot", fails=True)
    assert "10 records retired" in steward(*command, "--snapshot", "--yes")
