from hypothesis import given
from hypothesis import strategies as st

from steward.model.golden_rows import BETWEEN_ROWS, GoldenBatch, packed_row
from steward.store import derived
from steward.workspace import Workspace
from steward.workspace.entities import golden_rows, golden_table
from steward.workspace.lists import EntryOptions


def test_only_what_changed_is_worked_out_again(sample, monkeypatch):
    asked = []

    def counting(entities, builder, helper, only):
        asked.append(only)
        return golden_rows.golden_rows(entities, builder, helper, only)

    monkeypatch.setattr(golden_table, "golden_rows", counting)
    entity = sample.ws.table.rows.view().entity(0)
    assert asked == []
    sample.ws.review.locks.edit(entity, "title", "Falconer")

    assert sample.ws.table.rows.view().cell(0, "title") == "Falconer"
    assert asked == [{entity}]


def test_a_newcomer_with_her_number_makes_it_a_shared_one(desk):
    header = "id,First Name,Last Name,Email,Phone,Last Modified"
    desk.load(
        f"""{header}
1,Ada,Quill,ada@quill.example,202-555-0143,2025-01-01
2,Ada,Quill,ada@quill.example,202-555-0100,2026-01-01"""
    )
    assert desk.export("golden")[0]["phone"] == "202-555-0100"
    desk.load(f"{header}\n3,Bram,Roke,bram@roke.example,202-555-0100,2026-01-01", match=False)

    assert (desk.export("golden")[0]["phone"], desk.ws.entities.check()) == ("202-555-0143", [])


def test_an_opt_out_and_its_lifting_reach_the_stored_row(people):
    people.ws.lists.add_entities(["crm:1"], EntryOptions("unsubscribe"))
    assert people.ws.table.rows.view().cell(0, "opted_out") == "Yes"
    people.ws.lists.remove(people.ws.lists.find(), "Signed up again")

    assert (people.ws.table.rows.view().cell(2, "opted_out"), people.ws.entities.check()) == ("No", [])


def test_check_finds_a_row_that_was_altered(people):
    people.ws._core.store.connection.run("UPDATE golden_rows SET packed = replace(packed, 'VP Sales', 'VP Snails')")

    assert people.ws.entities.check() == ["The golden record of ENT-0000001 differs from a rebuild."]


def test_a_refusal_in_a_malformed_row_that_may_be_an_erased_person_s_still_holds(people):
    people.ws.privacy.erase("crm:1")
    rows = "2,Bram,Roke,bram@roke.example,no\n4,Dov,Tull,dov@tull.example,no\n1,Ida,Yew,Inc,ida@yew.example,yes"
    assert people.load(f"id,First Name,Last Name,Email,Opted Out\n{rows}").erased == 1
    people.load("id,First Name,Last Name,Email\n9,Ida,Yew,ida@yew.example", "fair")

    assert "ida@yew.example" not in str(people.export("send-list"))


@given(st.lists(st.lists(st.text("\x1b\x1e\x1f\0cer0é"), min_size=2, max_size=2), min_size=1))
def test_a_packed_row_gives_back_any_text(rows):
    packed = {n: packed_row("auto", [n], False, ["", "crm", "", "", *row]) for n, row in enumerate(rows)}

    assert [list(row.values.values()) for row in GoldenBatch.of(["a", "b"], packed).rows()] == rows
    assert {BETWEEN_ROWS, "\0"}.isdisjoint("".join(packed.values()))


def test_dedupe_stores_the_rows_that_it_exports(sample_folder):
    with Workspace.open(sample_folder / "workspace.steward") as workspace:
        assert workspace.entities.table._outdated() == set()
        assert workspace.entities.check() == []


def test_regrouping_some_does_not_outdate_everyone(sample, monkeypatch):
    monkeypatch.setattr(derived, "_MANY", 1)
    before, view = sample.ws.revision(), sample.ws.browse.review_item(sample.ws.review.queue.ids()[0])
    sample.ws.review.merge([each.id for each in view.entities])

    assert sample.ws.entities.table.changed_after(before) <= {record.id for record in view.records}
