import json

import pytest
from click.testing import CliRunner

from steward.cli import main
from tests.team import PEOPLE


@pytest.fixture
def steward(desk, monkeypatch):
    desk.load(PEOPLE)
    monkeypatch.chdir(desk.folder)

    def run(line, fails=False):
        result = CliRunner().invoke(main, line.replace("WS", "test.steward"), catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result.stderr if fails else json.loads(result.stdout) if "--json" in line else result.stdout

    return run


def test_items_go_out_are_listed_and_come_back_with_their_clashes(steward):
    assert steward("hand-out WS --by Owner --dry-run").startswith("Hands 1 item to Robin and 1 item to Sam.")
    steward("hand-out WS --to Robin -o robin.steward")
    assert "Handed out: 3. See them with --held-by" in steward("queue WS")
    assert [each["held_by"] for each in steward("queue WS --held-by robin --json")] == [["Robin"]] * 3
    assert "nothing to hand out" in steward("hand-out WS --to Sam -o sam.steward", fails=True)
    assert steward("take-back WS crm:7") == "Took back 1 item from Robin.\n"
    for line in (
        "merge robin.steward crm:1 crm:2 --note Rang",
        "erase robin.steward crm:4 --yes",
        "reject WS crm:1 crm:2",
    ):
        steward(line)
    assert "A hand-out cannot" in steward("export robin.steward send-list -o send.csv", fails=True)
    assert steward("hand-in WS robin.steward --dry-run --json")["action"] == 0
    said = steward("hand-in WS robin.steward")
    assert "since stewards disagree: 1 item." in said and "Robin asks to erase Jon Varga (crm:4)" in said
    assert "The same person: crm:1 and crm:2. Note: Rang" in steward("clashes WS")
    assert [each["held"] for each in steward("hand-outs WS --json")["hand_outs"]] == [1]
    assert steward("hand-in WS robin.steward").startswith("Nothing is new")
    assert steward("take-back WS --from robin") == "Took back 1 item from Robin.\n"


def test_several_hand_outs_go_into_a_folder_and_one_bad_file_stops_them_all(steward, desk):
    assert "need a folder" in steward("hand-out WS --to Robin --to Sam -o both.steward", fails=True)
    made = steward("hand-out WS --to Robin --to Sam --count 1 --overlap 100 -o . --json")
    assert [(each["to"], each["size"]) for each in made] == [("Robin", 2), ("Sam", 2)]
    first = steward("queue 'Hand-out for Sam.steward' --json")[0]["entities"][0][0]
    steward(f"approve 'Hand-out for Sam.steward' {first}")
    revision = desk.ws.revision()
    assert "not a Steward workspace" in steward("hand-in WS Hand-out*.steward crm.csv", fails=True)
    assert desk.ws.revision() == revision
    assert [each["is_empty"] for each in steward("hand-in WS Hand-out*.steward --json")] == [True, False]
    assert steward("hand-out WS --to Kim --is last_name=Nobody --dry-run --json")["shares"] == []


def test_names_between_commas_get_a_share_each_in_a_folder_that_is_made(steward, desk):
    made = steward("hand-out WS --to 'Robin, Sam' --count 1 -o out/today --json")
    assert [each["to"] for each in made] == ["Robin", "Sam"]
    steward("hand-out WS --to Kim -o more")
    assert (desk.folder / "more" / "Hand-out for Kim.steward").exists()
    steward("take-back WS --from Kim")
    assert "Cannot make the folder" in steward("hand-out WS --to Lee -o crm.csv/inside", fails=True)


def test_clashes_point_to_those_of_another_kind(steward, desk):
    desk.load("Account ID,Account Name,Website\na,Tarn Timber,tarn.example\nb,Tarn Timber,timber.example", "firms")
    steward("hand-out WS --to Robin -o robin.steward")
    steward("merge robin.steward firms:a firms:b")
    steward("reject WS firms:a firms:b")
    steward("hand-in WS robin.steward")
    assert "And 1 among the companies (--kind company)." in steward("clashes WS")
