"""Families of companies, in a workspace that holds nothing else."""

import pytest

from steward.support.errors import StewardError
from tests.desk import Desk
from tests.linked import Linked

HEADER = "Account ID,Account Name,Website,Phone,Parent Account ID"
TWIN = "Norvik,norvik.example,212-555-0142"


@pytest.fixture
def crm(tmp_path):
    with Desk(tmp_path, kind="company") as desk:
        yield Linked(desk)


def load(crm, *rows, source="a"):
    crm.desk.load("\n".join([HEADER, *rows]), source)


def firms(crm, *parents):
    """Load unlike companies A1, A2 and so on, with these parent ids."""
    names = ("Larkmoor", "Fenwyck", "Tarn", "Sayle", "Oddie")
    load(crm, *(f"A{n + 1},{names[n]},{names[n]}.example,,{parent}" for n, parent in enumerate(parents)))


def test_each_company_knows_its_family(crm):
    firms(crm, "", "A1", "A1", "A2", "")
    assert crm.links.family(3) == [1, 2, 4, 3] and crm.links.family(5) == [5]
    assert (crm.links.ancestors(4), crm.links.children(1), crm.links.ultimate_parent(4)) == ([2, 1], [2, 3], 1)
    assert crm.links.ultimate_parents() == {2: 1, 3: 1, 4: 1} and crm.links.ultimate_parents([4, 5]) == {4: 1}
    assert list(crm.desk.export("links")[-1].values())[:4] == ["ENT-0000004", "child_of", "ENT-0000002", "parent id"]


def test_a_cycle_in_a_file_is_held_back_until_a_steward_breaks_it(crm):
    firms(crm, "A3", "A1", "A2", "A1", "A5")
    assert crm.links.parents() == {4: 1} and crm.links.question_count() == 3
    crm.ws.review.links.unlink("a:A1", "a:A3")
    assert crm.links.parents() == {2: 1, 3: 2, 4: 1} and crm.state("a:A1") == (None, set(), set())


def test_a_steward_cannot_close_a_cycle_by_a_link_or_a_merge(crm):
    firms(crm, "", "A1", "A2")
    for decide in (
        lambda: crm.ws.review.links.link("a:A1", "a:A3"),
        lambda: crm.ws.review.links.link("a:A1", "a:A1"),
        lambda: crm.ws.review.merge(["a:A1", "a:A3"]),
    ):
        with pytest.raises(StewardError, match=r"its (own )?parent|Split it"):
            decide()
    crm.ws.review.merge(["a:A2", "a:A3"])
    assert crm.links.parents() == {2: 1} and crm.state("a:A3")[0] == "A1"


def test_a_stewards_parent_outranks_a_later_file(crm):
    firms(crm, "", "", "")
    crm.ws.review.links.link("a:A2", "a:A1")
    firms(crm, "A2", "A3", "")
    assert (crm.state("a:A2"), crm.state("a:A1")) == (("A1", set(), set()), (None, set(), {"A2"}))


def test_merged_records_with_two_parents_are_asked_about(crm):
    firms(crm, "", "", "A1", "A2")
    crm.ws.review.merge(["a:A3", "a:A4"])
    assert crm.state("a:A3") == (None, set(), {"A1", "A2"})
    crm.ws.review.merge(["a:A1", "a:A2"])
    assert crm.state("a:A3") == ("A1", set(), set())


@pytest.mark.parametrize("parents", [("", "A1", ""), ("A3", "A3", ""), ("", "A3", "A1")])
def test_relatives_never_merge_unseen(crm, parents):
    load(crm, f"A1,{TWIN},", f"A2,{TWIN},", "A3,Tarn,tarn.example,,")
    assert crm.desk.groups() == {"A1+A2", "A3"}
    load(crm, f"A1,{TWIN},{parents[0]}", f"A2,{TWIN},{parents[1]}", f"A3,Tarn,tarn.example,,{parents[2]}")
    assert crm.desk.groups() == {"A1", "A2", "A3"} and crm.desk.questions() == {"A1+A2"}
    assert crm.desk.export("review-sheet")[0]["reason"] == "in one family of companies"
    assert crm.ws.entities.check() == []
    crm.ws.history.undo()
    assert crm.desk.groups() == {"A1+A2", "A3"} and crm.ws.entities.check() == []


def test_one_family_in_two_systems_still_merges_member_by_member(crm):
    load(crm, f"A1,{TWIN},", "A2,Tarn,tarn.example,415-555-0177,A1")
    load(crm, f"B1,{TWIN},", "B2,Tarn,tarn.example,415-555-0177,B1", source="b")
    assert crm.desk.groups() == {"A1+B1", "A2+B2"}
    crm.ws.review.links.link("b:B2", "a:A1")
    assert crm.desk.groups() == {"A1+B1", "A2+B2"} and crm.state("a:A2")[0] == "A1"


def test_two_children_that_a_steward_linked_never_merge_unseen(crm):
    load(crm, "A1,Tarn,tarn.example,,", f"A2,{TWIN},", "A3,Norvik,,,")
    for child in ("a:A2", "a:A3"):
        crm.ws.review.links.link(child, "a:A1")
    load(crm, f"A2,{TWIN},", f"A3,{TWIN},")
    assert crm.desk.groups() == {"A1", "A2", "A3"} and crm.ws.entities.check() == []


def test_parent_and_child_answers_a_review_item_in_one_action(crm):
    load(crm, f"A1,{TWIN},", "A2,Norvik Marine,norvik.example,212-555-0142,")
    assert crm.desk.questions() == {"A1+A2"}
    assert crm.ws.review.links.make_parent("a:A2", "a:A1").message == "Norvik is the parent of Norvik Marine."
    assert crm.desk.questions() == set() and crm.state("a:A2")[0] == "A1"
    crm.ws.history.undo()
    assert crm.desk.questions() == {"A1+A2"} and crm.state("a:A2")[0] is None


def test_a_subsidiary_that_its_file_names_is_no_question(crm):
    load(crm, f"A1,{TWIN},", "A2,Norvik Marine,norvik.example,212-555-0142,A1")
    assert crm.desk.questions() == set() and crm.state("a:A2")[0] == "A1"


def test_erasing_a_parent_frees_its_child(crm):
    firms(crm, "", "", "")
    crm.ws.review.links.link("a:A2", "a:A1")
    crm.ws.privacy.erase("a:A1")
    assert crm.state("a:A2") == (None, set(), set())
