from datetime import timedelta

import pytest

from steward.model.crm import Organisation, RecordState
from steward.remote.crm.client import CrmError
from steward.support.errors import CancelledError
from steward.support.progress import silent

LIVE, MERGED, DELETED = RecordState.LIVE, RecordState.MERGED, RecordState.DELETED


@pytest.fixture
def pull(hubspot, client):
    """Pulls from where the last pull left off, an hour later."""
    cursors = {}

    def pull(kind="contacts", fields=None, progress=silent, minutes=60):
        hubspot.wait(minutes=minutes)
        pulled = client.pull(
            kind,
            fields or [each.name for each in client.describe(kind) if each.is_usual],
            cursors.get(kind, ""),
            progress,
        )
        cursors[kind] = pulled.cursor
        return pulled

    return pull


def by_id(pulled):
    records = {record.id: record for record in pulled.records}
    assert len(records) == len(pulled.records)
    return records


def fates(pulled):
    return {each: (record.state, record.successor) for each, record in by_id(pulled).items()}


def test_the_portal_is_known_by_its_id(hubspot, client):
    assert client.organisation() == Organisation("24680", "Portal 24680", is_sandbox=False)
    hubspot.account_type = "SANDBOX"
    assert client.organisation().is_sandbox


def test_properties_are_described(hubspot, client):
    hubspot.add_property("contacts", "no_calls", "Do Not Call", "bool")
    hubspot.add_property("contacts", "score", "Score", "number", calculationFormula="1 + 1")
    fields = {each.name: each for each in client.describe("contacts")}
    assert {name for name, each in fields.items() if each.is_required} == {
        *("hs_object_id", "lastmodifieddate", "associatedcompanyid", "email", "hs_additional_emails", "no_calls"),
        *("hs_email_optout", "hs_email_bad_address", "hs_email_quarantined", "hs_email_hard_bounce_reason_enum"),
        "hs_additional_emails_unsubscribed",
    }
    assert all(each.is_usual for each in fields.values() if each.is_required)
    assert (fields["jobtitle"].label, fields["jobtitle"].is_usual, fields["fax"].is_usual) == ("Job Title", True, False)
    assert fields["email"].is_writable and fields["fax"].is_writable
    for name in ("createdate", "days_to_close", "score", "no_calls", "hs_legal_basis", "associatedcompanyid"):
        assert not fields[name].is_writable
    assert "hs_calculated_phone_number" not in fields
    required = {each.name for each in client.describe("companies") if each.is_required}
    assert required == {"hs_object_id", "hs_lastmodifieddate", "hs_parent_company_id"}


def test_a_first_pull_takes_every_page(hubspot, pull):
    company = hubspot.add("companies", name="Larkfield Mills")
    ids = [hubspot.add("contacts", firstname=f"Zoë {n}", associatedcompanyid=company) for n in range(250)]
    hubspot.delete(ids.pop())
    shares = []
    pulled = pull(progress=lambda step, done: shares.append(done))
    assert pulled.is_whole and fates(pulled) == dict.fromkeys(ids, (LIVE, ""))
    first = pulled.records[0]
    assert [first.values[name] for name in ("firstname", "phone", "associatedcompanyid")] == ["Zoë 0", "", company]
    assert first.changed_at == first.values["lastmodifieddate"]
    assert shares == sorted(shares) and len(set(shares)) == 5 and shares[-1] == 1


def test_a_pull_can_be_cancelled_between_pages(hubspot, pull):
    for _ in range(300):
        hubspot.add("contacts")

    def cancel(step, done):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        pull(progress=cancel)
    assert len(hubspot.sent("GET /crm/objects")) == 1


def test_choices_and_owners_come_as_the_exports_show_them(hubspot, pull):
    hubspot.owners = {
        "7": {"firstName": "Ines", "lastName": "Varga"},
        "8": {"firstName": "Tom", "lastName": "Reel", "archived": True},
        **{each: {"firstName": "Sam", "lastName": "Hale"} for each in ("9", "10")},
    }
    for owner in ("7", "8", "9"):
        hubspot.add("contacts", hubspot_owner_id=owner, lifecyclestage="salesqualifiedlead")
    values = [record.values for record in pull().records]
    assert [each["hubspot_owner_id"] for each in values] == ["Ines Varga", "Tom Reel", "9"]
    assert values[0]["lifecyclestage"] == "Sales Qualified Lead"
    hubspot.missing_scopes = {"crm.objects.owners.read"}
    assert [record.values["hubspot_owner_id"] for record in pull().records] == ["7", "8", "9"]


def test_a_later_pull_takes_only_changes(hubspot, pull):
    _, edited, deleted, long_gone = (hubspot.add("contacts", firstname="Ada") for _ in range(4))
    hubspot.delete(long_gone)
    pull()
    hubspot.edit(edited, firstname="")
    hubspot.delete(deleted)
    new = hubspot.add("contacts")
    pulled = pull()
    assert not pulled.is_whole and fates(pulled) == {edited: (LIVE, ""), new: (LIVE, ""), deleted: (DELETED, "")}
    assert by_id(pulled)[edited].values["firstname"] == ""
    assert pull().records == []
    hubspot.restore(deleted)
    assert fates(pull()) == {deleted: (LIVE, "")}


def test_a_change_that_the_search_is_slow_to_show_comes_next_time(hubspot, pull):
    contact = hubspot.add("contacts")
    pull()
    hubspot.search_lag = timedelta(minutes=10)
    hubspot.edit(contact, city="Ghent")
    assert pull(minutes=5).records == []
    assert by_id(pull())[contact].values["city"] == "Ghent"


def test_more_changes_than_one_search_can_give(hubspot, pull):
    pull("companies", ["name"])
    ids = [hubspot.add("companies") for _ in range(10_250)]
    pulled = pull("companies", ["name"])
    assert not pulled.is_whole and list(by_id(pulled)) == ids


@pytest.mark.parametrize("keeps_id", [False, True])
@pytest.mark.parametrize("kind", ["contacts", "companies"])
def test_merges_lead_to_the_last_survivor(hubspot, pull, kind, keeps_id):
    hubspot.keeps_the_survivors_id = keeps_id
    a, b, c = (hubspot.add(kind) for _ in range(3))
    pull(kind)
    between = hubspot.merge(a, b)
    last = hubspot.merge(c, between)
    assert fates(pull(kind)) == dict.fromkeys((a, b, c, between), (MERGED, last)) | {last: (LIVE, "")}


def test_a_merge_while_a_whole_pull_runs_leaves_no_live_duplicate(hubspot, pull):
    ids = [hubspot.add("contacts") for _ in range(150)]
    hubspot.before("GET /crm/objects", lambda: hubspot.merge(ids[0], ids[1]), nth=2)
    found = fates(pull())
    survivor = hubspot.current(ids[0]).id
    assert (found[ids[0]], found[ids[1]], found[survivor]) == ((MERGED, survivor), (MERGED, survivor), (LIVE, ""))


def test_a_survivor_that_was_then_deleted_takes_its_old_ids_along(hubspot, pull):
    a, b = hubspot.add("contacts"), hubspot.add("contacts")
    pull()
    hubspot.delete(survivor := hubspot.merge(a, b))
    assert fates(pull()) == {survivor: (DELETED, ""), a: (MERGED, survivor), b: (MERGED, survivor)}


def test_a_change_of_subscription_is_pulled_though_the_contact_keeps_its_date(hubspot, pull):
    for number in range(7):
        hubspot.add_property("contacts", f"hs_email_optout_{number}", f"Opted out of email: {number}", "enumeration")
    leaving, returning, bouncing, choosy, _ = (hubspot.add("contacts", email=f"{n}@example.org") for n in range(5))
    hubspot.unsubscribe("1@example.org")
    hubspot.unsubscribe("4@example.org")
    pull()
    hubspot.unsubscribe("0@example.org")
    hubspot.resubscribe("1@example.org")
    hubspot.records[bouncing].values["hs_email_hard_bounce_reason_enum"] = "UNKNOWN_USER"
    hubspot.records[choosy].values["hs_email_optout_6"] = "true"
    found = by_id(pull())
    assert found.keys() == {leaving, returning, bouncing, choosy}
    assert [found[each].values["hs_email_optout"] for each in (leaving, returning)] == ["true", ""]
    assert found[bouncing].values["hs_email_hard_bounce_reason_enum"] == "Unknown user"
    assert pull().records == []


@pytest.mark.parametrize("minutes", [60, 60 * 24 * 8])
def test_someone_who_unsubscribed_and_was_deleted_comes_with_the_opt_out(hubspot, pull, minutes):
    contact = hubspot.add("contacts", email="ada@example.org")
    pull()
    hubspot.unsubscribe("ada@example.org")
    hubspot.delete(contact)
    [record] = pull(minutes=minutes).records
    assert (record.state, record.values["hs_email_optout"]) == (DELETED, "true")


def test_a_weekly_whole_pull_shows_what_was_deleted_for_good(hubspot, pull):
    erased, kept = hubspot.add("contacts"), hubspot.add("contacts")
    pull()
    hubspot.delete(erased, for_good=True)
    assert [pull(minutes=60 * 24).is_whole for _ in range(6)] == [False] * 6
    pulled = pull(minutes=60 * 24)
    assert pulled.is_whole and list(by_id(pulled)) == [kept]


def test_other_fields_a_renamed_choice_or_an_unreadable_cursor_make_a_whole_pull(hubspot, client, pull):
    pull(fields=["lifecyclestage"])
    assert pull().is_whole and not pull().is_whole
    hubspot.add_property("contacts", "lifecyclestage", "Lifecycle Stage", "enumeration", options={"lead": "Prospect"})
    assert pull().is_whole
    assert client.pull("contacts", ["email"], "2026-11-02T09:00:00Z", silent).is_whole


def test_more_properties_than_fit_in_a_url(hubspot, pull):
    names = [f"a_property_with_a_long_name_{number}" for number in range(300)]
    for name in names:
        hubspot.add_property("contacts", name, name)
    contact = hubspot.add("contacts", **{names[-1]: "x"})
    assert by_id(pull(fields=names))[contact].values[names[-1]] == "x"
    hubspot.delete(contact)
    assert fates(pull(fields=names)) == {contact: (DELETED, "")}


def test_a_property_that_has_gone_is_not_pulled_as_empty(pull):
    with pytest.raises(CrmError, match="no longer have “shoe_size”"):
        pull(fields=["email", "shoe_size"])


def test_reading_says_what_became_of_each_id(hubspot, client):
    a, b, live, deleted = (hubspot.add("contacts", firstname=name) for name in ("A", "B", "C", "D"))
    survivor = hubspot.merge(a, b)
    hubspot.delete(deleted)
    found = client.read("contacts", [a, b, survivor, live, deleted, "404", "../x"], ["firstname"])
    assert {each: (record.state, record.successor, dict(record.values)) for each, record in found.items()} == {
        a: (MERGED, survivor, {}),
        b: (MERGED, survivor, {}),
        survivor: (LIVE, "", {"firstname": "A"}),
        live: (LIVE, "", {"firstname": "C"}),
        deleted: (DELETED, "", {"firstname": "D"}),
        "404": (DELETED, "", {}),
        "../x": (DELETED, "", {}),
    }


def test_an_old_id_is_followed_even_if_the_survivor_does_not_list_it(hubspot, client):
    a, b, other = (hubspot.add("contacts") for _ in range(3))
    survivor = hubspot.merge(a, b)
    hubspot.records[survivor].values["hs_merged_object_ids"] = ""
    assert [each.successor for each in client.read("contacts", [a, other, b], []).values()] == [survivor, "", survivor]


def test_a_record_that_could_not_be_read_is_not_taken_for_deleted(hubspot, client):
    contact = hubspot.add("contacts")
    errors = [{"category": "INTERNAL_ERROR", "context": {"ids": [contact]}}]
    hubspot.fail("batch/read", 207, {"status": "COMPLETE", "results": [], "errors": errors})
    with pytest.raises(CrmError, match="could not read"):
        client.read("contacts", [contact], [])
