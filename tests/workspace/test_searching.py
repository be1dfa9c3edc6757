import pytest

from steward.model.entities import Status
from steward.store import queue, search

PEOPLE = """id,name,email,phone
1,Ida Renwick,ida.renwick@tarn.example,+12125550170
2,Idris O'Marsh,idris@fen.example,(415) 555-0182
3,田中太郎,taro@fen.example,
4,Jo Quill,,
5,Jo Quill,,"""


@pytest.fixture(params=["looked up", "read through"])
def people(request, desk, monkeypatch):
    for module in (search, queue):
        monkeypatch.setattr(module, "_COSTS", search.Costs(0 if request.param == "read through" else 2, as_rare=1))
    desk.load(PEOPLE)
    return desk.ws


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("id", [1, 2]),
        ("RENW ida", [1]),
        ("omarsh", [2]),
        ("ida.renwick@tarn.example", [1]),
        ("(212) 555-0170", [1]),
        ("5550182", [2]),
        ("0182", [2]),
        ("太郎", [3]),
        ("ida fen", []),
        ('"*', []),
        ("ida OR idris", []),
        ("j q", [4, 5]),
        ("http://www", []),
    ],
)
def test_entities_are_found_by_how_their_words_begin(people, text, found):
    assert people.browse.find(text) == found


def test_the_queue_is_searched_by_records_and_by_reason(people):
    assert people.review.queue.ids("qui") == people.review.queue.ids("quill little") == people.review.queue.ids() == [4]
    assert (
        people.review.queue.ids("renwick")
        == people.review.queue.ids("quill renwick")
        == people.review.queue.ids('"*')
        == []
    )


def test_a_limit_counts_only_what_passes_the_filter(people):
    assert people.browse.find("crm", Status.REVIEW, limit=1) == [4]
    assert people.browse.find(limit=2) == [1, 2] and people.browse.count(Status.REVIEW) == 2


def test_the_id_of_a_withdrawn_record_finds_the_entity_that_it_had_joined(people, desk):
    desk.load("id,name,email\n1,Ida Renwick,ida.renwick@tarn.example", "web")
    people.history.undo()
    assert people.browse.find("ENT-0000006") == [1] and people.browse.find("ENT-0000007") == []


def test_a_profile_is_found_by_its_own_part_of_the_link(desk):
    desk.load("id,name,linkedin_url\n1,Kate Lind,\n2,Kate Dell,https://www.linkedin.com/in/kd-4471")
    assert desk.ws.browse.find("kat lin") == [1]
    assert desk.ws.browse.find("linkedin.com/in/kd-4471/") == desk.ws.browse.find("4471") == [2]
