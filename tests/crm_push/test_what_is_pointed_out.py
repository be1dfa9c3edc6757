"""A preview says what a steward would otherwise find out too late, and a merge loses nothing unseen."""

import pytest
from click.testing import CliRunner

from steward.cli import main
from steward.remote.crm.hubspot.cursor import Cursor
from steward.support.errors import StewardError
from steward.workspace.connectors import Held
from tests.crm_pull.connected import choices_for, connect, mailed, pull
from tests.crm_push.crms import add_pair, outcomes

only_salesforce = pytest.mark.parametrize("crm", ["salesforce"], indirect=True)
only_hubspot = pytest.mark.parametrize("crm", ["hubspot"], indirect=True)
OWNER = "0055g00000AAAAAAAA"


def run(steward, command, *arguments, exits=0):
    result = CliRunner().invoke(main, ["crm", command, str(steward.ws.path), *arguments])
    assert result.exit_code == exits, result.output
    return result.output


@pytest.mark.parametrize(("people", "companies"), [(5, 2), (3, 3)])
def test_the_first_five_merges_are_counted_across_sources(crm, steward, people, companies):
    pairs = [add_pair(crm, number) for number in range(people)]
    firms = [[crm.add(crm.companies, name=name) for _ in "ab"] for name in ("Tarn", "Osier", "Wren")[:companies]]
    steward.connect(crm.people, crm.companies)
    for pair in pairs:
        steward.merge(*pair)
    for pair in firms:
        steward.merge(*pair, object_type=crm.companies)

    preview = run(steward, "push")
    assert preview.count("it stops after") == 1 and f"it stops after {5 if people == 5 else 2}" in preview
    assert ("This waits for the next push" in preview) == (people == 5)
    assert "Look at them in the CRM" in run(steward, "push", "--yes") and len(crm.at.merges) == 5
    run(steward, "push", "--yes")
    assert len(crm.at.merges) == people + companies


def test_a_source_moves_to_another_organisation_only_when_told(crm, steward, monkeypatch):
    pair = add_pair(crm, 0)
    steward.connect()
    steward.merge(*pair)
    run(steward, "remove", steward.source)
    add = "add", crm.title.lower(), "--url", crm.at.url, "--object", "contacts"
    run(steward, *add)  # the same organisation needs no question
    run(steward, "remove", steward.source)
    crm.become_another()

    refusal = run(steward, *add, exits=1)
    assert "came from another organisation" in refusal and "--move" in refusal
    run(steward, *add, "--source", "contacts=other", exits=1)
    signed_in, choices = choices_for(steward.desk, crm.at, monkeypatch, [crm.people])
    with pytest.raises(StewardError, match="another organisation"):
        steward.ws.connectors.crm.read(signed_in, choices)
    assert not steward.ws.connectors.crm.feeds()

    run(steward, *add, "--move")
    assert steward.preview().merges == 1


@only_salesforce
@pytest.mark.parametrize(("born", "seen"), [("2/23/1980", "3/14/2026"), ("23.02.1980", "14 Mar 2026")])
def test_values_go_in_the_crms_form_whatever_an_export_called_them(crm, steward, born, seen):
    crm.at.add_field("Contact", "Last_Seen__c", "date", label="Last Seen")
    crm.at.add_field("Contact", "Gifts__c", "currency", label="Gifts")
    firm = crm.add("Account", name="Tarn Mills")
    theirs = {"Birthdate": "1980-02-23", "Last_Seen__c": "2026-03-14", "Gifts__c": "1500", "account": firm}
    keep, lose = add_pair(crm, 0, MailingPostalCode="02134", **theirs)
    export = f"""
        Contact ID,First Name,Last Name,Email,Birthdate,Last Seen,Gifts,Account ID,Mailing Zip/Postal Code
        {keep[:15]},Ada,Quill,ada@quill.example,,,,,
        {lose[:15]},Ada,Quill,ada.quill@home0.example,{born},{seen},"$1,500.00",{firm[:15]},'02134
        """
    steward.desk.load(export, "crm", id_column="Contact ID")
    connect(steward.desk, crm.at, steward._monkeypatch, ["Contact"], ["Last_Seen__c", "Gifts__c"])
    steward.source, steward.sources = "crm", {}
    steward.merge(keep[:15], lose[:15])

    lines = steward.preview().lines
    assert {"1980-02-23", "2026-03-14", "1500", firm, "02134"} <= {each.new for each in lines}
    assert "Birthdate" not in next(each.new for each in lines if each.change == "Merge")
    assert all(each.state == "sent" for each in steward.push().rows)
    assert {name: crm.value(keep, name) for name in theirs} == theirs
    assert steward.preview().is_empty
    steward.pull()
    assert steward.preview().is_empty


@only_salesforce
def test_a_default_merge_keeps_or_lists_what_the_duplicate_held(crm, steward, monkeypatch):
    theirs = {"OwnerId": OWNER, "LeadSource": "Web", "Department": "Lab", "Description": "Big donor"}
    keep, lose = add_pair(crm, 0, HasOptedOutOfFax=True, EmailBouncedDate="2026-01-01T00:00:00Z", **theirs)
    for status in ("Open", "Unqualified", "Closed - Not Converted"):
        crm.add("Lead", last=status, email=f"{status[0]}@lead.example".lower(), Company=status, Status=status)
    connect(steward.desk, crm.at, monkeypatch, ["Contact", "Lead"])
    steward.source, steward.sources = "salesforce_contacts", {}
    steward.merge(keep, lose)
    assert mailed(steward.desk) == {"ada@quill.example", *(f"{each}@lead.example" for each in "ouc")}

    (merge,) = (each.new for each in steward.preview().lines if each.change == "Merge")
    assert "which gets its Fax Opt Out" in merge and "Email Bounced Date “2026-01-01T00:00:00Z”" in merge
    steward.push()
    assert {name: crm.value(keep, name) for name in theirs} == theirs
    assert crm.value(keep, "HasOptedOutOfFax") == "true" and not crm.has_opted_out(keep)


@pytest.mark.parametrize("is_pulled", [True, False])
def test_a_merge_waits_rather_than_lose_a_ticked_opt_out_of_ones_own(crm, steward, monkeypatch, is_pulled):
    box, label = "Newsletter_Opt_Out__c", "Newsletter Opt Out"
    if crm.title == "Salesforce":
        crm.at.add_field("Contact", box, "boolean", label=label)
    else:
        crm.at.add_property("contacts", box, label, "bool")
    keep, lose = add_pair(crm, 0, **{box: "true"})
    crm.edit(keep, **{box: "false"})
    connect(steward.desk, crm.at, monkeypatch, [crm.people], without=[] if is_pulled else [box])
    steward.source, steward.sources = f"{crm.title.lower()}_contacts", {}
    steward.merge(keep, lose)

    preview = steward.preview()
    result = steward.service.send(preview)
    assert preview.held.get(Held.OWN_OPT_OUT, 0) == is_pulled and not crm.at.merges
    assert f"would lose the duplicate's “{label}”" in " ".join([*preview.remarks, *(x.why for x in result.rows)])
    crm.edit(keep, **{box: "true"})
    steward.pull()
    steward.push()
    assert crm.at.merges == [(keep, lose)]


def test_an_opt_out_that_the_crm_has_lifted_is_pointed_out_and_still_sent(crm, steward):
    ada = crm.add(first="Ada", last="Quill", email="ada@quill.example", opted_out="true")
    bram = crm.add(first="Bram", last="Rowan", email="bram@rowan.example")
    steward.connect()
    steward.suppress(bram)
    crm.at.wait(days=1)
    if crm.title == "HubSpot":
        crm.at.resubscribe("ada@quill.example")
    else:
        crm.edit(ada, opted_out="false")

    said = f"{crm.title} has since lifted the opt-out of 1 record"
    assert said in " ".join(pull(steward.desk)[crm.people].notes)
    preview = steward.preview()
    assert said in preview.warnings[0] and "Contradicted opt-outs" in preview.warnings[0]
    assert {each.id: "has since lifted" in each.why for each in preview.lines} == {ada: True, bram: False}
    assert run(steward, "push").startswith(said)
    steward.push()
    assert crm.has_opted_out(ada)


def test_rows_that_rest_on_an_unapproved_merge_are_marked(crm, steward):
    for number in range(1, 9):
        crm.add(
            first=f"Pat{'abcdefghi'[number]}", last=f"Lo{'rstuvwxyz'[number]}e", email=f"p{number}@{number}.example"
        )
    same = {"first": "Mia", "last": "Holt", "phone": "+1 415 555 0142", "city": "Oslo"}
    first = crm.add(**same, email="mia@one.example", title="CFO", opted_out="true")
    second = crm.add(**same, email="mholt@home.example")
    steward.connect()
    steward.ws.review.locks.choose_survivor(steward.ref(second))

    preview = steward.preview()
    assert [(each.change, "automatic merge" in each.why) for each in preview.lines] == [
        ("Opt-out", True),
        ("Update", True),
    ]
    assert preview.lines[0].new == ("Yes, for mholt@home.example" if crm.title == "HubSpot" else "Yes")
    assert "under Records" in " ".join(preview.remarks)
    steward.merge(second, first)
    assert not any(each.why for each in steward.preview().lines)


@only_salesforce
def test_an_accounts_name_is_no_change_to_report(crm, steward):
    firm = crm.add("Account", name="Tarn Mills")
    pair = add_pair(crm, 0, account=firm)
    steward.connect(crm.people, crm.companies)
    steward.merge(*pair)
    assert "no field that you may write" not in " ".join(steward.preview().remarks)


@only_salesforce
def test_a_changed_opt_out_is_named(crm, steward):
    keep, lose = add_pair(crm, 0, title="")
    steward.connect()
    steward.merge(keep, lose)
    crm.opt_out(lose)
    assert steward.push().rows[0].why.endswith("since the last pull: Email Opt Out.")


def test_what_was_held_is_from_before_the_whole_push(crm, steward):
    keep, lose = add_pair(crm, 0, opted_out="true")
    steward.connect()
    steward.merge(keep, lose)
    assert outcomes(steward.push()) == ["opt-out: sent", "update: sent", "merge: sent"]

    held = steward.service.held_before(*steward.service.merged_away())
    is_salesforce = crm.title == "Salesforce"
    assert ("Title" if is_salesforce else "Job Title", "", "Curator") in held
    assert ("Email Opt Out" if is_salesforce else "Unsubscribed from all email", "false", "true") in held


@only_hubspot
def test_no_cursor_keeps_an_erased_persons_id(crm, steward):
    ada = crm.add(first="Ada", last="Quill", email="ada@quill.example", opted_out="true")
    bram = crm.add(first="Bram", last="Rowan", email="bram@rowan.example", opted_out="true")
    steward.connect()

    def remembered():
        return set(Cursor.read(steward.ws.connectors.crm.feeds()[0].cursor).mail_statuses)

    assert remembered() == {ada, bram}
    steward.ws.privacy.erase(steward.ref(ada))
    assert remembered() == {bram}
    steward.pull()
    assert remembered() == {bram}
