"""A push sends what was previewed: the update file's changes, every opt-out, and the merges that a person approved."""

import pytest

from steward.support.errors import StewardError
from steward.workspace.connectors import Held
from tests.crm_push.crms import add_pair, outcomes

only_salesforce = pytest.mark.parametrize("crm", ["salesforce"], indirect=True)
only_hubspot = pytest.mark.parametrize("crm", ["hubspot"], indirect=True)


def test_the_loop_closes(crm, steward):
    keep, lose = add_pair(crm, 0, opted_out="true", source="Trade show")
    steward.connect()
    steward.merge(keep, lose)
    asked = len(crm.at.requests)

    preview = steward.preview()
    assert [line[:6:3] for line in preview.lines] == [
        ("Opt-out", "Opted out of email"),
        ("Update", "Title" if crm.title == "Salesforce" else "Job Title"),
        ("Merge", ""),
        ("Update", "Lead Source, after the merge"),
    ]
    is_lost = "Kept only in Steward: Email “ada.quill@home0.example”" in preview.lines[2].new
    assert is_lost == (crm.title == "Salesforce")
    assert len(crm.at.requests) == asked

    result = steward.service.send(preview)
    assert all(each.state.is_done for each in result.rows), result.lines
    assert crm.at.merges == [(keep, lose)]
    assert (crm.value(lose, "title"), crm.value(lose, "source")) == ("Curator", "Trade show")
    assert crm.value(lose, "email") == "ada@quill.example"
    assert crm.has_opted_out(keep)
    writes = crm.at.sent(crm.is_write)
    assert crm.is_opt_out(writes[0]) and any(map(crm.is_merge, writes[1:]))

    assert steward.preview().is_empty
    steward.pull()
    assert steward.preview().is_empty
    assert steward.ws.entities.check() == []
    with pytest.raises(StewardError, match="nothing to send"):
        steward.push()


def test_the_updates_are_those_of_the_file(crm, steward):
    pairs = [add_pair(crm, number, city="Tarn", street="4 Mill Lane") for number in range(3)]
    steward.connect()
    for pair in pairs:
        steward.merge(*pair)
    steward.lock(pairs[0][0], "phone", "")
    steward.lock(pairs[1][0], "first_name", "Abraham")

    in_file = steward.ws.exports.preview("crm-updates", source=steward.source).changes
    lines = steward.preview(merges="none").lines
    assert len(lines) == 11
    assert {(n.id, n.field, n.old, n.new) for n in lines} == {(n.record, n.column, n.old, n.new) for n in in_file}


@only_salesforce
def test_only_merges_that_a_person_approved_go_unasked(crm, steward):
    by_hand = add_pair(crm, 0)
    twin = {"first": "Bram", "last": "Rowan", "email": "bram@rowan.example", "phone": "+1 415 555 0177"}
    unseen = crm.add(**twin), crm.add(**twin)
    alike = {"first": "Cleo", "last": "Sable", "city": "Tarn", "title": "Potter"}
    in_bulk = crm.add(**alike, email="cleo@one.example"), crm.add(**alike, email="cleo@two.example")
    steward.connect()
    steward.merge(*by_hand)
    assert steward.preview().held == {Held.UNSEEN: 1}
    bulk = steward.ws.review.bulk
    bulk.decide(bulk.preview(steward.ws.review.queue.ids(), accept=True))

    def merged(**options):
        rows = steward.preview(**options).rows
        return [{each.crm_id, each.duplicate_id} for each in rows if each.change == "merge"]

    assert merged() == [set(by_hand)]
    assert steward.preview().remarks[0] == "Not sent: 1 merge that no person has approved and 1 merge answered in bulk."
    assert merged(merges="bulk") == [set(by_hand), set(in_bulk)]
    assert merged(merges="all") == [set(by_hand), set(unseen), set(in_bulk)]
    assert merged(merges="none") == []


@only_salesforce
def test_a_record_that_joined_after_the_approval_is_not_merged(crm, steward):
    keep, lose = add_pair(crm, 0)
    steward.connect()
    steward.merge(keep, lose)
    newcomer = crm.add(first="Ada", last="Quill", email="ada@quill.example", phone="+1 415 555 0100")
    steward.pull()
    assert len(steward.desk.entity(steward.ref(newcomer)).records) == 3

    steward.push()
    assert crm.at.merges == [(keep, lose)]


def test_a_group_of_four_follows_the_survivor(crm, steward):
    first, chosen = add_pair(crm, 0)
    others = [crm.add(first="Ada", last="Quill", email=f"a{n}@else.example", city="Tarn" * n) for n in range(2)]
    steward.connect()
    steward.merge(chosen, first, *others)

    result = steward.push()
    assert outcomes(result) == ["update: sent", "merge: sent", "merge: sent", "merge: sent"]
    assert len(crm.at.live(crm.people)) == 1
    assert crm.value(first, "email") == "ada.quill@home0.example"
    steward.pull()
    assert steward.preview().is_empty


@only_salesforce
def test_a_lead_is_never_merged_with_a_contact_or_once_converted(crm, steward):
    contact = crm.add(first="Ada", last="Quill", email="ada@quill.example")
    leads = [crm.add("Lead", first="Ada", last="Quill", Company="Tarn", email=f"ada{n}@tarn.example") for n in range(3)]
    steward.connect("Contact", "Lead")
    steward.ws.review.merge([steward.ref(contact), *(steward.ref(each, "Lead") for each in leads)])
    steward.ws.review.locks.choose_survivor(steward.ref(leads[0], "Lead"))
    steward.suppress(contact)
    became = crm.at.convert(leads[2])

    assert not steward.preview().merges
    result = steward.push(steward.sources["Lead"])
    assert crm.at.merges == [(leads[0], leads[1])]
    assert "lead that has been converted" in result.rows[-1].why
    assert crm.has_opted_out(became)


@only_hubspot
def test_a_duplicates_email_goes_to_the_survivor_after_the_merge(crm, steward):
    keep, lose = add_pair(crm, 0)
    steward.connect()
    steward.merge(keep, lose)
    steward.lock(keep, "email", "ada.quill@home0.example")

    assert "Email, after the merge" in [each.field for each in steward.preview().lines]
    assert outcomes(steward.push()) == ["update: sent", "merge: sent", "update: sent"]
    assert crm.value(keep, "email") == "ada.quill@home0.example"


@only_hubspot
def test_a_new_address_does_not_subscribe_anyone(crm, steward):
    without = crm.add(first="Ada", last="Quill", phone="+1 415 555 0100")
    leaves = crm.add(first="Bram", last="Rowan", email="bram@rowan.example")
    steward.connect()
    steward.lock(without, "email", "ada@new.example")
    steward.suppress(without)
    steward.lock(leaves, "email", "bram@new.example")
    crm.opt_out(leaves)

    assert outcomes(steward.push()) == ["update: sent", "update: sent"]
    assert {"ada@new.example", "bram@new.example"} <= crm.at.unsubscribed


def test_the_first_push_stops_after_five_merges_and_reads_them_back(crm, steward):
    pairs = [add_pair(crm, number) for number in range(14)]
    steward.connect()
    for pair in pairs[:7]:
        steward.merge(*pair)
    steward.suppress(pairs[0][0])
    steward.suppress(pairs[6][0])
    assert "it stops after 5" in " ".join(steward.preview().remarks)

    result = steward.push()
    assert result.is_first_stop and len(crm.at.merges) == 5
    read_back = [each.why for each in result.rows if each.why]
    assert read_back[0] == f"Read back: the two are now one, {crm.now(pairs[0][0])}. It has: Opted out of email."
    assert len(read_back) == 5
    assert crm.has_opted_out(pairs[6][0]) and not crm.value(pairs[6][0], "title")

    steward.pull()
    result = steward.service.retry(result.push.id)
    assert len(crm.at.merges) == 7 and not result.push.stopped
    for pair in pairs[7:]:
        steward.merge(*pair)
    assert not steward.push().push.unsent and len(crm.at.merges) == 14


@only_hubspot
def test_an_approval_and_a_choice_follow_the_survivor_to_its_new_id(crm, steward):
    ids = [crm.add(first="Ada", last="Quill", email=f"a{n}@else.example", title="Curator" * n) for n in range(7)]
    steward.connect()
    steward.merge(*ids)
    assert steward.push().is_first_stop
    steward.pull()

    (merge,) = (each for each in steward.preview().rows if each.change == "merge")
    assert merge.crm_id == crm.now(ids[0]) != ids[0]
    steward.push()
    assert [each["email"] for each in crm.at.live("contacts")] == ["a0@else.example"]


def test_people_get_the_account_that_survives(crm, steward):
    firms = [crm.add(crm.companies, name=name, website="tarn.example") for name in ("Tarn Mills", "Tarn Mills Ltd")]
    placed = crm.add(first="Bram", last="Rowan", email="bram@tarn.example", account=firms[1])
    person = crm.add(first="Ada", last="Quill", email="ada@tarn.example")
    steward.connect(crm.people, crm.companies)
    steward.merge(*firms, object_type=crm.companies)
    steward.lock(placed, "title", "Miller")
    people = steward.preview()

    assert outcomes(steward.push(steward.sources[crm.companies])) == ["merge: sent"]
    result = steward.service.send(people)
    assert outcomes(result) == ["update: sent", "link: sent"]
    assert crm.value(person, "account") == crm.now(firms[0]) == crm.value(placed, "account")
    assert outcomes(steward.revert(result)) == ["link: sent", "update: sent"]
    assert crm.value(person, "account") == ""


def test_what_a_merged_away_record_held_can_be_found(crm, steward):
    keep, lose = add_pair(crm, 0, remark="Met at the regatta")
    steward.connect()
    steward.merge(keep, lose)
    steward.push()

    (found,) = steward.service.merged_away("regatta")
    assert steward.service.merged_away(lose) == [found] and not steward.service.merged_away("yacht")
    assert (crm.names.get("remark", "remark"), "", "Met at the regatta") in steward.service.held_before(found)
    everything = steward.ws.exports.preview("everything", about=steward.ref(keep), rows=None)
    assert "Met at the regatta" in [row[4] for row in everything.rows]


def test_only_what_was_previewed_is_sent_and_only_once(crm, steward):
    pairs = [add_pair(crm, number) for number in range(2)]
    steward.connect()
    steward.merge(*pairs[0])
    preview = steward.preview()
    steward.merge(*pairs[1])

    steward.service.send(preview)
    assert crm.at.merges == [pairs[0]]
    with pytest.raises(StewardError, match="since this preview"):
        steward.service.send(preview)


def test_another_organisations_token_writes_nothing(crm, steward):
    pair = add_pair(crm, 0)
    steward.connect()
    steward.merge(*pair)
    crm.become_another()

    with pytest.raises(StewardError, match="another"):
        steward.push()
    assert not crm.at.sent(crm.is_write) and not steward.service.pushes()


@only_salesforce
def test_a_source_that_came_from_an_export_is_pushed_by_its_short_ids(crm, steward):
    keep, lose = add_pair(crm, 0, Birthdate="1980-03-24")
    crm.edit(keep, Birthdate="1980-03-24")
    export = f"""
        Contact ID,First Name,Last Name,Email,Title,Birthdate,Email Opt Out
        {keep[:15]},Ada,Quill,ada@quill.example,,3/24/1980,0
        {lose[:15]},Ada,Quill,ada.quill@home0.example,Curator,3/24/1980,0
        """
    steward.desk.load(export, "crm", id_column="Contact ID")
    steward.connect()
    assert steward.source == "crm"
    steward.merge(keep[:15], lose[:15])

    assert outcomes(steward.push()) == ["update: sent", "merge: sent"]
    assert crm.at.merges == [(keep, lose)] and steward.preview().is_empty
    steward.pull()
    assert steward.preview().is_empty
