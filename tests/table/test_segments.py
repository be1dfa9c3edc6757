import pytest

from steward.rules import Rules
from steward.support.errors import StewardError
from steward.workspace.exports import EXPORTS
from tests.desk import read_csv
from tests.table.rows import wanted

GERMANS = wanted(country={"values": ["Germany"]})


def test_a_segment_is_counted_afresh_and_its_send_list_heeds_the_lists(people):
    segments = people.ws.table.segments
    segments.save("Germans", GERMANS)
    people.load("id,First Name,Last Name,Email,Country\n7,Gil,Wyss,gil@wyss.example,Germany", "fair")

    assert [(each.name, each.description, each.rows) for each in segments.counted()] == [
        ("Germans", "Country is “Germany”", 4)
    ]
    report = people.ws.export("send-list", path := people.folder / "out.csv", segment="germans")
    assert [row["first_name"] for row in read_csv(path)] == ["Bram", "Dov", "Gil"]
    assert report.left_out == {"not in the segment": 3, "unsubscribe": 1}


def test_segments_are_kept_in_the_rules(people):
    people.use("""
        [segments."Busy lately"]
        "Renewal Date" = { at_least = 2026-01-01 }
        Revenue = { at_least = 100 }
        suppressed = { filled = false }
    """)

    assert Rules.from_toml(people.ws.rules().to_toml()) == people.ws.rules()
    assert [row["first_name"] for row in people.export("golden", segment="Busy lately")] == ["Ada"]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[segments.A]\ncolour = { words = 'red' }", "no column called “colour”"),
        ("[segments.A]\ncountry = {}", "say what the column must have"),
        ("[segments.A]\ncountry = { values = [] }", "segments.A.country.values"),
        ("[segments.A]", "segments.A"),
    ],
)
def test_a_segment_that_would_hold_everyone_by_mistake_is_refused(people, toml, message):
    with pytest.raises(StewardError, match=message):
        people.use(toml)


def test_an_unknown_segment_stops_the_export(people):
    with pytest.raises(StewardError, match="no segment called “West”"):
        people.export("send-list", segment="West")
    assert not list(people.folder.glob("export-*"))


def test_a_segment_that_a_saved_export_uses_cannot_be_deleted(people):
    people.ws.table.segments.save("Germans", GERMANS)
    people.ws.exports.presets.save("Weekly", "send-list", segment="Germans")

    with pytest.raises(StewardError, match="used by a saved export: “Weekly”"):
        people.ws.table.segments.delete("Germans")
    people.ws.exports.presets.delete("Weekly")
    people.ws.table.segments.delete("Germans")
    assert people.ws.table.segments.counted() == []


def test_an_erasure_takes_her_out_of_a_segment_without_widening_it(people):
    people.ws.table.segments.save("Ada Quill", wanted(email={"values": ["ada@quill.example"]}))
    people.ws.privacy.erase("crm:1")

    assert "quill" not in people.ws.rules().to_toml().lower()
    assert [each.rows for each in people.ws.table.segments.counted()] == [0]


def test_every_export_keeps_to_its_segment(sample):
    sample.ws.exports.snapshots.take("Before")
    item, other = sample.ws.review.queue.ids()[:2]
    sample.ws.review.merge([each.id for each in sample.ws.browse.review_item(item).entities])
    sample.ws.review.locks.edit(other, "title", "Falconer")
    sample.ws.review.spot_checks.draw(5)
    sample.ws.export("golden", sample.ws.path.with_name("earlier.csv"), limit=0)
    sample.ws.table.segments.save("Nobody", wanted(last_name={"words": "zzzz"}))
    sample.ws.table.segments.save("Everyone", wanted(last_name={"except_values": ["zzzz"]}))
    needs = {"changes": {"since": "Before"}, "crm-updates": {"source": "salesforce"}}

    def rows(what, **options):
        return sample.ws.exports.preview(what, rows=None, **needs.get(what, {}), **options).rows

    for what in (name for name, each in EXPORTS.items() if each.takes_a_segment):
        if what == "crm-updates":  # an opt-out goes to the CRM whoever it is of
            changes = sample.ws.exports.preview(what, segment="Nobody", **needs[what]).changes
            assert {each.how for each in changes} == {"opt-out"}
        else:
            assert rows(what, segment="Nobody") == [], what
        if what not in ("history", "suppression"):  # those also have rows about nobody here
            assert rows(what, segment="Everyone") == rows(what), what


def test_a_segment_follows_its_values_when_they_are_cleaned(people):
    segments = people.ws.table.segments
    segments.save("Not Germany", wanted(country={"except_values": ["Germany"]}))
    segments.save("By words", wanted(country={"words": "germany"}))
    message = people.ws.ruleset.cleaning.standardise("country", "country code").message

    assert "now count for the segment “Not Germany”" in message and "Check the segment “By words”" in message
    assert [each.rows for each in segments.counted()] == [3, 0]
    assert "Check the segment “Not Germany”" in people.ws.history.undo().message
    assert segments.get("Not Germany") == wanted(country={"except_values": ["Germany"]})
