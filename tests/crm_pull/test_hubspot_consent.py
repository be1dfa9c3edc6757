"""What HubSpot says of mailing someone is obeyed, and a push makes no opt-out wider than it was."""

import pytest

from tests.crm_pull.connected import connect, mailed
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
