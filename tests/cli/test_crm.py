"""The commands that connect a CRM, against a stand-in."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from steward.cli import main
from tests.crm_pull.conftest import org  # noqa: F401
from tests.desk import files_in, read_csv

# ruff: noqa: F811


@pytest.fixture
def add(org, monkeypatch):
    monkeypatch.setenv("STEWARD_SALESFORCE_TOKEN", org.token)
    return "crm", "add", "ws", "salesforce", "--url", org.url


def test_a_token_in_the_environment_is_all_that_a_new_workspace_needs(steward, add, org, tmp_path):
    said = steward(*add)
    assert "Connected to Fernway Trust" in said and "as “salesforce_contacts”: 3 rows read (3 new" in said
    org.edit(org.cy, HasOptedOutOfEmail=True)
    assert [each["changed"] for each in steward("crm", "pull", "ws", "salesforce", "--json")] == [0, 1, 0]
    assert steward("crm", "pull", "ws", "salesforce_leads").count("\n") == 1
    assert "salesforce_leads" in steward("crm", "pull", "ws", "hubspot", fails=True)
    steward("refresh", "ws")
    steward("run-again", "ws", "--yes")
    steward("export", "ws", "send-list", "-o", "send.csv")
    assert {row["email"] for row in read_csv(tmp_path / "send.csv")} == {"ida@larkmoor.example", "di@holt.example"}
    assert "Fernway Trust" in steward("crm", "list", "ws")
    steward("crm", "remove", "ws", "salesforce")
    assert steward("crm", "list", "ws", "--json") == []


def test_objects_fields_and_names_can_be_chosen_and_previewed(steward, add, org, tmp_path):
    org.add_field("Contact", "Quiet__c", "boolean", label="Quiet")
    org.edit(org.cy, Quiet__c=True)
    assert "Quiet__c" in steward(*add, "--preview") and not (tmp_path / "ws").exists()
    chosen = ("--object", "contacts", "--source", "contact=crm", "--field", "quiet", "--without", "Birthdate")
    (report,) = steward(*add, *chosen, "--map", "Quiet__c=opted_out", "--json")
    assert (report["source"], report["mapping"]["Quiet"], "Birthdate" in report["mapping"]) == (
        "crm",
        "opted_out",
        False,
    )
    (again,) = steward("crm", "add", "ws", "salesforce", "--field", "Department", "--json")
    assert {"Quiet", "Department"} <= again["mapping"].keys()
    assert "always pulled" in steward(*add, "--without", "HasOptedOutOfEmail", fails=True)


@pytest.mark.parametrize(
    "more", [("--field", "Nope"), ("--object", "deals"), ("--map", "Nope=email"), ("--source", "x")]
)
def test_a_refused_add_leaves_no_workspace(steward, add, tmp_path, more):
    steward(*add, *more, fails=True)
    assert set(files_in(tmp_path)) == {"crm.csv"}


def test_no_token_is_in_any_file_or_message(steward, org, tmp_path, memory_keyring, monkeypatch, caplog):
    caplog.set_level(0)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    tokens = [org.token]
    said = (
        CliRunner().invoke(main, ["crm", "add", "ws", "salesforce", "--url", org.url, "--ask-token"], org.token).output
    )
    said += steward("crm", "pull", "ws") + str(steward("crm", "list", "ws", "--json"))
    org.expire_token()
    said += steward("crm", "pull", "ws", fails=True)
    assert "Sign in again" in said
    tokens.append(org.token)
    said += CliRunner().invoke(main, ["crm", "sign-in", "ws", "salesforce"], org.token).output
    said += steward("crm", "pull", "ws") + steward("backup", "ws", "-o", "kept.steward-backup")
    held = [*files_in(tmp_path).values(), said.encode(), caplog.text.encode()]
    assert sum(org.url.encode() in each for each in held) >= 3
    assert not any(token.encode() in each for token in tokens for each in held)
    steward("crm", "remove", "ws", "salesforce", "--sign-out")
    assert memory_keyring.entries == {}


def test_without_a_crm_no_connection_opens_and_nothing_of_the_network_is_loaded(steward):
    script = """
import sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.bind", "socket.getaddrinfo") and sys.exit(event))
import steward.gui.window.main_window
from steward.cli import main
for words in ("import ws crm.csv", "match ws", "run-again ws --yes", "crm list ws"):
    main(words.split(), standalone_mode=False)
assert not {"httpx", "keyring"} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.splitlines()[-1:]) == (0, ["No CRM is connected."]), done.stderr
