"""Connecting a source that came from the CRM's exports."""

import pytest

from steward.model.entries import ConsentCell
from steward.support.errors import StewardError
from tests.crm_pull.connected import choices_for, connect, counts, mailed, pull


@pytest.fixture
def reported(desk, org):
    """A report of leads and contacts together, with short ids and local dates, and decisions about it."""
    org.add_field("Contact", "Tier__c", label="Customer Tier")
    org.add_field("Contact", "News__c", "picklist", label="Newsletter Consent")
    org.add_field("Lead", "News__c", "picklist", label="Newsletter Consent")
    org.twin = org.add("Lead", FirstName="I.", LastName="Renwick", Company="Larkmoor", City="York", News__c="Code 7")
    org.edit(org.ida, Tier__c="Gold", News__c="Code 7")
    org.edit(org.cy, News__c="Yes")
    org.edit(org.di, News__c="Yes")
    org.wait(hours=1)
    desk.load(
        f"""
        Record ID,First Name,Last Name,Email,Mobile,Title,Company / Account,City,Birthdate,Email Opt Out,Customer Tier,Newsletter Consent,Owner,Created Date
        {org.ida[:15]},Ida,Renwick,ida@larkmoor.example,'+44 7700 900123,Buyer,Larkmoor Freight,Leeds,3/4/1980,0,Gold,Code 7,Pat,31/5/2026
        {org.bo[:15]},Bo,Fenwick,bo@fen.example,,,,,,1,,,Pat,1/6/2026
        {org.cy[:15]},Cy,Marsh,cy@marsh.example,,,,,,0,,Yes,Pat,1/6/2026
        {org.di[:15]},Di,Holt,di@holt.example,,,Holt Tools,,,0,,Yes,Lee,1/6/2026
        {org.twin[:15]},I.,Renwick,,,,Larkmoor,York,,0,,Code 7,Lee,1/6/2026
        """,  # noqa: E501
        "report",
        id_column="Record ID",
        dates="dmy",
    )
    review = desk.ws.review
    review.merge([ref(org.ida), ref(org.twin)])
    review.reject([ref(org.cy), ref(org.di)])
    review.locks.edit(ref(org.cy), "title", "Founder")
    review.approve([ref(org.cy), ref(org.di)])
    desk.ws.lists.meanings.give([(ConsentCell("report", "Newsletter Consent", "Code 7"), "may-mail")])
    return desk


def ref(key):
    return f"report:{key[:15]}"


def test_a_mixed_report_is_connected_with_nothing_changed_or_lost(reported, org, monkeypatch):
    before = reported.groups(), mailed(reported), reported.ws.lists.sizes()
    reports = connect(reported, org, monkeypatch, ["Lead", "Contact"])
    assert [(each.source, counts(each)) for each in reports.values()] == [("report", (0, 0, 0))] * 2
    assert (reported.groups(), mailed(reported), reported.ws.lists.sizes()) == before
    assert "ida@larkmoor.example" in before[1] and reported.golden(ref(org.cy))["title"] == "Founder"
    for key in (org.cy, org.di):
        entity = reported.entity(ref(key))
        assert (entity.entity.status, entity.changed_fields) == ("approved", [])
    assert "“Owner”" in " ".join(reports["Contact"].notes)
    assert reported.ws.entities.check() == []


def test_it_then_follows_the_crm_in_its_own_columns(reported, org, monkeypatch):
    connect(reported, org, monkeypatch)
    org.edit(org.ida, Tier__c="Silver", MailingCity="Hull")
    org.edit(org.di, HasOptedOutOfEmail=True)
    org.edit(org.cy, News__c="No")
    org.convert(org.twin, org.ida)
    reports = pull(reported)
    assert (counts(reports["Contact"]), counts(reports["Lead"])) == ((0, 2, 0), (0, 1, 1))
    golden = reported.golden(ref(org.ida))
    assert (golden["Customer Tier"], golden["city"], golden["Owner"]) == ("Silver", "Hull", "Pat")
    assert mailed(reported) == {"ida@larkmoor.example"}
    org.wait(days=20)
    assert {counts(each) for each in pull(reported).values()} == {(0, 0, 0)}


def test_connecting_only_contacts_retires_no_lead_and_can_be_undone(reported, org, monkeypatch):
    before = reported.export("golden")
    org.edit(org.cy, Email="cy@fen.example")
    org.purge(org.bo)
    assert counts(connect(reported, org, monkeypatch, ["Contact"], match=False)["Contact"]) == (0, 1, 1)
    reported.ws.history.undo()
    assert (reported.export("golden"), reported.ws.connectors.crm.feeds()) == (before, [])


def test_someone_erased_under_a_short_id_stays_erased(reported, org, monkeypatch):
    reported.ws.privacy.erase(ref(org.cy))
    org.edit(org.cy, Email="cy@elsewhere.example")
    assert connect(reported, org, monkeypatch)["Contact"].erased == 1


def test_a_lifted_opt_out_stays_lifted(reported, org, monkeypatch):
    lists = reported.ws.lists
    lists.remove(lists.find("bo@fen.example"), "He asked")
    connect(reported, org, monkeypatch)
    assert lists.find("bo@fen.example") == []


def test_columns_in_another_language_are_known_by_their_values(desk, org, monkeypatch):
    rows = f"{org.ida},Ida,Renwick,ida@larkmoor.example,+44 7700 900123\n{org.cy},Cy,Marsh,cy@marsh.example,"
    desk.load(f"Kontakt-ID,Vorname,Nachname,E-Mail,Handy\n{rows}", "bericht", id_column="Kontakt-ID")
    assert counts(connect(desk, org, monkeypatch, ["Contact"])["Contact"]) == (1, 0, 0)
    (feed,) = desk.ws.connectors.crm.feeds()
    assert [feed.columns[each] for each in ("FirstName", "MobilePhone")] == ["Vorname", "Handy"]
    assert "bo@fen.example" not in mailed(desk)


def test_an_opt_out_column_that_was_ruled_out_does_not_hide_the_crms(desk, org, monkeypatch):
    text = f"Contact ID,First Name,Last Name,Email,Email Opt Out\n{org.bo},Bo,Fenwick,bo@fen.example,1"
    desk.load(text, mapping={"Email Opt Out": "note"})
    connect(desk, org, monkeypatch, ["Contact"])
    assert mailed(desk) == {"ida@larkmoor.example", "cy@marsh.example"}


def test_a_source_whose_ids_are_other_peoples_is_neither_offered_nor_taken(desk, org, monkeypatch):
    desk.load(f"Contact ID,Name,Email\n{org.ida},Gus Orme,gus@orme.example", "salesforce_contacts")
    signed_in, (choice,) = choices_for(desk, org, monkeypatch, ["Contact"])
    assert choice.source == "salesforce_contacts_2"
    choice.go_to("salesforce_contacts")
    with pytest.raises(StewardError, match="are not those of these contacts"):
        desk.ws.connectors.crm.read(signed_in, [choice])


def test_a_report_that_repeats_a_contact_goes_on_with_one_record(desk, org, monkeypatch):
    rows = f"{org.ida},Ida,Renwick,ida@larkmoor.example,Aide\n{org.ida},Ida,Renwick,ida@larkmoor.example,Buyer"
    desk.load(f"Contact ID,First Name,Last Name,Email,Title\n{rows}", id_column="Contact ID")
    connect(desk, org, monkeypatch, ["Contact"])
    (kept,) = (each for each in desk.entity(f"crm:{org.ida}").records if not each.retired)
    assert (kept.source_id, kept.values["title"]) == (org.ida, "Buyer")


def test_a_consent_field_that_the_export_lacked_is_named(desk, org, monkeypatch):
    org.add_field("Contact", "Quiet__c", "boolean", label="Do Not Email")
    desk.load(f"Contact ID,First Name,Last Name\n{org.ida},Ida,Renwick")
    assert "may say who can be mailed: “Do Not Email”" in " ".join(connect(desk, org, monkeypatch)["Contact"].notes)
