from urllib.parse import unquote

import pytest

from steward.model.crm import Refusal
from steward.remote.crm.client import CrmError, LostAnswerError
from tests.crm_stand_ins.hubspot import is_write

ADA = "ada@example.org"
DECISION_MAKER = ("USER_DEFINED", 36)


def opt_outs(client, contact):
    required = [each.name for each in client.describe("contacts") if each.is_required]
    return client.opt_outs_of("contacts", client.read("contacts", [contact], required)[contact])


def test_a_batch_is_one_write_and_an_empty_value_clears(hubspot, client):
    hubspot.owners = {"7": {"firstName": "Ines", "lastName": "Varga"}}
    a, b = hubspot.add("contacts", phone="555 0100", city="Ghent"), hubspot.add("contacts")
    changes = {a: {"phone": ""}, b: {"lifecyclestage": "Sales Qualified Lead", "hubspot_owner_id": "Ines Varga"}}
    assert client.update("contacts", changes) == {}
    assert [hubspot.records[a][name] for name in ("phone", "city")] == ["", "Ghent"]
    assert [hubspot.records[b][name] for name in changes[b]] == ["salesqualifiedlead", "7"]
    assert len(hubspot.sent(is_write)) == 1


def test_several_choices_go_back_as_they_came(hubspot, client):
    options = {"r": "Red", "g": "Green", "Red": "Crimson"}
    hubspot.add_property("contacts", "colours", "Colours", "enumeration", options=options, fieldType="checkbox")
    a, b = hubspot.add("contacts", colours="r;g;Red"), hubspot.add("contacts")
    shown = client.read("contacts", [a], ["colours"])[a].values
    assert shown == {"colours": "r;Green;Crimson"}
    client.update("contacts", {b: shown})
    assert hubspot.records[b]["colours"] == "r;g;Red"


def test_a_refused_batch_is_narrowed_to_its_bad_rows(hubspot, client):
    holder = hubspot.add("contacts", email=ADA)
    ids = [hubspot.add("contacts") for _ in range(100)]
    bad = {ids[3]: {"email": ADA.upper()}, ids[40]: {"email": "nobody"}, ids[99]: {"lifecyclestage": "Friend"}}
    refusals = client.update("contacts", {each: {"city": "Ghent"} | bad.get(each, {}) for each in ids})
    assert refusals == {
        ids[3]: Refusal(f"Record {holder} in HubSpot already has this “Email”, and no two may share one."),
        ids[40]: Refusal("HubSpot does not take the value of “Email” as an email address."),
        ids[99]: Refusal("The value is not one of HubSpot's choices for “Lifecycle Stage”."),
    }
    assert [each for each in ids if hubspot.records[each]["city"] != "Ghent"] == list(bad)
    assert len(hubspot.sent(is_write)) < 45


def test_of_two_that_want_one_address_the_first_gets_it(hubspot, client):
    a, b = hubspot.add("contacts"), hubspot.add("contacts")
    assert list(client.update("contacts", {a: {"email": ADA}, b: {"email": ADA}})) == [b]


def test_a_partial_answer_is_matched_by_id(hubspot, client):
    a, b, c = (hubspot.add("contacts") for _ in range(3))
    hubspot.before("batch/update", lambda: hubspot.delete(a))
    refusals = client.update("contacts", {each: {"city": "Ghent"} for each in (a, b, c)})
    assert refusals == {a: Refusal("HubSpot no longer has this record.")}
    assert len(hubspot.sent(is_write)) == 1


def test_an_old_id_does_not_overwrite_its_survivor(hubspot, client):
    a, b = hubspot.add("contacts", city="Ghent"), hubspot.add("contacts")
    survivor = hubspot.merge(a, b)
    assert f"into {survivor}" in client.update("contacts", {b: {"city": "Leeds"}})[b].why
    assert hubspot.records[survivor]["city"] == "Ghent"


def test_a_row_that_the_answer_leaves_out_is_not_taken_for_done(hubspot, client):
    contact = hubspot.add("contacts")
    hubspot.fail("batch/update", 200, {"status": "PENDING", "results": []})
    with pytest.raises(LostAnswerError):
        client.update("contacts", {contact: {"city": "Ghent"}})


def test_a_failure_after_part_of_a_batch_was_written_is_told_by_row(hubspot, client):
    good, bad = hubspot.add("contacts"), hubspot.add("contacts")
    hubspot.fail("batch/update", 429, {"policyName": "DAILY"}, nth=3)
    refusals = client.update("contacts", {good: {"city": "Ghent"}, bad: {"email": "nobody"}})
    assert list(refusals) == [bad] and refusals[bad].may_pass and hubspot.records[good]["city"] == "Ghent"


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("hs_email_optout", "Unsubscribed from all email"),
        ("hs_email_optout_12", "Abgemeldet: Neuigkeiten"),
        ("hs_marketable_status", "Marketing contact status"),
        ("hs_legal_basis", "Rechtsgrundlage"),
        ("donotcall", "Nicht anrufen"),
        ("custom_1", "Newsletter opt-in"),
        ("custom_2", "Do not email"),
    ],
)
def test_no_update_touches_consent(hubspot, client, name, label):
    hubspot.add_property("contacts", name, label, "enumeration")
    contact = hubspot.add("contacts")
    assert "consent" in client.update("contacts", {contact: {"city": "Ghent", name: "false"}})[contact].why
    assert not hubspot.sent(is_write)


def test_a_new_address_does_not_subscribe_someone_again(hubspot, client):
    contact = hubspot.add("contacts", email=ADA, hs_email_optout="true")
    hubspot.add("contacts", email="other@example.org")
    assert client.update("contacts", {contact: {"email": "other@example.org"}}).keys() == {contact}
    assert client.update("contacts", {contact: {"email": ""}}).keys() == {contact}
    assert hubspot.unsubscribed == {ADA}
    assert client.update("contacts", {contact: {"email": "new@example.org"}}) == {}
    assert [hubspot.records[contact][name] for name in ("email", "hs_email_optout")] == ["new@example.org", "true"]


def test_an_opt_out_reaches_every_address_as_text(hubspot, client):
    odd = ["a/b?c#d%2f+e@example.org", "o'neil&co=1@example.org", "zoë@exämple.org"]
    contact = hubspot.add("contacts", email=ADA, hs_additional_emails="ada@work.example")
    assert opt_outs(client, contact) == set()
    for _ in range(2):
        assert client.opt_out("contacts", contact, "opted_out", [ADA.upper(), *odd, "n/a", "no@domain"]) is None
    assert hubspot.unsubscribed == {ADA, "ada@work.example", *odd}
    assert opt_outs(client, contact) == {"opted_out"}
    assert all(each.path.endswith("/unsubscribe-all") for each in hubspot.sent(is_write))
    assert unquote(hubspot.sent(is_write)[0].path.split("/")[4]) == odd[0]


@pytest.mark.parametrize("status", [502, 400])
def test_an_opt_out_that_stopped_partway_does_not_look_done(hubspot, client, status):
    contact = hubspot.add("contacts", email=ADA, hs_additional_emails="b@example.org;c@example.org")
    hubspot.fail(is_write, status, nth=2)
    if status == 502:
        with pytest.raises(LostAnswerError):
            client.opt_out("contacts", contact, "opted_out", [ADA])
        assert opt_outs(client, contact) == set()
    else:
        assert "did not unsubscribe" in client.opt_out("contacts", contact, "opted_out", [ADA]).why
        assert ADA in hubspot.unsubscribed


def test_an_opt_out_is_seen_before_the_contact_shows_it(hubspot, client):
    contact = hubspot.add("contacts", email=ADA)
    hubspot.unsubscribed.add(ADA)
    assert opt_outs(client, contact) == {"opted_out"}


def test_an_opt_out_from_one_extra_brand_is_not_one_from_all(hubspot, client):
    status = {"status": "UNSUBSCRIBED", "wideStatusType": "BUSINESS_UNIT_WIDE", "businessUnitId": 41}
    hubspot.fail("unsubscribe-all", 200, {"results": [status]})
    assert opt_outs(client, hubspot.add("contacts", email=ADA)) == set()


def test_being_told_that_it_was_already_unsubscribed_is_success(hubspot, client):
    contact = hubspot.add("contacts", email=ADA, hs_email_optout="true")
    hubspot.fail(is_write, 400, {"message": "Already unsubscribed"})
    assert client.opt_out("contacts", contact, "opted_out", [ADA]) is None


def test_an_opt_out_outlives_its_contact_but_needs_an_address(hubspot, client):
    contact = hubspot.add("contacts")
    assert "has none" in client.opt_out("contacts", contact, "opted_out", []).why
    hubspot.delete(contact)
    assert client.opt_out("contacts", contact, "opted_out", [ADA]) is None
    assert hubspot.unsubscribed == {ADA}


def test_do_not_call_needs_a_box_in_the_portal(hubspot, client):
    contact = hubspot.add("contacts", email=ADA)
    assert "nowhere to keep" in client.opt_out("contacts", contact, "do_not_call", [ADA]).why
    hubspot.add_property("contacts", "custom_3", "Do not call", "enumeration", fieldType="booleancheckbox")
    assert opt_outs(client, contact) == set()
    assert client.opt_out("contacts", contact, "do_not_call", [ADA]) is None
    assert opt_outs(client, contact) == {"do_not_call"} and not hubspot.unsubscribed


@pytest.mark.parametrize(
    ("kind", "column"), [("contacts", "associatedcompanyid"), ("companies", "hs_parent_company_id")]
)
def test_a_link_is_made_moved_and_removed(hubspot, client, kind, column):
    record, first, second = hubspot.add(kind), hubspot.add("companies"), hubspot.add("companies")
    for target in (first, first, second, "", ""):
        assert client.link(kind, {record: target}) == {}
        assert client.links_of(kind, [record]) == {record: target}
        assert client.read(kind, [record], [column])[record].values == {column: target}
    assert second not in hubspot.records[record].companies


def test_linking_keeps_other_companies_and_labels(hubspot, client):
    hubspot.links_in_a_page = 1
    contact, other, target = hubspot.add("contacts"), hubspot.add("companies"), hubspot.add("companies")
    labels = {("HUBSPOT_DEFINED", 279), DECISION_MAKER}
    hubspot.records[contact].companies = {other: set(labels), target: set(labels)}
    assert client.links_of("contacts", [contact]) == {contact: ""}
    client.link("contacts", {contact: target})
    assert client.links_of("contacts", [contact]) == {contact: target}
    client.link("contacts", {contact: ""})
    assert hubspot.records[contact].companies == {other: labels, target: labels}


def test_a_refused_parent_leaves_the_old_one(hubspot, client):
    top, gone = hubspot.add("companies"), hubspot.add("companies")
    middle, fine, orphan = (hubspot.add("companies", hs_parent_company_id=top) for _ in range(3))
    bottom = hubspot.add("companies", hs_parent_company_id=middle)
    hubspot.delete(gone)
    refusals = client.link("companies", {middle: bottom, fine: bottom, orphan: gone})
    assert refusals.keys() == {middle, orphan} and "cycle" in refusals[middle].why
    assert client.links_of("companies", [middle, fine, orphan]) == {middle: top, fine: bottom, orphan: top}


def test_a_failure_between_two_parents_does_not_claim_that_nothing_changed(hubspot, client):
    old, new = hubspot.add("companies"), hubspot.add("companies")
    child = hubspot.add("companies", hs_parent_company_id=old)
    hubspot.fail("batch/create", 429, {"policyName": "DAILY"})
    with pytest.raises(LostAnswerError):
        client.link("companies", {child: new})


@pytest.mark.parametrize("keeps_id", [False, True])
def test_a_merge_gives_the_survivors_id(hubspot, client, keeps_id):
    hubspot.keeps_the_survivors_id = keeps_id
    a, b = hubspot.add("contacts", city="Ghent"), hubspot.add("contacts", city="Leeds")
    survivor = client.merge("contacts", a, b)
    assert (survivor == a) is keeps_id and hubspot.records[survivor]["city"] == "Ghent"
    assert client.merge("contacts", a, b) == survivor
    assert "has merged" in client.merge("contacts", hubspot.add("contacts"), b).why
    assert len(hubspot.sent("merge")) == 1


def test_a_record_that_goes_just_before_its_merge(hubspot, client):
    a, b, c, d = (hubspot.add("contacts") for _ in range(4))
    hubspot.before("merge", lambda: hubspot.merge(c, b))
    assert "just been merged" in client.merge("contacts", a, b).why
    hubspot.before("merge", lambda: hubspot.delete(d))
    assert "no longer has" in client.merge("contacts", a, d).why


@pytest.mark.parametrize("address", ["kept@example.org", ""])
def test_a_merge_keeps_the_duplicates_opt_outs(hubspot, client, address):
    hubspot.add_property("contacts", "do_not_call", "Do not call", "bool")
    survivor = hubspot.add("contacts", email=address, do_not_call="false")
    duplicate = hubspot.add("contacts", email=ADA, do_not_call="true")
    hubspot.unsubscribed.add(ADA)
    assert opt_outs(client, client.merge("contacts", survivor, duplicate)) == {"opted_out", "do_not_call"}
    assert hubspot.sent(is_write)[-1].path.endswith("/merge")


def test_no_merge_is_made_if_the_opt_out_is_refused(hubspot, client):
    survivor = hubspot.add("contacts", email="kept@example.org")
    duplicate = hubspot.add("contacts", email=ADA, hs_email_optout="true")
    hubspot.fail(lambda request: is_write(request) and "kept" in request.path, 400)
    assert "would lose" in client.merge("contacts", survivor, duplicate).why
    assert not hubspot.merges


def test_an_opt_out_from_one_type_of_email_is_neither_lost_nor_widened(hubspot, client):
    hubspot.add_property("contacts", "hs_email_optout_5", "Opted out of email: Offers", "enumeration")
    plain = hubspot.add("contacts", email="kept@example.org")
    choosy = hubspot.add("contacts", email=ADA, hs_email_optout_5="true")
    assert "Offers" in client.merge("contacts", plain, choosy).why
    assert "Offers" in client.update("contacts", {choosy: {"email": "new@example.org"}})[choosy].why
    assert not hubspot.sent(is_write)
    assert hubspot.records[client.merge("contacts", choosy, plain)]["email"] == ADA


def test_refused_merges_say_why(hubspot, client):
    a, b = hubspot.add("companies"), hubspot.add("companies")
    assert "itself" in client.merge("companies", a, a).why
    assert "no longer has" in client.merge("companies", a, hubspot.add("contacts")).why
    hubspot.edit(a, hs_merged_object_ids=";".join(map(str, range(250))))
    assert "250 merges" in client.merge("companies", a, b).why
    assert not hubspot.merges


@pytest.mark.parametrize("applied", [False, True])
@pytest.mark.parametrize("status", [None, 200, 500, 502, 503, 504])
def test_a_merge_whose_answer_was_lost_is_not_sent_again(hubspot, client, status, applied):
    a, b = hubspot.add("contacts"), hubspot.add("contacts")
    hubspot.fail("merge", status, {"id": None}, applied=applied) if status else hubspot.drop("merge", applied=applied)
    with pytest.raises(LostAnswerError):
        client.merge("contacts", a, b)
    assert len(hubspot.sent("merge")) == 1
    assert bool(client.read("contacts", [b], [])[b].successor) is applied


def test_an_unknown_type_is_refused(client):
    with pytest.raises(CrmError, match="contacts or companies"):
        client.merge("deals", "1", "2")
