import sys

import click

from steward.cli.own_name import ask_name_once
from steward.workspace import Workspace

WS = "ws.steward"


def test_two_stewards_and_a_script_share_a_workspace(steward, tmp_path, monkeypatch):
    steward("import", WS, "crm.csv")
    steward("match", WS)
    assert "You work as tester. That is your login name" in steward("name")
    assert steward("name", "Ann", "--json") == {"name": "Ann", "is_stated": True}
    (tmp_path / "team.toml").write_text('[team]\nsecond_approval = ["all"]')
    steward("rules", WS, "--load", "team.toml")
    merged = steward("merge", WS, "crm:3", "crm:4", "--json")["action"]
    asked = steward("flag", WS, "crm:1", "Still a director?", "--to", "Bob", "--json")["action"]
    assert "your own decision" in steward("agree", WS, "crm:3", fails=True)
    assert "awaiting approval" in steward("show", WS, "crm:3")

    monkeypatch.setenv("STEWARD_NAME", "Bob")
    assert f"number {asked}, is Ann's" in steward("undo", WS, fails=True)
    assert "Ann asks Bob: Still a director?" in steward("flags", WS)
    steward("answer", WS, str(asked), "Yes")
    assert (steward("flags", WS, "--json"), steward("flags", WS, "--all", "--json")[0]["answer"]) == ([], "Yes")
    assert f"Ann merged these records (action {merged})" in steward("waiting", WS)
    assert steward("waiting", WS, "--json")[0]["decisions"][0]["by"] == "Ann"
    assert "either" in steward("agree", WS, fails=True)
    steward("agree", WS, "--action", str(merged))
    assert "Nothing waits" in steward("waiting", WS)
    assert [each["type"] for each in steward("history", WS, "--by", "bob", "--json")] == ["answer", "agree"]
    assert steward("export", WS, "history", "--by", "Bob", "--save-preset", "Bob's", "--json")["rows"] == 3


def test_the_name_is_asked_once_and_only_at_a_terminal(tmp_path, monkeypatch):
    prompts = []
    monkeypatch.setattr(click, "prompt", lambda text, **_: prompts.append(text) or "Ann")
    with Workspace.create(tmp_path / WS) as workspace:
        ask_name_once(workspace)
        assert (prompts, workspace.history.author) == ([], "tester")
        for stream in (sys.stdin, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True)
        ask_name_once(workspace)
        ask_name_once(workspace)
        assert (len(prompts), workspace.history.author) == (1, "Ann")
