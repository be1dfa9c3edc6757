import json

import pytest
from click.testing import CliRunner

from steward.cli import main


@pytest.fixture
def steward(desk):
    desk.load("id,Name,State,Industry\n1,Ada Quill,Calif.,retail\n2,Bram Roke,California,Retail\n3,Cleo Sayle,Oz,Zinc")

    def run(command, *arguments, fails=False):
        result = CliRunner().invoke(main, [command, str(desk.ws.path), *arguments], catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result.stderr if fails else json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run


def test_replace_list_and_remove(steward, desk):
    shown = steward("replace", "State or region", "Calif.", "--with", "CA", "--preview", "--json")
    assert shown["changes"] == [{"old": "Calif.", "new": "CA", "entities": 1}] and steward("cleaning", "--json") == []
    assert "This changes 1 person." in steward("replace", "region", "Oz", "--with", "")
    assert "replace “Oz” with nothing" in steward("cleaning") and "region" not in desk.golden("crm:3")
    assert "Removed a rule" in steward("cleaning", "region", "--remove", "oz")
    assert "neither replaced" in steward("cleaning", "region", "--remove", "oz", fails=True)


def test_standardise(steward, desk):
    assert steward("spellings", "industry", "--json")[0]["spellings"] == {"Retail": 1, "retail": 1}
    assert "--values-from" in steward("standardise", "Industry", "picklist", fails=True)
    assert "“state code”" in steward("standardise", "region", "e164", fails=True)
    steward("standardise", "Industry", "picklist", "--values-from", str(desk.write("Retail\n\nFood", "list.txt")))
    assert steward("cleaning", "Industry", "--unread", "--json") == [{"value": "Zinc", "entities": 1}]
    steward("standardise", "region", "state-code", "--country", "usa")
    assert "state code of “Calif.”" in steward("show", "crm:1")
