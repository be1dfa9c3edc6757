"""A source's link pattern."""

from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.model.links import link_from
from steward.support.errors import StewardError

PEOPLE = """
    Id,First Name,Last Name,Email
    0035g00000AbCdE,Ida,Renwick,ida@renwick.example
    77,Tom,Ashby,tom@ashby.example
    501,Noor,Quist,noor@quist.example
    501,Bo,Lindqvist,bo@lindqvist.example
    ,Una,Pell,una@pell.example
    a/b?c#4,Eli,Marsh,eli@marsh.example
    9f2c11aa-0000-4bbb-8ccc-123456789abc,Kit,Oduya,kit@oduya.example
"""


def links(desk):
    (source,) = desk.ws.sources()
    records = [record for entity in desk.ws.entities.load_all() for record in entity.records]
    return {each.values["first_name"]: source.link_to(each) for each in records}


@pytest.fixture
def crm(desk):
    desk.load(PEOPLE, id_column="Id", match=False)
    return desk


def test_each_record_links_by_the_id_that_the_file_wrote(crm):
    assert set(links(crm).values()) == {""}
    crm.ws.imports.links.set("crm", "https://crm.example/r/{ID}/view")
    found = links(crm)
    assert found["Noor"] == found["Bo"] == "https://crm.example/r/501/view"
    assert found["Eli"] == "https://crm.example/r/a%2Fb%3Fc%234/view"
    assert found["Una"] == ""


@pytest.mark.parametrize(
    ("address", "pattern"),
    [
        (
            "https://x.example/lightning/r/Contact/0035g00000AbCdEAAZ/view?ws=1",
            "https://x.example/lightning/r/Contact/{id}/view",
        ),
        ("https://x.example/contacts/77/record/0-1/501/", "https://x.example/contacts/77/record/0-1/{id}/"),
        ("https://x.example/m?etn=c&id=9F2C11AA-0000-4BBB-8CCC-123456789ABC", "https://x.example/m?etn=c&id={id}"),
        ("http://77.example:501/#/people/77", "http://77.example:501/#/people/{id}"),
    ],
)
def test_the_pattern_is_worked_out_from_one_records_address(crm, address, pattern):
    assert crm.ws.imports.links.pattern_from("crm", address) == pattern


@pytest.mark.parametrize(
    "address",
    [
        *("javascript:go({id})", "file:///{id}", "crm.example/{id}", "https://{id}.example/", "https://x.example{id}"),
        *("https://x.example:{id}/", "https://me:pw@x.example/{id}", "https://x.example\\{id}", "https:///{id}"),
        *("https://x.example/a b/{id}", "https://x.example/5010", "https://77/"),
    ],
)
def test_other_addresses_are_refused(crm, address):
    with pytest.raises(StewardError):
        crm.ws.imports.links.set("crm", address)
    assert link_from(address, "7") == ""


@given(st.text(min_size=1))
def test_no_id_alters_the_host(own_id):
    parts = urlsplit(link_from("https://crm.example/{id}", own_id))
    assert (parts.netloc, unquote(parts.path[1:]), parts.query, parts.fragment) == ("crm.example", own_id, "", "")


def test_it_outlasts_an_import_and_can_be_undone(crm):
    first = crm.ws.imports.links.set("crm", "https://one.example/{id}")
    crm.ws.imports.links.set("crm", "")
    assert links(crm)["Tom"] == ""
    crm.ws.history.undo()
    crm.load(PEOPLE, match=False)
    assert links(crm)["Tom"] == "https://one.example/77"
    crm.ws.history.undo(first.action)
    assert links(crm)["Tom"] == ""


def test_a_source_without_ids_has_no_link(desk):
    desk.load("First Name,Last Name\nIda,Renwick", match=False)
    with pytest.raises(StewardError, match="without an id column"):
        desk.ws.imports.links.set("crm", "https://one.example/{id}")
