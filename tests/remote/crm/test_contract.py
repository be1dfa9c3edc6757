"""The same script through every adapter, against its stand-in, so that `CrmClient` means one thing."""

from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import pytest

from steward.model.crm import RecordState, Refusal
from steward.remote.crm.catalogue import CRMS, open_client
from steward.remote.crm.client import CrmError, LostAnswerError, QuotaError, SignInError
from steward.remote.crm.tokens import Credential
from steward.support.errors import CancelledError
from steward.support.progress import silent
from tests.crm_stand_ins import hubspot, salesforce

LIVE, MERGED, DELETED = RecordState.LIVE, RecordState.MERGED, RecordState.DELETED
AWKWARD = 'O\'Neil & <Søn> \\ "100%"; =1+1'


@dataclass(frozen=True)
class Words:
    """What one CRM calls the things in the script."""

    stand_in: type
    people: str
    companies: str
    surname: str
    email: str
    title: str
    opted_out: str
    company_name: str
    account: str
    calls_used: str
    an_update: object
    a_merge: object


WORDS = {
    "salesforce": Words(
        *(salesforce.Salesforce, "Contact", "Account", "LastName", "Email", "Title", "HasOptedOutOfEmail", "Name"),
        *("AccountId", "calls_used", salesforce.UPDATE, salesforce.MERGE),
    ),
    "hubspot": Words(
        *(hubspot.HubSpot, "contacts", "companies", "lastname", "email", "jobtitle", "hs_email_optout", "name"),
        *("associatedcompanyid", "used_today", "/batch/update", "/merge"),
    ),
}


class Crm:
    """A stand-in, a client for it, and the steps of the script."""

    def __init__(self, words, server, client):
        self.words, self.server, self.client = words, server, client
        self.fields = [each.name for each in client.describe(words.people) if each.is_usual]
        self._cursor = ""

    def person(self, **values):
        named = {"surname": "Renwick", "email": f"p{len(self.server.records)}@example.org", "title": "Buyer"} | values
        return self.server.add(self.words.people, **{getattr(self.words, key): named[key] for key in named})

    def company(self):
        return self.server.add(self.words.companies, **{self.words.company_name: "Larkfield Mills"})

    def pull(self):
        self.server.wait(hours=2)
        pulled = self.client.pull(self.words.people, self.fields, self._cursor, silent)
        self._cursor = pulled.cursor
        return pulled.is_whole, {each.id: each for each in pulled.records}

    def read(self, record_id):
        return self.client.read(self.words.people, [record_id], self.fields)[record_id]

    def update(self, changes):
        return self.client.update(self.words.people, changes)

    def opt_out(self, record_id, consent="opted_out"):
        return self.client.opt_out(self.words.people, record_id, consent, [])

    def opt_outs(self, record_id):
        return self.client.opt_outs_of(self.words.people, self.read(record_id))

    def merge(self, survivor, duplicate):
        return self.client.merge(self.words.people, survivor, duplicate)


@pytest.fixture(params=list(CRMS))
def crm(request, pauses):
    words = WORDS[request.param]
    with words.stand_in() as server:
        if request.param == "hubspot":
            server.add_property("contacts", "do_not_call", "Do not call", "bool")
        with closing(open_client(server.address(), given=Credential(server.token))) as client:
            yield Crm(words, server, client)


def test_the_fields_that_keep_people_safe_are_required_and_not_writable(crm):
    fields = {each.name: each for each in crm.client.describe(crm.words.people)}
    assert all(each.is_usual for each in fields.values() if each.is_required)
    assert fields[crm.words.opted_out].is_required and not fields[crm.words.opted_out].is_writable
    assert fields[crm.words.account].is_required
    assert fields[crm.words.title].is_writable and not fields[crm.words.title].is_required


def test_a_pull_and_a_read_give_the_same_text(crm):
    person = crm.person(surname=AWKWARD, title="")
    is_whole, records = crm.pull()
    record = records[person]
    assert is_whole and record == crm.read(person)
    assert list(record.values) == crm.fields and all(isinstance(each, str) for each in record.values.values())
    assert (record.values[crm.words.surname], record.values[crm.words.title]) == (AWKWARD, "")
    assert datetime.fromisoformat(record.changed_at).utcoffset() == timedelta()


def test_later_pulls_take_changes_deletions_and_merges_and_then_nothing(crm):
    untouched, edited, deleted, survivor, duplicate = (crm.person() for _ in range(5))
    before = crm.pull()[1]
    crm.server.edit(edited, **{crm.words.title: "Chair"})
    crm.server.edit(deleted, **{crm.words.opted_out: "true"})
    crm.server.delete(deleted)
    survivor = crm.merge(survivor, duplicate)
    is_whole, records = crm.pull()
    assert not is_whole and untouched not in records
    assert records[edited].values[crm.words.title] == "Chair" and records[edited].changed_at > before[edited].changed_at
    assert (records[deleted].state, records[deleted].values[crm.words.opted_out]) == (DELETED, "true")
    assert (records[duplicate].state, records[duplicate].successor, records[survivor].state) == (MERGED, survivor, LIVE)
    assert crm.pull() == (False, {})


def test_a_pull_is_whole_again_for_other_fields_or_after_a_long_time(crm):
    crm.pull()
    crm.fields.remove(crm.words.title)
    assert [crm.pull()[0], crm.pull()[0]] == [True, False]
    crm.server.wait(days=100)
    assert crm.pull()[0]


def test_a_pull_can_be_cancelled(crm):
    def cancel(step, done):
        raise CancelledError

    with pytest.raises(CancelledError):
        crm.client.pull(crm.words.people, crm.fields, "", cancel)


def test_a_field_that_has_gone_stops_a_pull_and_is_left_out_of_a_read(crm):
    crm.fields.append("Gone")
    assert "Gone" not in crm.read(crm.person()).values
    with pytest.raises(CrmError, match="Gone"):
        crm.pull()


def test_a_read_answers_for_every_id_and_follows_a_chain(crm):
    a, b, c, deleted = (crm.person() for _ in range(4))
    last = crm.merge(c, crm.merge(b, a))
    crm.server.delete(deleted)
    found = crm.client.read(crm.words.people, [a, b, last, deleted, "no' id"], crm.fields)
    assert {key: (each.state, each.successor) for key, each in found.items()} == {
        a: (MERGED, last),
        b: (MERGED, last),
        last: (LIVE, ""),
        deleted: (DELETED, ""),
        "no' id": (DELETED, ""),
    }


def test_each_row_of_an_update_has_its_own_outcome(crm):
    good, emptied, bad, deleted, duplicate = (crm.person() for _ in range(5))
    survivor = crm.merge(crm.person(), duplicate)
    crm.server.delete(deleted)
    title = {crm.words.title: AWKWARD}
    changes = dict.fromkeys((good, deleted, duplicate), title)
    refusals = crm.update(changes | {emptied: {crm.words.title: ""}, bad: title | {crm.words.email: "nobody"}})
    assert refusals.keys() == {bad, deleted, duplicate}
    assert all(each.why and not each.may_pass for each in refusals.values())
    titles = [crm.read(each).values[crm.words.title] for each in (good, emptied, bad, survivor)]
    assert titles == [AWKWARD, "", "Buyer", "Buyer"]


def test_a_full_batch_is_one_request(crm):
    changes = {crm.person(): {crm.words.title: "Chair"} for _ in range(crm.client.batch_size)}
    assert crm.update(changes) == crm.update({}) == {}
    assert len(crm.server.sent(crm.words.an_update)) == 1
    with pytest.raises(ValueError, match="at most"):
        crm.update(changes | {crm.person(): {crm.words.title: "Chair"}})


@pytest.mark.parametrize("consent", ["opted_out", "do_not_call"])
def test_an_opt_out_can_be_repeated_and_survives_updates_and_merges(crm, consent):
    person, other = crm.person(), crm.person()
    assert crm.opt_outs(person) == set()
    assert crm.opt_out(person, consent) is crm.opt_out(person, consent) is None
    for value in ("false", ""):
        assert person in crm.update({person: {crm.words.opted_out: value}})
    assert crm.update({person: {crm.words.email: "new@example.org"}}) == {}
    assert (crm.opt_outs(person), crm.opt_outs(other)) == ({consent}, set())
    assert crm.opt_outs(crm.merge(other, person)) == {consent}


def test_an_opt_out_that_was_sent_comes_back_in_the_next_pull(crm):
    person = crm.person()
    crm.pull()
    crm.opt_out(person)
    assert crm.pull()[1][person].values[crm.words.opted_out] == "true"


def test_an_opt_out_with_no_place_is_refused(crm):
    assert isinstance(crm.client.opt_out(crm.words.companies, crm.company(), "opted_out", []), Refusal)
    assert isinstance(crm.opt_out(crm.person(), "opted_in"), Refusal)


@pytest.mark.parametrize("of_people", [True, False])
def test_links_are_made_moved_refused_and_removed(crm, of_people):
    kind, record = (crm.words.people, crm.person()) if of_people else (crm.words.companies, crm.company())
    first, second, gone = crm.company(), crm.company(), crm.company()
    crm.server.delete(gone)
    for target, then in ((first, first), (second, second), (gone, second), ("", "")):
        assert (record in crm.client.link(kind, {record: target})) is (target == gone)
        assert crm.client.links_of(kind, [record]) == {record: then}


def test_a_persons_link_follows_a_merge_of_companies(crm):
    survivor, duplicate = crm.company(), crm.company()
    person = crm.person(account=duplicate)
    crm.pull()
    survivor = crm.client.merge(crm.words.companies, survivor, duplicate)
    assert crm.client.links_of(crm.words.people, [person]) == {person: survivor}
    assert crm.pull()[1][person].values[crm.words.account] == survivor


def test_merges_that_cannot_be_made_are_not_sent(crm):
    person, deleted, merged = crm.person(), crm.person(), crm.person()
    crm.server.delete(deleted)
    crm.server.merge(crm.person(), merged)
    for other in (person, deleted, merged, crm.company()):
        assert isinstance(crm.merge(person, other), Refusal) and isinstance(crm.merge(other, person), Refusal)
    assert not crm.server.sent(crm.words.a_merge)


@pytest.mark.parametrize("applied", [True, False])
def test_a_lost_answer_is_settled_by_reading_and_no_merge_is_made_twice(crm, applied):
    survivor, duplicate = crm.person(), crm.person()
    crm.server.drop(crm.words.a_merge, applied=applied)
    with pytest.raises(LostAnswerError):
        crm.merge(survivor, duplicate)
    assert crm.read(duplicate).state == (MERGED if applied else LIVE)
    assert crm.merge(survivor, duplicate) == crm.read(duplicate).successor
    assert crm.server.merges == [(survivor, duplicate)]
    assert len(crm.server.sent(crm.words.a_merge)) == (1 if applied else 2)


def test_an_update_is_not_repeated_after_a_fault(crm):
    crm.server.fail(crm.words.an_update, 502, applied=True)
    with pytest.raises(LostAnswerError):
        crm.update({crm.person(): {crm.words.title: "Chair"}})
    assert len(crm.server.sent(crm.words.an_update)) == 1


def test_being_told_to_slow_down_is_waited_out(crm, pauses):
    crm.server.fail(crm.words.an_update, 429, times=2)
    person = crm.person()
    assert crm.update({person: {crm.words.title: "Chair"}}) == {}
    assert sum(pauses) >= 10 and crm.read(person).values[crm.words.title] == "Chair"


def test_the_last_of_the_days_calls_are_left_to_others(crm):
    setattr(crm.server, crm.words.calls_used, int(crm.server.daily_limit * 0.95))
    crm.client.organisation()
    with pytest.raises(QuotaError):
        crm.update({crm.person(): {crm.words.title: "Chair"}})
    assert not crm.server.sent(crm.words.an_update)


def test_a_wrong_token_and_another_organisations_are_refused(crm):
    address = crm.server.address()
    for where, token in ((address, "a-wrong-token"), (replace(address, organisation="1"), crm.server.token)):
        with pytest.raises(SignInError) as refused:
            open_client(where, given=Credential(token))
        assert token not in str(refused.value)
