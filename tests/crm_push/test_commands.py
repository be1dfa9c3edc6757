"""`steward crm push`, and the commands that follow one."""

import json
import re

import pytest
from click.testing import CliRunner

from steward.cli import main
from tests.crm_push.crms import add_pair


@pytest.fixture
def run(steward):
    def run(command, *arguments, exits=0):
        result = CliRunner().invoke(main, ["crm", command, str(steward.ws.path), *map(str, arguments)])
        assert result.exit_code == exits, result.output
        return result.output

    return run


def test_preview_send_retry_find_and_revert(crm, steward, run):
    pairs = [add_pair(crm, number) for number in range(7)]
    assert "No CRM is connected" in run("push", exits=1)
    steward.connect()
    for pair in pairs[:6]:
        steward.merge(*pair)

    preview = run("push")
    assert (
        "6 updates and 6 merges" in preview
        and "No live CRM has been tried" in preview
        and preview.count("Curator") == 6
    )
    steward.merge(*pairs[6])
    assert "nothing was sent" in run("push", *preview.split()[-3:], exits=1)
    assert not crm.at.sent(crm.is_write)

    said = run("push", steward.source, "--yes", "--expect", json.loads(run("push", "--json"))["code"])
    assert said.count("Read back: the two are now one") == 5 and "Stopped after the first 5 merges" in said
    (number,) = re.findall(r"steward crm retry WS (\d+)", said)
    crm.refuse(crm.is_merge)
    assert f"Failed: merge of Fern Vance ({pairs[5][1]})." in run("retry", number, exits=1)
    assert f"Sent 7 updates and 7 merges to {crm.title}." in run("retry", number)
    assert "nothing to send" in run("push", "--yes")

    assert "Sent 7 updates and 7 merges" in run("pushes")
    assert {each["result"] for each in json.loads(run("pushes", number, "--json"))["changes"]} == {"Sent"}
    assert "ada.quill@home0.example" in run("merged", pairs[0][1])
    assert "To revert in" in run("revert", number) and crm.value(pairs[0][0], "title") == "Curator"
    assert "Reverted 7 updates" in run("revert", number, "--yes") and crm.value(pairs[0][0], "title") == ""
    assert "There is no push 999" in run("retry", 999, exits=1)
