"""After a push and a pull, nothing is left to send, and finding that out takes no needless reading."""

import pytest

from steward.store.facts import Facts
from tests.crm_push.crms import outcomes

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


def test_a_preview_reads_its_own_source_once_and_no_stranger(steward, crm, monkeypatch):
    crm.add(crm.companies, name="Tarn Labs")
    crm.add(**ADA, email="ada@quill.example", opted_out="true")
    steward.connect(crm.people, crm.companies)
    read, records = [], Facts.records

    def spy(*arguments, **options):
        found = records(*arguments, **options)
        read.extend(each.label for each in found.values())
        return found

    monkeypatch.setattr(Facts, "records", spy)
    assert steward.preview(steward.sources[crm.companies]).is_empty and "Ada Quill" not in read
    assert steward.preview().is_empty and read.count("Ada Quill") == 1
