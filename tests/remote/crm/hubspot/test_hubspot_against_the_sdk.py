"""HubSpot's own client takes the stand-in's answers, and sends the requests that Steward does."""

from urllib.parse import unquote

import hubspot_sdk
import pytest

from steward.support.progress import silent

ODD = "a/b+c?d@example.org"
MERGED = "hs_merged_object_ids"
PRIMARY = {"association_category": "HUBSPOT_DEFINED", "association_type_id": 1}
PLAIN = {"association_category": "HUBSPOT_DEFINED", "association_type_id": 279}
BY_ID = [{"propertyName": "hs_object_id", "direction": "ASCENDING"}]


@pytest.fixture
def sdk(hubspot, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    hubspot.empty = ""  # HubSpot gives null, which the SDK's own types do not allow
    options = {"max_retries": 0, "_strict_response_validation": True}
    with hubspot_sdk.HubSpot(access_token=hubspot.token, base_url=hubspot.url, **options) as opened:
        yield opened


@pytest.fixture
def sent_by(hubspot):
    """Runs some calls, and returns what the stand-in was sent."""

    def sent_by(calls):
        start = len(hubspot.requests)
        calls()
        return [
            (each.method, list(map(unquote, each.path.split("/"))), each.query, each.body and each.json, each.token)
            for each in hubspot.requests[start:]
        ]

    return sent_by


def read(objects, ids, names):
    inputs = [{"id": each} for each in ids]
    return objects.batch.get(inputs=inputs, properties=[*names, MERGED], properties_with_history=[])


def describe(sdk, kind):
    owners = [owner for archived in (False, True) for owner in sdk.crm.owners.list(archived=archived, limit=100)]
    return owners, sdk.crm.properties.list(kind).results


@pytest.mark.parametrize("kind", ["contacts", "companies"])
def test_pulls(hubspot, client, sdk, sent_by, kind):
    hubspot.owners = {"7": {"firstName": "Ines", "lastName": "Varga"}}
    ids = [hubspot.add(kind, city="Ghent") for _ in range(120)]
    objects, pulls = getattr(sdk.crm.objects, kind), []
    hubspot.wait(hours=1)
    since = str(int(hubspot.now.timestamp() - 15 * 60) * 1000)

    def start():
        assert describe(sdk, kind)[0][0].first_name == "Ines"
        return objects.search(after="0", filter_groups=[], limit=1, properties=["hs_object_id"], sorts=BY_ID).total

    def whole():
        assert sdk.account.get().portal_id == 24680
        assert start() == 120
        assert [each.id for each in objects.list(archived=False, limit=100, properties=["city", MERGED])] == ids

    def later():
        start()
        changed_at = "lastmodifieddate" if kind == "contacts" else "hs_lastmodifieddate"
        filters = [
            {"property_name": changed_at, "operator": "GTE", "value": since},
            {"property_name": "hs_object_id", "operator": "GT", "value": "0"},
        ]
        found = objects.search(
            after="0", filter_groups=[{"filters": filters}], limit=200, properties=["hs_object_id"], sorts=BY_ID
        )
        assert read(objects, [each.id for each in found.results], ["city"]).results[0].properties["city"] == "Leeds"
        [deleted] = objects.list(archived=True, limit=100, properties=["city", MERGED])
        assert deleted.id == ids[1] and deleted.archived_at

    ours = sent_by(lambda: (client.organisation(), pulls.append(client.pull(kind, ["city"], "", silent))))
    assert sent_by(whole) == ours
    hubspot.edit(ids[0], city="Leeds")
    hubspot.delete(ids[1])
    assert sent_by(later) == sent_by(lambda: client.pull(kind, ["city"], pulls[0].cursor, silent))


def test_writes(hubspot, client, sdk, sent_by):
    names = ["email", "hs_additional_emails", "hs_email_optout"]
    company = hubspot.add("companies")
    a, b = (hubspot.add("contacts", email=each) for each in (ODD, "b@c.org"))
    contacts, links, preferences = sdk.crm.objects.contacts, sdk.crm.associations.batch, sdk.communication_preferences
    client.describe("contacts")

    def ours():
        assert client.update("contacts", {a: {"city": "Ghent", "phone": ""}}) == {}
        assert client.link("contacts", {a: company}) == client.link("contacts", {a: ""}) == {}
        assert client.opt_out("contacts", a, "opted_out", []) is None
        hubspot.fail("merge", 200, {"id": a})  # so that the two are still there for the SDK
        client.merge("contacts", a, b)

    def theirs():
        read(contacts, [a], names)
        assert (
            contacts.batch.update(inputs=[{"id": a, "properties": {"city": "Ghent", "phone": ""}}]).results[0].id == a
        )
        pair = {"from": {"id": a}, "to": {"id": company}}
        read(contacts, [a], [])
        read(sdk.crm.objects.companies, [company], [])
        assert links.get("companies", from_object_type="contacts", inputs=[{"id": a}]).results == []
        links.create("companies", from_object_type="contacts", inputs=[pair | {"types": [PRIMARY]}])
        read(contacts, [a], [])
        [linked] = links.get("companies", from_object_type="contacts", inputs=[{"id": a}]).results
        assert linked.to[0].to_object_id == company
        links.delete_labels("companies", from_object_type="contacts", inputs=[pair | {"types": [PRIMARY, PLAIN]}])
        read(contacts, [a], names)
        preferences.unsubscribe_all(ODD, channel="EMAIL")
        read(contacts, [a, b], names)
        assert preferences.get_unsubscribe_all_status("b@c.org", channel="EMAIL").results == []
        assert set(contacts.merge(primary_object_id=a, object_id_to_merge=b).properties[MERGED].split(";")) == {a, b}

    assert sent_by(ours) == sent_by(theirs)
    assert preferences.get_unsubscribe_all_status(ODD, channel="EMAIL").results[0].status == "UNSUBSCRIBED"


def test_the_sdk_understands_the_stand_ins_refusals(hubspot, sdk):
    a, b = hubspot.add("contacts"), hubspot.add("contacts")
    contacts, survivor = sdk.crm.objects.contacts, hubspot.merge(a, b)
    assert [each.id for each in read(contacts, [a, b, "404"], []).results] == [survivor]
    with pytest.raises(hubspot_sdk.BadRequestError, match="forward reference"):
        contacts.merge(primary_object_id=survivor, object_id_to_merge=b)
    with pytest.raises(hubspot_sdk.BadRequestError):
        contacts.search(after="10000", filter_groups=[], limit=1, properties=[], sorts=[])
    hubspot.missing_scopes = {"crm.objects.contacts.read"}
    with pytest.raises(hubspot_sdk.PermissionDeniedError):
        contacts.list()
    hubspot.used_today = hubspot.daily_limit
    with pytest.raises(hubspot_sdk.RateLimitError, match="DAILY"):
        sdk.account.get()
    hubspot.token = "rotated"
    with pytest.raises(hubspot_sdk.AuthenticationError):
        sdk.account.get()
