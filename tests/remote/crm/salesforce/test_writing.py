import pytest

from steward.model.crm import RecordState, Refusal
from steward.remote.crm.client import CrmError, LostAnswerError, QuotaError
from tests.crm_stand_ins.salesforce import MERGE, UPDATE, fault


@pytest.fixture
def pair(org):
    return org.add("Contact", LastName="Okafor"), org.add("Contact", LastName="Okafor", HasOptedOutOfEmail=True)


def test_an_update_writes_and_empties_in_one_request_and_keeps_the_owner(org, client, pair):
    org.edit(pair[0], Phone="1")
    title = '</a>\'; "Chair" \\ #N/A 🚀'
    assert client.update("Contact", {pair[0][:15]: {"Phone": "", "Title": title}, pair[1]: {}}) == {}
    assert org.updates == [(pair[0], {"Phone": "", "Title": title})]
    (request,) = org.sent(UPDATE)
    assert request.json["records"][0]["Phone"] is None and request.json["allOrNone"] is False
    assert request.headers["Sforce-Auto-Assign"] == "FALSE"
    assert request.headers["Sforce-Duplicate-Rule-Header"] == "allowSave=true"


@pytest.mark.parametrize(
    ("values", "why"),
    [
        ({"LastName": ""}, "Salesforce needs a value in Last Name."),
        ({"FirstName": "x" * 41}, "The value is too long for First Name in Salesforce."),
        ({"Email": "none"}, "Salesforce does not take that as an email address."),
        ({"Birthdate": "31/12/1990"}, "Birthdate in Salesforce takes only a date, as in 1990-12-31."),
        ({"Gifts__c": "NaN"}, "Gifts in Salesforce takes only a number."),
        ({"Gifts__c": "lots"}, "Gifts in Salesforce takes only a number."),
        ({"Name": "A"}, "You may not change Name in Salesforce."),
        ({"attributes": "A"}, "Salesforce does not show you a field called attributes on Contacts."),
    ],
)
def test_one_row_fails_in_plain_words_and_the_rest_are_written(org, client, pair, values, why):
    org.add_field("Contact", "Gifts__c", "currency")
    assert client.update("Contact", {pair[0]: values, pair[1]: {"Title": "Chair"}}) == {pair[0]: Refusal(why)}
    assert org.updates == [(pair[1], {"Title": "Chair"})]


@pytest.mark.parametrize(
    ("code", "message", "words", "may_pass"),
    [
        ("UNABLE_TO_LOCK_ROW", "", "Someone else was changing", True),
        ("CANNOT_INSERT_UPDATE_ACTIVATE_ENTITY", "Trigger: UNABLE_TO_LOCK_ROW", "An automation", True),
        ("DUPLICATES_DETECTED", "Use one of these records?", "A duplicate rule", False),
        ("FIELD_CUSTOM_VALIDATION_EXCEPTION", "Give a {region} & <b>", "“Give a {region} & <b>”", False),
        ("SOMETHING_NEW", "Not on Sundays", "Salesforce refused: “Not on Sundays”", False),
    ],
)
def test_the_organisations_own_refusals(org, client, pair, code, message, words, may_pass):
    org.refuse(pair[0], code, message)
    for refusal in (client.update("Contact", {pair[0]: {"Title": "A"}})[pair[0]], client.merge("Contact", *pair)):
        assert words in refusal.why and refusal.may_pass == may_pass
    assert len(org.sent(UPDATE)) == len(org.sent(MERGE)) == 1 and not org.merges


@pytest.mark.parametrize("value", ["false", "", "true"])
@pytest.mark.parametrize(
    "name",
    ["HasOptedOutOfEmail", "hasoptedoutofemail", "DoNotCall", "EmailBouncedDate", "News__c", "EmailOptIn__c", "F7__c"],
)
def test_an_update_never_touches_consent(org, client, pair, name, value):
    org.add_field("Contact", "News__c", "boolean")
    org.add_field("Contact", "EmailOptIn__c", "picklist", label="Mailing")
    org.add_field("Contact", "F7__c", "picklist", label="Marketing consent")
    assert list(client.update("Contact", {pair[1]: {name: value, "Title": "Chair"}})) == [pair[1]]
    assert not org.sent(UPDATE)


def test_an_opt_out_outlasts_a_lock(org, client, pair):
    org.refuse(pair[0], "UNABLE_TO_LOCK_ROW", times=2)
    assert client.opt_out("Contact", pair[0], "do_not_call", []) is None
    records = client.read("Contact", pair, ["HasOptedOutOfEmail", "DoNotCall"]).values()
    assert [client.opt_outs_of("Contact", each) for each in records] == [{"do_not_call"}, {"opted_out"}]
    org.refuse(pair[0], "UNABLE_TO_LOCK_ROW")
    assert client.opt_out("Contact", pair[0], "opted_out", []).may_pass


def test_opt_outs_that_have_no_place(org, client):
    lead = org.add("Lead")
    org.convert(lead)
    assert "converted" in client.opt_out("Lead", lead, "opted_out", []).why
    assert "no place" in client.opt_out("Account", org.add("Account"), "opted_out", []).why
    assert "not the id" in client.opt_out("Contact", lead, "opted_out", []).why


def test_links(org, client, pair):
    parent, child, lead = org.add("Account"), org.add("Account"), org.add("Lead")
    assert list(client.link("Contact", {pair[0]: child[:15], pair[1]: lead})) == [pair[1]]
    assert client.links_of("Contact", pair) == {pair[0]: child, pair[1]: ""}
    assert client.link("Account", {child: parent}) == {}
    assert "its own parent" in client.link("Account", {parent: child})[parent].why
    assert client.link("Account", {child: ""}) == {} and client.links_of("Account", [child]) == {child: ""}
    assert "A lead has no account" in client.link("Lead", {lead: parent})[lead].why
    assert client.links_of("Lead", [lead]) == {lead: ""}


def test_a_merge_carries_the_opt_outs_and_is_not_made_twice(org, client, pair):
    org.edit(pair[0], DoNotCall=True)
    org.edit(pair[1], HasOptedOutOfFax=True)
    assert [client.merge("Contact", pair[0][:15], pair[1]) for _ in range(2)] == [pair[0]] * 2
    assert org.merges == [pair] and len(org.sent(MERGE)) == 1
    assert {org.records[pair[0]][name] for name in ("HasOptedOutOfEmail", "DoNotCall", "HasOptedOutOfFax")} == {"true"}


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda org, a, b: (a, org.add("Lead")), "only records of one type"),
        (lambda org, a, b: (a, f"{b}</recordToMergeIds>"), "only records of one type"),
        (lambda org, a, b: (a, a[:15]), "into itself"),
        (lambda org, a, b: org.delete(a), "record to keep has been deleted"),
        (lambda org, a, b: org.merge(org.add("Contact"), b), "duplicate has been merged"),
        (lambda org, a, b: org.hide("Contact", "DoNotCall"), "cannot tell who has opted out"),
        (lambda org, a, b: org.fields["Contact"]["HasOptedOutOfEmail"].update(updateable=False), "would lose"),
        (lambda org, a, b: org.edit(b, IsPersonAccount=True), "person account"),
    ],
)
def test_an_unsafe_merge_is_not_sent(org, client, pair, spoil, words):
    org.add_field("Contact", "IsPersonAccount", "boolean")
    assert words in client.merge("Contact", *(spoil(org, *pair) or pair)).why
    assert not org.sent(MERGE)


@pytest.mark.parametrize("applied", [True, False])
@pytest.mark.parametrize(
    "reply", [None, (500, fault("UNKNOWN_EXCEPTION")), (503, "Down"), (200, "<html/>"), (200, "[]"), (200, "")]
)
def test_a_write_with_no_clear_answer_is_not_repeated_and_reading_tells(org, client, pair, reply, applied):
    writes = {
        UPDATE: lambda: client.update("Contact", {pair[0]: {"Title": "Chair"}}),
        MERGE: lambda: client.merge("Contact", *pair),
    }
    for on, write in writes.items():
        org.fail(on, *reply, applied=applied) if reply else org.drop(on, applied=applied)
        with pytest.raises(LostAnswerError):
            write()
        assert len(org.sent(on)) == 1
    kept, lost = client.read("Contact", pair, ["Title"]).values()
    assert (kept.values["Title"] == "Chair", lost.state == RecordState.MERGED) == (applied, applied)


@pytest.mark.parametrize(("code", "error"), [("REQUEST_LIMIT_EXCEEDED", QuotaError), ("INVALID_TYPE", CrmError)])
def test_a_fault_before_any_work_is_a_plain_failure(org, client, pair, code, error):
    org.fail(MERGE, 500, fault(code))
    with pytest.raises(error):
        client.merge("Contact", *pair)
