"""Importing from a DataFrame, and exporting to one."""

import re
import textwrap
from pathlib import Path

import pandas as pd
import pytest

from steward.workspace import StewardError
from steward.workspace.exports import EXPORTS

PEOPLE = {
    "id": [1, 2, 3],
    "name": ["Ida Renwick", "Ida Renwick", "Una Bell"],
    "email": ["ida@tarn.example", "ida@tarn.example", "una@fen.example"],
    "postcode": [10115.0, None, 20095.0],
    "unsubscribed": [False, True, False],
}


def load(desk, columns, source="crm"):
    (report,) = desk.ws.import_files([desk.ws.imports.plan_frame(pd.DataFrame(columns), source)])
    desk.ws.match()
    return report


def test_a_frames_opt_outs_keep_people_off_a_send_list_frame(desk):
    assert load(desk, PEOPLE).new == 3
    sent = desk.ws.exports.frame("send-list")
    assert sent[["email", "postcode"]].to_numpy().tolist() == [["una@fen.example", "20095"]]
    assert "1 unsubscribe" in sent.attrs["summary"]
    assert load(desk, PEOPLE).unchanged == 3


def test_a_value_that_is_not_understood_holds_someone_back_from_a_frame_too(desk):
    load(desk, PEOPLE | {"unsubscribed": ["no", "no", "kod 7"]})
    assert list(desk.ws.exports.frame("send-list")["email"]) == ["ida@tarn.example"]


def test_a_source_keeps_a_name_with_a_dot_or_a_slash(desk):
    assert load(desk, PEOPLE, "crm.eu/leads").source == "crm.eu/leads"


def test_an_erasure_names_the_frames_that_held_someone(desk):
    load(desk, PEOPLE)
    desk.ws.exports.frame("send-list")
    assert [each.path for each in desk.ws.privacy.plan_erasure("crm:3").past_exports] == ["a DataFrame"]
    assert desk.ws.privacy.plan_erasure("crm:1").past_exports == []


def test_part_of_an_export_is_never_left_out_in_silence(desk):
    load(desk, PEOPLE)
    desk.ws.review.locks.edit("crm:3", "postcode", "")
    before = desk.ws.revision()
    with pytest.raises(StewardError, match=r"crm-updates-clear.*frames"):
        desk.ws.exports.frame("crm-updates")
    assert desk.ws.revision() == before
    assert desk.ws.exports.frames("crm-updates")["crm-updates-clear"].to_numpy().tolist() == [["3", ""]]


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_every_export_gives_the_same_frame_as_file(sample):
    sample.ws.exports.snapshots.take("before")
    first = str(sample.ws.exports.comparable()[-1].action)
    needed = {"changes": {"since": "before"}, "updates": {"since": first}, "crm-updates": {"source": "salesforce"}}
    for what in EXPORTS.keys() - {"history", "everything"}:  # those two list the exports themselves
        options = needed.get(what, {})
        sample.ws.export(what, path := sample.folder / "out.xlsx", **options)
        frame = sample.ws.exports.frames(what, **options)[what]
        written = pd.read_excel(path, engine="calamine", dtype="str", keep_default_na=False)
        assert (list(frame.columns), frame.to_numpy().tolist()) == (list(written), written.to_numpy().tolist()), what


@pytest.mark.parametrize(
    "options", [{"pending": "Hold"}, {"pending": None}, {"column": ["email"]}, {"columns": "email"}, {"where": "a=b"}]
)
def test_a_mistyped_option_is_refused_by_name(desk, options):
    load(desk, PEOPLE)
    with pytest.raises(StewardError, match=f"“{next(iter(options))}”"):
        desk.ws.exports.frame("send-list", **options)


def test_one_reference_need_not_be_in_a_list(desk):
    load(desk, PEOPLE)
    assert [each.label for each in desk.ws.entities.get("crm:3")] == ["Una Bell"]


def test_the_example_of_a_new_export_works(desk, monkeypatch):
    text = (Path(__file__).parents[2] / "CONTRIBUTING.md").read_text("utf-8")
    example = {}
    exec(textwrap.dedent(re.search(r"## Add an export.*?```python\n(.*?)```", text, re.DOTALL)[1]), example)
    monkeypatch.setitem(EXPORTS, "domains", EXPORTS["send-list"]._replace(table=example["table"]))
    load(desk, PEOPLE)
    frame = desk.ws.exports.frame("domains")
    assert frame.to_numpy().tolist() == [["fen.example", "1"]]
    assert frame.attrs["summary"].endswith("1 row. Left out: 1 unsubscribe.")
