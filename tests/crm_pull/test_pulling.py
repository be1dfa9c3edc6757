"""Pulling from a stand-in Salesforce: the first time, and then only what has changed."""

import sqlite3
from contextlib import closing

import pytest

from steward.model.kinds import load_kind
from steward.support.data_files import resource_toml
from steward.support.errors import CancelledError, StewardError
from steward.workspace import Workspace
from steward.workspace.backups import restore
from steward.workspace.connectors import CRMS, Credential, ShrunkError, SignInError
from steward.workspace.connectors.pull.known_fields import KnownFields
from tests.crm_pull.connected import choices_for, connect, counts, mailed, pull
from tests.crm_stand_ins.salesforce import Salesforce
from tests.desk import files_in


def contact(key):
    return f"salesforce_contacts:{key}"


@pytest.fixture
def connected(desk, org, monkeypatch):
    connect(desk, org, monkeypatch)
    return desk


def test_each_type_of_object_is_a_source_of_its_kind_with_its_fields_read_exactly(connected, org):
    kinds = {each.name: each.kind.name for each in connected.ws.imports.sources()}
    assert kinds == {"salesforce_leads": "person", "salesforce_contacts": "person", "salesforce_accounts": "company"}
    golden = connected.golden(contact(org.ida))
    assert [golden[name] for name in ("first_name", "company", "city", "date_of_birth")] == [
        *("Ida", "Larkmoor Freight", "Leeds", "1980-04-03")
    ]
    assert mailed(connected) == {"ida@larkmoor.example", "cy@marsh.example", "di@holt.example"}
    (record,) = connected.entity(contact(org.ida)).records
    source = next(each for each in connected.ws.sources() if each.name == record.source)
    assert source.link_to(record) == f"{org.url}/lightning/r/Contact/{org.ida}/view"
    assert connected.ws.entities.check() == []


def test_a_later_pull_takes_only_the_changes(connected, org):
    org.edit(org.cy, HasOptedOutOfEmail=True)
    org.add("Contact", FirstName="Eve", LastName="Sayle", Email="eve@sayle.example")
    reports = pull(connected)
    assert (reports["Contact"].read, counts(reports["Contact"]), reports["Lead"].read) == (2, (1, 1, 0), 0)
    assert mailed(connected) == {"ida@larkmoor.example", "eve@sayle.example", "di@holt.example"}
    assert {counts(each) for each in pull(connected).values()} == {(0, 0, 0)}


def test_a_renamed_account_renames_its_contacts_company(connected, org):
    org.edit(org.larkmoor, Name="Larkmoor Logistics")
    assert counts(pull(connected)["Contact"]) == (0, 1, 0)
    assert connected.golden(contact(org.ida))["company"] == "Larkmoor Logistics"


@pytest.mark.parametrize("days", [0, 20], ids=["among the changes", "when everything is read"])
def test_a_merge_in_the_crm_is_followed_with_its_lock_and_its_last_opt_out(connected, org, days):
    connected.ws.review.locks.edit(contact(org.cy), "title", "Founder")
    org.wait(days=days)
    org.edit(org.cy, HasOptedOutOfEmail=True)
    org.merge(org.ida, org.cy)
    assert pull(connected)["Contact"].retired == 1
    assert {each.source_id for each in connected.entity(contact(org.ida)).records} == {org.ida, org.cy}
    assert connected.golden(contact(org.ida))["title"] == "Founder"
    assert mailed(connected) == {"di@holt.example"}
    assert {counts(each) for each in pull(connected).values()} == {(0, 0, 0)}
    assert connected.ws.entities.check() == []


def test_a_record_that_came_and_went_between_pulls_leaves_only_its_opt_out(connected, org):
    merged = org.add("Contact", FirstName="I", LastName="Renwick", Email="ida@home.example", HasOptedOutOfEmail=True)
    passing = org.add("Contact", LastName="Renwick")
    org.merge(passing, merged)
    org.merge(org.ida, passing)
    org.delete(org.add("Lead", LastName="Marsh", Company="X", Email="cy@marsh.example", HasOptedOutOfEmail=True))
    org.delete(quiet := org.add("Lead", LastName="Quill", Company="X", Email="quill@x.example"))
    pull(connected)
    assert mailed(connected) == {"di@holt.example"}
    assert {quiet, passing}.isdisjoint(row["source_id"] for row in connected.export("crosswalk"))


def test_a_converted_lead_joins_its_contact(connected, org):
    new = org.convert(org.di)
    pull(connected)
    assert f"{new}+{org.di}" in connected.groups()


def test_an_approval_stands_when_the_crm_makes_the_same_merge(connected, org):
    twin = org.add("Contact", FirstName="Bo", LastName="Fenwick", Email="bo@fen.example", HasOptedOutOfEmail=True)
    pull(connected)
    connected.ws.review.approve([contact(twin)])
    org.merge(org.bo, twin)
    pull(connected)
    entity = connected.entity(contact(org.bo))
    assert (len(entity.records), entity.entity.status, entity.changed_fields) == (2, "approved", [])


def test_a_rejection_outranks_the_crms_merge(connected, org):
    connected.ws.review.reject([contact(org.ida), contact(org.cy)])
    org.merge(org.ida, org.cy)
    pull(connected)
    assert {org.ida, org.cy} <= connected.groups()


def test_a_deleted_record_is_retired_until_it_is_undeleted_and_a_purged_one_when_all_is_read(connected, org):
    org.delete(org.cy)
    assert pull(connected)["Contact"].retired == 1 and "cy@marsh.example" not in mailed(connected)
    org.edit(org.cy, IsDeleted=False)
    org.purge(org.ida)
    org.wait(days=20)
    assert pull(connected)["Contact"].retired == 1
    assert mailed(connected) == {"cy@marsh.example", "di@holt.example"}


def test_many_deletions_need_confirming_but_many_merges_do_not(desk, org, monkeypatch):
    many = [org.add("Contact", LastName=f"Ash{letter}") for letter in "abcdefghijklmnopqrst"]
    connect(desk, org, monkeypatch)
    for each in many[:13]:
        org.merge(org.cy, each)
    assert pull(desk)["Contact"].retired == 13
    for each in many[13:]:
        org.delete(each)
    revision = desk.ws.revision()
    with pytest.raises(ShrunkError, match="would retire 7 of its 10"):
        pull(desk)
    assert desk.ws.revision() == revision
    assert pull(desk, may_retire_many=True)["Contact"].retired == 7


@pytest.mark.parametrize("way", ["undo", "restore"])
def test_taking_a_pull_back_takes_its_cursor_back(connected, org, way):
    connected.ws.backups.save(backup := connected.folder / "before.steward-backup")
    org.edit(org.ida, Title="Director")
    org.delete(org.cy)
    org.wait(hours=1)
    pull(connected, match=False)
    if way == "undo":
        connected.ws.history.undo()
    else:
        connected.ws.close()
        restore(connected.ws.path, backup)
        connected.ws = Workspace.open(connected.ws.path)
    assert connected.golden(contact(org.ida))["title"] == "Buyer"
    assert counts(pull(connected)["Contact"]) == (0, 1, 1)


def test_undoing_the_first_pull_disconnects_and_redoing_it_connects(desk, org, monkeypatch):
    connect(desk, org, monkeypatch, match=False)
    desk.ws.history.undo()
    assert desk.ws.connectors.crm.feeds() == []
    desk.ws.history.redo()
    assert pull(desk)["Contact"].read == 0


def test_the_crm_is_read_without_the_write_lock_and_a_pull_that_was_overtaken_is_refused(connected, org):
    def write():
        with closing(sqlite3.connect(connected.ws.path, timeout=0)) as db:
            db.execute("BEGIN IMMEDIATE")

    crm = connected.ws.connectors.crm
    org.before("", write, times=99)
    connected.ws.connectors.refresh()
    slow = crm.read_changes(crm.feeds())
    pull(connected)
    with pytest.raises(StewardError, match="changed while the CRM was being read"):
        crm.apply(slow)


def test_cancelling_at_any_report_changes_nothing(connected, org):
    org.edit(org.ida, Title="Director")
    revision, allowed = connected.ws.revision(), 0

    def progress(_step, done):
        reports.append(done)
        if len(reports) > allowed and done < 1:
            raise CancelledError

    while connected.ws.revision() == revision:
        reports, allowed = [], allowed + 4
        try:
            assert counts(pull(connected, False, progress=progress)["Contact"]) == (0, 1, 0)
        except CancelledError:
            assert connected.golden(contact(org.ida))["title"] == "Buyer"
    assert allowed > 8


def test_other_fields_are_read_for_every_record_and_an_unknown_consent_value_is_held_back(connected, org, monkeypatch):
    org.add_field("Contact", "Mail_Consent__c", "picklist", label="Email Consent")
    org.records[org.ida]["Mail_Consent__c"], org.records[org.cy]["Mail_Consent__c"] = "Code 7", "Yes"
    report = connect(connected, org, monkeypatch, ["Contact"], fields=["Email Consent"], without=["Title"])["Contact"]
    assert (report.read, [each.value for column in report.consent for each in column.unknown]) == (3, ["Code 7"])
    assert "ida@larkmoor.example" not in mailed(connected)
    org.edit(org.ida, Title="Director")
    pull(connected)
    assert connected.golden(contact(org.ida))["title"] == "Buyer"
    org.hide("Contact", "Mail_Consent__c")
    with pytest.raises(StewardError, match="no longer gives this user “Email Consent”"):
        pull(connected)


def test_a_custom_field_never_takes_a_standard_ones_place(desk, org, monkeypatch):
    for name, label in (("Title__c", "Title"), ("Job__c", "Job Title"), ("Out__c", "Email Opt Out")):
        org.add_field("Contact", name, label=label)
    org.edit(org.ida, Title__c="Dame", Job__c="Chief")
    mapping = connect(desk, org, monkeypatch, fields=["Title__c", "Job__c", "Out__c"])["Contact"].mapping
    assert (mapping["Title"], mapping["Email Opt Out"]) == ("title", "opted_out")
    assert desk.golden(contact(org.ida))["Title (Title__c)"] == "Dame"
    assert {counts(each) for each in pull(desk).values()} == {(0, 0, 0)}


def test_an_erased_person_stays_erased_when_converted_or_read_again(connected, org):
    for ref in (contact(org.cy), f"salesforce_leads:{org.di}"):
        connected.ws.privacy.erase(ref)
    org.edit(org.cy, Email="cy@elsewhere.example")
    org.convert(org.di)
    org.wait(days=20)
    assert pull(connected)["Contact"].erased == 2
    connected.reopen()
    assert not any(name in held for held in files_in(connected.folder).values() for name in (b"Marsh", b"Holt"))


def test_a_renamed_source_goes_on_and_a_file_by_hand_has_everything_read_again(connected, org):
    connected.ws.imports.names.rename("salesforce_contacts", "crm")
    connected.load(f"Contact ID,First Name,Last Name,Title\n{org.ida},Ida,Renwick,Clerk", "crm")
    assert connected.ws.connectors.weekly.series() == []
    assert pull(connected, name="crm")["Contact"].read == 3
    assert connected.golden(f"crm:{org.ida}")["title"] == "Buyer"


def test_a_disconnected_source_is_left_alone_and_can_be_connected_again(connected, org, monkeypatch):
    crm = connected.ws.connectors.crm
    crm.disconnect(crm.feeds("salesforce_contacts"))
    org.edit(org.ida, Title="Director")
    assert set(pull(connected)) == {"Lead", "Account"}
    report = connect(connected, org, monkeypatch, ["Contact"])["Contact"]
    assert (report.source, counts(report)) == ("salesforce_contacts", (0, 1, 0))


def test_refresh_and_the_weekly_run_pull_and_the_run_outlives_a_crm_that_fails(connected, org):
    connectors = connected.ws.connectors
    org.edit(org.cy, HasOptedOutOfEmail=True)
    connectors.refresh()
    org.edit(org.di, HasOptedOutOfEmail=True)
    connectors.weekly.run(connectors.weekly.plan())
    assert mailed(connected) == {"ida@larkmoor.example"}
    connected.load("id,name,email\n1,Eve Sayle,eve@sayle.example", "event")
    connected.write("id,name,email\n1,Eve Sayle,eve@sayle.example\n2,Gus Orme,gus@orme.example", "event.csv")
    org.expire_token()
    run = connectors.weekly.run(connectors.weekly.plan())
    assert [each.new for each in run.imports] == [1] and "opt-outs may be missing" in run.crm_problems[0]


def test_another_organisations_token_is_refused_and_a_second_one_needs_a_name(connected, org, monkeypatch):
    crm = connected.ws.connectors.crm
    with Salesforce("00D5g000004OthrEAC", "Other Trust") as other:
        other.add("Contact", FirstName="Gus", LastName="Orme")
        with pytest.raises(StewardError, match="give it a name of its own"):
            choices_for(connected, other, monkeypatch)
        monkeypatch.setenv("STEWARD_SALESFORCE_TOKEN", org.token)
        assert connect(connected, other, monkeypatch, name="europe")["Contact"].source == "europe_contacts"
    org.organisation = other.organisation
    with pytest.raises(SignInError, match="another Salesforce organisation"):
        pull(connected, name="salesforce")
    with pytest.raises(SignInError, match="another Salesforce organisation"):
        crm.sign_in_again(crm.feeds("salesforce")[0], Credential(org.token))


def test_a_feed_knows_which_fields_may_be_written(connected, org):
    crm = connected.ws.connectors.crm
    feed = crm.feed_of(connected.entity(contact(org.ida)).records[0], crm.feeds())
    assert "Title" in feed.writable and "HasOptedOutOfEmail" not in feed.writable


def test_the_standard_fields_are_real_targets_and_agree_with_the_crm_files():
    for crm in CRMS.values():
        for what in crm.objects:
            known = KnownFields(crm.name, what.name, what.kind == "person")
            assert {each.target for each in known.values()} <= load_kind(what.kind).targets().keys()
            written = resource_toml("crms")[crm.name]["objects"].get(what.name, {})
            assert all(known[name].target == field for field, name in written.items() if isinstance(name, str))


def test_an_organisations_own_opt_out_and_a_bounce_are_pulled_unasked(desk, org, monkeypatch):
    org.add_field("Contact", "Quiet__c", "boolean", label="Do Not Email")
    org.edit(org.cy, Quiet__c=True)
    org.edit(org.di, EmailBouncedDate="2026-05-01T08:00:00Z")
    connect(desk, org, monkeypatch)
    assert mailed(desk) == {"ida@larkmoor.example"}


def test_a_type_that_cannot_be_read_is_left_out_and_named(desk, org, monkeypatch):
    org.hide("Lead", "HasOptedOutOfEmail")
    signed_in, _ = choices_for(desk, org, monkeypatch)
    choices, (note,) = desk.ws.connectors.crm.offer(signed_in)
    assert [each.title for each in choices] == ["Contacts", "Accounts"] and note.startswith("Leads are left out")


def test_after_undoing_many_pulls_everything_is_read(connected, org):
    for _ in range(3):
        pull(connected, match=False)
    for _ in range(3):
        connected.ws.history.undo()
    assert pull(connected)["Contact"].read == 3
