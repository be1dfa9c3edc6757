from contextlib import closing

import pytest

from steward.model.crm import Organisation, RecordState
from steward.remote.crm.catalogue import open_client
from steward.remote.crm.client import CrmError
from steward.remote.crm.tokens import Credential
from steward.remote.crm.waiting import Waiting
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import silent

NAMES = ["Id", "LastName", "HasOptedOutOfEmail"]


def pulled(client, cursor="", object_type="Lead", fields=NAMES):
    return client.pull(object_type, fields, cursor, silent)


def states(pull):
    return {each.id: (each.state, each.successor) for each in pull.records}


def test_the_organisation(org, client):
    assert client.organisation() == Organisation(org.organisation, "Fernway Trust", False)
    org.may_view_setup = False
    assert client.organisation().id == org.organisation


@pytest.mark.parametrize(
    ("object_type", "required", "some_usual"),
    [
        ("Lead", {"HasOptedOutOfEmail", "DoNotCall"}, {"Company", "Street", "MobilePhone", "EmailBouncedDate"}),
        ("Contact", {"HasOptedOutOfEmail", "DoNotCall", "AccountId"}, {"MailingCity", "HomePhone"}),
        ("Account", {"ParentId"}, {"Name", "Website", "BillingCity"}),
    ],
)
def test_the_fields_offered_can_all_be_pulled(org, client, object_type, required, some_usual):
    org.add_field(object_type, "Photo__c", "base64")
    org.add_field(object_type, "Place__c", "location")
    key = org.add(object_type)
    fields = client.describe(object_type)
    assert {each.name for each in fields if each.is_required} == {"Id", "LastModifiedDate", *required}
    usual = {each.name for each in fields if each.is_usual}
    assert usual >= some_usual | required | {"OwnerId", "Description"} and "SystemModstamp" not in usual
    assert not {"Id", "HasOptedOutOfEmail"} & {each.name for each in fields if each.is_writable}
    assert list(states(pulled(client, "", object_type, [each.name for each in fields]))) == [key]


def test_a_hidden_opt_out_stops_a_pull(org, client):
    org.hide("Lead", "HasOptedOutOfEmail")
    for call in (lambda: client.describe("Lead"), lambda: pulled(client, fields=["Id"])):
        with pytest.raises(CrmError, match="hides HasOptedOutOfEmail on Leads"):
            call()


@pytest.mark.parametrize("name", ["Title", "Id FROM User --"])
def test_a_field_that_is_not_shown_is_named_and_never_read_as_empty(org, client, name):
    key = org.add("Lead", LastName="Okafor", Title="Chair")
    org.hide("Lead", "Title")
    with pytest.raises(CrmError, match=f"no longer shows you {name}"):
        pulled(client, fields=["Id", name])
    assert client.read("Lead", [key], ["LastName", name])[key].values == {"LastName": "Okafor"}


def test_objects_that_cannot_be_read(org, client):
    del org.fields["Lead"]
    with pytest.raises(CrmError, match="does not let you read Leads"):
        client.describe("Lead")
    with pytest.raises(StewardError, match="cannot pull"):
        client.describe("../User")


def test_every_page_is_read_with_progress(org, client):
    org.page_size, org.looks_until_complete = 3, 4
    ids, shares = [org.add("Lead") for _ in range(10)], []
    org.drop("/results", applied=True, nth=2)
    pull = client.pull("Lead", NAMES, "", lambda _, done: shares.append(done))
    assert pull.is_whole and [each.id for each in pull.records] == ids
    assert shares == sorted(shares) and 0.9 < shares[-1] <= 1


def test_a_later_pull_takes_changes_deletions_merges_and_conversions(org, client):
    kept, edited, deleted, merged, converted, _untouched = (org.add("Lead", LastName="Vale") for _ in range(6))
    cursor = pulled(client).cursor
    org.edit(edited, HasOptedOutOfEmail=True)
    org.delete(deleted)
    org.merge(kept, merged)
    contact, new = org.convert(converted), org.add("Lead")
    pull = pulled(client, cursor)
    assert not pull.is_whole
    assert states(pull) == {
        **dict.fromkeys([kept, edited, new], (RecordState.LIVE, "")),
        deleted: (RecordState.DELETED, ""),
        merged: (RecordState.MERGED, kept),
        converted: (RecordState.CONVERTED, contact),
    }
    assert pulled(client, pull.cursor).records == []


def test_a_change_stamped_before_the_last_pull_but_seen_after_it_is_found(org, client):
    key = org.add("Lead")
    cursor = pulled(client).cursor
    org.wait(minutes=-10)
    org.edit(key, HasOptedOutOfEmail=True)
    assert list(states(pulled(client, cursor))) == [key]


def test_a_change_that_salesforce_made_itself_is_pulled_but_is_not_an_edit(org, client):
    key, fields = org.add("Lead"), ["Id", "EmailBouncedDate"]
    first = pulled(client, fields=fields)
    org.edit(key, EmailBouncedDate="2026-06-01T10:00:00Z", LastModifiedDate=org.records[key]["LastModifiedDate"])
    (record,) = pulled(client, first.cursor, fields=fields).records
    assert record.values["EmailBouncedDate"] and record.changed_at == first.records[0].changed_at


def test_everything_is_read_again_after_two_weeks_or_for_other_fields(org, client):
    cursor = pulled(client).cursor
    assert pulled(client, cursor, fields=[*NAMES, "Title"]).is_whole
    assert all(pulled(client, junk).is_whole for junk in ("x", "[]", "7", '["a", 1e99, "b"]'))
    org.wait(days=8)
    assert not (pull := pulled(client, cursor)).is_whole
    org.wait(days=8)
    assert (pull := pulled(client, pull.cursor)).is_whole
    assert not pulled(client, pull.cursor).is_whole


def test_person_accounts_are_not_companies(org, client):
    org.add_field("Account", "IsPersonAccount", "boolean", updateable=False)
    firm, _ = org.add("Account"), org.add("Account", IsPersonAccount=True)
    assert list(states(pulled(client, "", "Account", ["Id"]))) == [firm]


def test_bulk_and_rest_give_the_same_text(org, client):
    org.add_field("Contact", "Gifts__c", "currency")
    org.add_field("Contact", "Visits__c", "int")
    ids = [
        org.add("Contact", Gifts__c=gifts, Visits__c=0, Title='Ørn, "Ltd"', Birthdate="1980-02-29", DoNotCall=True)
        for gifts in ("16147805824397", "100", "0.5", "0")
    ]
    ids.append(org.add("Contact", LastName="李\u2028null", MailingStreet="1 Mill Lane\r\nFlat\0 2", Title="#N/A"))
    fields = [each.name for each in client.describe("Contact")]
    records = pulled(client, "", "Contact", fields).records
    assert records == list(client.read("Contact", ids, fields).values())
    assert [each.values["Gifts__c"] for each in records] == ["16147805824397", "100", "0.5", "0", ""]
    assert [records[0].values[name] for name in ("CreatedDate", "DoNotCall", "Visits__c", "Title")] == [
        "2026-06-01T09:00:00Z",
        "true",
        "0",
        'Ørn, "Ltd"',
    ]
    assert records[-1].values["MailingStreet"] == "1 Mill Lane\nFlat 2"


def test_cancelling_aborts_the_job(org):
    def progress(step, _):
        if len(org.sent("GET /services/data/v66.0/jobs")) == 2:
            raise CancelledError

    org.looks_until_complete, waiting = 100, Waiting(progress)
    with closing(open_client(org.address(), waiting, Credential(org.token))) as client, pytest.raises(CancelledError):
        client.pull("Lead", NAMES, "", waiting.report)
    assert [job["state"] for job in org.jobs.values()] == ["Aborted"]


def test_a_job_that_fails_or_never_ends(org, client):
    org.fail("GET /services/data/v66.0/jobs", 200, {"state": "Failed", "errorMessage": "Query timed out"})
    with pytest.raises(CrmError, match="Query timed out"):
        pulled(client)
    org.looks_until_complete = 10**6
    with pytest.raises(CrmError, match="took too long"):
        pulled(client)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ('"Id"\n', {"Sforce-NumberOfRecords": "1", "Sforce-Locator": "null"}),
        ('"Id"\n', {"Sforce-NumberOfRecords": "0"}),
        ('"Id"\n"00Q', {"Sforce-NumberOfRecords": "1", "Sforce-Locator": "null"}),
    ],
)
def test_part_of_the_records_is_never_taken_for_all(org, client, body, headers):
    org.fail("/results", 200, body, headers)
    with pytest.raises(CrmError):
        pulled(client)


def test_reading_follows_merges_to_the_last_survivor_and_takes_any_spelling(org, client):
    first, second, last, purged = (org.add("Lead", LastName=name) for name in "ABCD")
    org.merge(second, first)
    org.merge(last, second)
    org.purge(purged)
    junk = ["x') OR Id != ('", "", last.upper(), org.add("Contact"), purged]
    records = client.read("Lead", [first[:15], last.lower(), *junk], ["LastName"])
    assert (records[first[:15]].successor, records[first[:15]].values) == (last, {"LastName": "A"})
    assert (records[last.lower()].id, records[last.lower()].state) == (last, RecordState.LIVE)
    assert {records[each].state for each in junk} == {RecordState.DELETED}


def test_reading_many_records_with_many_fields(org, client):
    names = [f"a_long_namespace__A_field_with_a_very_long_name_number_{n}__c" for n in range(250)]
    for name in names:
        org.add_field("Account", name)
    org.page_size = 150
    ids = [org.add("Account", **{names[0]: "a", names[-1]: "z"}) for _ in range(201)]
    records = client.read("Account", ids, names).values()
    assert ["".join(each.values.values()) for each in records] == ["az"] * 201
