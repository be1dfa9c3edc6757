"""Drives the stand-in with simple-salesforce, which was written against the real thing, and compares the requests."""

import csv
import io
from xml.etree.ElementTree import fromstring

import pytest
import requests
import simple_salesforce
from requests.adapters import HTTPAdapter

from steward.support.progress import silent
from tests.crm_stand_ins.salesforce import MERGE, UPDATE


class PlainHttp(HTTPAdapter):
    def send(self, request, **options):
        request.url = request.url.replace("https://", "http://", 1)
        return super().send(request, **options)


@pytest.fixture
def outside(org):
    with requests.Session() as session:
        session.trust_env = False
        session.mount("https://", PlainHttp())
        yield simple_salesforce.Salesforce(instance_url=org.url, session_id=org.token, version="66.0", session=session)


def shapes(org, on=""):
    """Return and clear the log, less what differs by chance: a job's id, and a path's last slash."""
    sent, org.requests[:] = org.sent(on), []
    steps = [[step for step in each.path.split("/") if step and step not in org.jobs] for each in sent]
    return [(r.method, path, r.query, r.token, r.body and r.json) for r, path in zip(sent, steps, strict=True)]


def test_describe(org, client, outside):
    org.requests.clear()
    ours, sent = client.describe("Lead"), shapes(org)
    theirs = {each["name"]: each["label"] for each in outside.Lead.describe()["fields"]}
    assert shapes(org) == sent
    assert {each.name: each.label for each in ours}.items() < theirs.items()


def test_a_bulk_query(org, client, outside):
    org.page_size = 2
    ids = [org.add("Lead", LastName=f'O\'Dell, "{n}"\n') for n in range(5)]
    org.merge(*ids[:2])
    ours, sent = client.pull("Lead", ["Id", "LastName"], "", silent).records, shapes(org, "/jobs/")
    pages = outside.bulk2.Lead.query_all(sent[0][-1]["query"], max_records=20_000, wait=0)
    rows = [row for page in pages for row in csv.DictReader(io.StringIO(page))]
    assert shapes(org) == sent and len(sent) == 5
    assert [(row["Id"], row["LastName"]) for row in rows] == [(each.id, each.values["LastName"]) for each in ours]
    assert rows[1]["MasterRecordId"] == ours[1].successor == ids[0]


def test_a_query_in_pages(org, client, outside):
    org.page_size = 2
    ids = [org.add("Account", Name=name) for name in "ABC"]
    org.delete(ids[2])
    ours, sent = client.read("Account", ids, ["Name"]), shapes(org, "/query")[1:]
    theirs = outside.query_all(sent[0][2]["q"], include_deleted=True)["records"]
    assert shapes(org)[0] == sent[0] and len(sent) == 2
    assert {row["Id"]: row["Name"] for row in theirs} == {key: each.values["Name"] for key, each in ours.items()}
    assert outside.query_all("SELECT Id FROM Account")["totalSize"] == 2
    assert outside.api_usage["api-usage"] == (org.calls_used, org.daily_limit)


def test_an_update_that_partly_fails(org, client, outside):
    good, bad = org.add("Lead", Phone="1"), org.add("Lead")
    refusals, sent = client.update("Lead", {good: {"Phone": ""}, bad: {"Email": "none"}}), shapes(org, UPDATE)
    lead = {"attributes": {"type": "Lead"}}
    records = [{**lead, "id": good, "Phone": None}, {**lead, "id": bad, "Email": "none"}]
    results = outside.restful("composite/sobjects", method="PATCH", json={"allOrNone": False, "records": records})
    assert shapes(org) == sent
    assert [each["success"] for each in results] == [True, False] and list(refusals) == [bad]


def test_errors_are_the_ones_that_it_knows(org, outside):
    with pytest.raises(simple_salesforce.SalesforceMalformedRequest, match="INVALID_FIELD"):
        outside.query("SELECT Shoes FROM Lead")
    with pytest.raises(simple_salesforce.SalesforceResourceNotFound):
        outside.Shoe.describe()
    org.calls_used = org.daily_limit
    with pytest.raises(simple_salesforce.SalesforceRefusedRequest, match="REQUEST_LIMIT_EXCEEDED"):
        outside.query("SELECT Id FROM Lead")
    org.expire_token()
    with pytest.raises(simple_salesforce.SalesforceExpiredSession):
        outside.query("SELECT Id FROM Lead")


def test_a_merge_has_the_partner_apis_elements_in_their_order(org, client):
    """simple-salesforce cannot merge, so this is checked against the SOAP guide's MergeRequest."""
    survivor, duplicate = org.add("Lead"), org.add("Lead", DoNotCall=True)
    client.merge("Lead", survivor, duplicate)
    partner, record = "{urn:partner.soap.sforce.com}", "{urn:sobject.partner.soap.sforce.com}"
    assert [(each.tag, each.text) for each in fromstring(org.sent(MERGE)[0].body).find("{*}Body/*").iter()] == [
        (f"{partner}merge", None),
        (f"{partner}request", None),
        (f"{partner}masterRecord", None),
        (f"{record}type", "Lead"),
        (f"{record}Id", survivor),
        (f"{record}DoNotCall", "true"),
        (f"{partner}recordToMergeIds", duplicate),
    ]
