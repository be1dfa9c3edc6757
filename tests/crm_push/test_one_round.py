"""After a push and a pull, nothing is left to send, and finding that out takes no needless reading."""

import pytest

from steward.workspace.lists.checks import ConsentChecks
from tests.crm_push.crms import add_pair, outcomes

on_salesforce = pytest.mark.parametrize("crm", ["salesforce"], indirect=True)
ADA = {"first": "Ada", "last": "Quill"}


def added_in_turn(crm, *records):
    """Add Ada once for each (type of object, values), two days apart, and return the ids."""
    ids = []
    for object_type, values in records:
        ids.append(crm.add(object_type, **ADA, **values))
        crm.at.wait(days=2)
    return ids


def push_and_pull(steward):
    """Return the changes that are left afterwards."""
    for source in steward.service.sources():
        if not steward.preview(source).is_empty:
            steward.push(source)
    steward.pull()
    return [line[:6] for source in steward.service.sources() for line in steward.preview(source).lines]


@on_salesforce
def test_a_lead_gets_its_company_in_the_push_that_links_its_contact(steward, crm):
    crm.add("Account", name="Tarn Labs", website="tarn.example")
    lead, contact = added_in_turn(crm, ("Lead", {"Company": "n/a"}), ("Contact", {"email": "ada@tarn.example"}))
    steward.connect("Contact", "Lead", "Account")
    steward.ws.review.merge([steward.ref(contact), steward.ref(lead, "Lead")])
    assert push_and_pull(steward) == []
    assert crm.value(lead, "Company") == "Tarn Labs"


@on_salesforce
def test_a_lead_gets_the_name_of_the_account_that_its_contacts_is_merged_into(steward, crm):
    accounts = [crm.add("Account", name=name, website="tarn.example") for name in ("Tarn Labs", "Tran Lab")]
    lead, contact = added_in_turn(
        crm,
        ("Lead", {"Company": "Larkmoor", "email": "ada@larkmoor.example"}),
        ("Contact", {"email": "ada@tarn.example", "account": accounts[1]}),
    )
    steward.connect("Contact", "Lead", "Account")
    steward.merge(*accounts, object_type="Account")
    steward.ws.review.merge([steward.ref(contact), steward.ref(lead, "Lead")])
    assert push_and_pull(steward) == []
    assert [crm.value(lead, each) for each in ("Company", "email")] == ["Tarn Labs", "ada@tarn.example"]


@on_salesforce
def test_a_newer_duplicates_values_do_not_lose_to_older_ones_once_it_has_gone(steward, crm):
    survivor, contact, duplicate = added_in_turn(
        crm,
        ("Lead", {"Company": "Tarn Labs"}),
        ("Contact", {"account": crm.add("Account", name="Tarn Labs")}),
        ("Lead", {"Company": "Larkmoor Freight"}),
    )
    steward.connect("Contact", "Lead", "Account")
    steward.merge(survivor, duplicate, object_type="Lead")
    steward.ws.review.merge([steward.ref(contact), steward.ref(survivor, "Lead"), steward.ref(duplicate, "Lead")])
    assert push_and_pull(steward) == []
    assert crm.value(survivor, "Company") == steward.desk.golden(steward.ref(contact))["company"] == "Larkmoor Freight"


@pytest.mark.parametrize("crm", ["hubspot"], indirect=True)
def test_what_one_merge_filled_in_is_not_taken_for_someones_change(steward, crm):
    ids = added_in_turn(crm, *((None, {"email": each}) for each in ("", "ada@old.example", "ada@tarn.example")))
    steward.connect()
    steward.merge(*ids)
    assert outcomes(steward.push()) == ["merge: sent", "merge: sent", "update: sent"]
    assert crm.value(ids[0], "email") == "ada@tarn.example"


def test_previews_of_several_sources_share_one_consent_check(steward, crm, monkeypatch):
    accounts, pair = [crm.add(crm.companies, name="Tarn Labs") for _ in range(2)], add_pair(crm, 0, opted_out="true")
    steward.connect(crm.people, crm.companies)
    steward.merge(*accounts, object_type=crm.companies)
    steward.merge(*pair)
    sources, made, make = steward.service.sources(), [], ConsentChecks.for_export
    alone = [steward.preview(each).rows for each in sources]
    monkeypatch.setattr(ConsentChecks, "for_export", lambda *given: made.append(given) or make(*given))
    assert [each.rows for each in steward.service.previews(sources)] == alone and all(alone) and len(made) == 1
