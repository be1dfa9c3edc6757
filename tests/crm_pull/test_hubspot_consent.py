"""What HubSpot says of mailing someone is obeyed, and a push makes no opt-out wider than it was."""

import pytest

from tests.crm_pull.connected import connect, mailed, pull
from tests.crm_stand_ins.hubspot import HubSpot


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hs_email_optout", "true"),
        ("hs_email_optout_5", "true"),
        ("hs_email_bad_address", "true"),
        ("hs_email_quarantined", "true"),
        ("hs_email_hard_bounce_reason_enum", "UNKNOWN_USER"),
    ],
)
def test_each_mail_status_withholds_and_nothing_is_sent_back(desk, monkeypatch, pauses, name, value):
    with HubSpot() as hubspot:
        hubspot.add_property("contacts", "hs_email_optout_5", "Opted out of email: Offers", "enumeration")
        hubspot.add("contacts", firstname="Di", lastname="Holt", email="di@holt.example", **{name: value})
        hubspot.add("contacts", firstname="Gus", lastname="Tarn", email="gus@tarn.example")
        connect(desk, hubspot, monkeypatch, ["contacts"])
    assert mailed(desk) == {"gus@tarn.example"}
    assert not desk.ws.connectors.push.preview("hubspot_contacts").rows


@pytest.mark.parametrize("when", ["before the first pull", "as it is added", "with no change to its contact"])
def test_an_opt_out_on_an_additional_address_is_kept_and_reaches_the_main_one(desk, monkeypatch, pauses, when):
    desk.load("id,name,email\n1,D. Holt,di@old.example", "event")
    others = {"hs_additional_emails": "di@home.example;di@old.example"}
    with HubSpot() as hubspot:
        di = hubspot.add("contacts", firstname="Di", lastname="Holt", email="di@holt.example")
        hubspot.add("contacts", lastname="Tarn", email="gus@tarn.example", hs_additional_emails="gus@old.example")
        if when == "as it is added":
            connect(desk, hubspot, monkeypatch, ["contacts"])
        hubspot.edit(di, **others)
        if when == "with no change to its contact":
            connect(desk, hubspot, monkeypatch, ["contacts"])
            hubspot.wait(days=8)
        hubspot.unsubscribe("di@old.example")
        connect(desk, hubspot, monkeypatch, ["contacts"]) if "first" in when else pull(desk)
        assert mailed(desk) == {"gus@tarn.example"}
        push = desk.ws.connectors.push
        push.send(push.preview("hubspot_contacts"))
        assert hubspot.unsubscribed == {"di@holt.example", "di@home.example", "di@old.example"}
        assert not pull(desk)["contacts"].notes and push.preview("hubspot_contacts").is_empty


def test_someone_with_an_additional_address_can_subscribe_again(desk, monkeypatch, pauses):
    with HubSpot() as hubspot:
        hubspot.add("contacts", lastname="Holt", email="di@holt.example", hs_additional_emails="di@old.example")
        hubspot.unsubscribe("di@holt.example")
        hubspot.unsubscribe("di@old.example")
        connect(desk, hubspot, monkeypatch, ["contacts"])
        hubspot.resubscribe("di@holt.example")
        assert "has since lifted" in " ".join(pull(desk)["contacts"].notes)
        assert desk.ws.connectors.push.preview("hubspot_contacts").warnings
        desk.ws.lists.remove(desk.ws.lists.find("di@holt.example"), "She agreed by phone")
        hubspot.wait(days=8)
        pull(desk)
    assert mailed(desk) == {"di@holt.example"} and desk.ws.connectors.push.preview("hubspot_contacts").is_empty
