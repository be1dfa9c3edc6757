"""Pulling from a stand-in HubSpot, whose merges give the survivor a new id."""

import pytest

from steward.support.errors import StewardError
from steward.workspace.connectors import SignInError
from tests.crm_pull.connected import connect, counts, mailed, pull
from tests.crm_stand_ins.hubspot import HubSpot


@pytest.fixture
def hub(pauses):
    with HubSpot() as hub:
        hub.firm = hub.add("companies", name="Larkmoor Freight", domain="larkmoor.example")
        hub.ida = hub.add(
            "contacts", firstname="Ida", lastname="Renwick", email="ida@larkmoor.example", associatedcompanyid=hub.firm
        )
        hub.twin = hub.add("contacts", firstname="I.", lastname="Sayle", email="ida@home.example")
        hub.bo = hub.add("contacts", firstname="Bo", lastname="Fenwick", email="bo@fen.example", hs_email_optout="true")
        hub.cy = hub.add("contacts", firstname="Cy", lastname="Marsh", email="cy@marsh.example")
        hub.wait(hours=1)
        yield hub


def ref(key):
    return f"hubspot_contacts:{key}"


def test_contacts_and_companies_are_pulled_and_then_only_changes(desk, hub, monkeypatch):
    connect(desk, hub, monkeypatch)
    contacts, companies = desk.ws.imports.sources()
    assert (contacts.name, companies.name, companies.kind.name) == ("hubspot_contacts", "hubspot_companies", "company")
    assert contacts.link_pattern == "https://app.hubspot.com/contacts/24680/record/0-1/{id}"
    hub.unsubscribe("cy@marsh.example")
    hub.delete(hub.twin)
    assert counts(pull(desk)["contacts"]) == (0, 1, 1)
    assert mailed(desk) == {"ida@larkmoor.example"}
    assert {counts(each) for each in pull(desk).values()} == {(0, 0, 0)}
    hub.portal_id = 13579
    with pytest.raises(SignInError, match="another HubSpot"):
        pull(desk)


@pytest.mark.parametrize("days", [0, 10], ids=["among the changes", "when everything is read"])
def test_a_survivor_with_a_new_id_takes_over_the_id_the_lock_and_the_rejection(desk, hub, monkeypatch, days):
    connect(desk, hub, monkeypatch)
    desk.ws.review.merge([ref(hub.ida), ref(hub.twin)])
    desk.ws.review.locks.edit(ref(hub.twin), "title", "Founder")
    desk.ws.review.reject([ref(hub.ida), ref(hub.cy)])
    before = desk.entity(ref(hub.ida)).entity.id
    hub.wait(days=days)
    new = hub.merge(hub.ida, hub.twin)
    hub.edit(hub.cy, firstname="Ida", lastname="Renwick", associatedcompanyid=hub.firm)
    assert counts(pull(desk)["contacts"]) == (1, 1, 2)
    entity = desk.entity(ref(new))
    assert (entity.entity.id, entity.entity.status) == (before, "approved")
    assert {each.source_id: each.retired for each in entity.records} == {hub.ida: True, hub.twin: True, new: False}
    assert desk.golden(ref(new))["title"] == "Founder"
    newer = hub.merge(new, hub.bo)
    pull(desk)
    assert desk.entity(ref(newer)).entity.id == before and mailed(desk) == {"cy@marsh.example"}
    assert desk.ws.entities.check() == []


@pytest.mark.parametrize("then", ["deleted", "merged away", "merged, never having been pulled"])
def test_an_opt_out_just_before_a_record_goes_is_kept(desk, hub, monkeypatch, then):
    desk.load("id,name,email\n1,Gus Orme,gus@orme.example\n2,I. Sayle,ida@home.example", "event")
    connect(desk, hub, monkeypatch)
    going, address = hub.twin, "ida@home.example"
    if "never" in then:
        going = hub.add("contacts", lastname="Renwick", email=(address := "gus@orme.example"))
    hub.unsubscribe(address)
    hub.delete(going) if then == "deleted" else hub.merge(hub.ida, going)
    pull(desk)
    assert address not in mailed(desk)
    desk.ws.privacy.erase(ref(hub.current(going).id))
    desk.load(f"id,name,email\n1,Another Name,{address}", "later")
    assert address not in mailed(desk)


def test_an_export_is_connected_unchanged_and_a_list_with_the_same_numbers_is_not(desk, hub, monkeypatch):
    desk.load(f"id,name,email\n{hub.ida},Gus Orme,gus@orme.example\n{hub.cy},Eve Holt,eve@holt.example", "event")
    desk.load(
        f"""
        Record ID,First Name,Last Name,Email,Unsubscribed from all email,Create Date
        {hub.ida},Ida,Renwick,ida@larkmoor.example,,2026-11-02 10:00
        {hub.bo},Bo,Fenwick,bo@fen.example,Yes,2026-11-02 10:00
        """,
        "all-contacts",
    )
    desk.ws.review.approve([f"all-contacts:{hub.ida}"])
    report = connect(desk, hub, monkeypatch)["contacts"]
    assert (report.source, counts(report)) == ("all-contacts", (2, 0, 0))
    assert not desk.entity(f"all-contacts:{hub.ida}").changed_since_approval


def test_nothing_is_pulled_while_an_additional_address_cannot_be_checked(desk, hub, monkeypatch):
    hub.missing_scopes.add("subscriptions-status-read")
    connect(desk, hub, monkeypatch)
    hub.unsubscribe("ida@home.example")
    hub.merge(hub.ida, hub.twin)
    with pytest.raises(StewardError, match="subscriptions-status-read"):
        pull(desk)
    hub.missing_scopes.clear()
    pull(desk)
    assert mailed(desk) == {"cy@marsh.example"}
