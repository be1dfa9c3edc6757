"""What a push wrote does not change what Steward makes of where someone works."""

import pytest

from tests.crm_push.test_one_round import ADA, added_in_turn, on_salesforce, push_and_pull


@pytest.mark.parametrize("newer_survives", [True, False])
def test_a_push_does_not_answer_where_someone_works(steward, crm, newer_survives):
    site = "website" if crm.title == "Salesforce" else "domain"
    ids = []
    for name in ("Tarn", "Larkmoor"):
        crm.add(crm.companies, name=name, **{site: f"{name}.example".lower()})
        ids.append(crm.add(**ADA, email=f"ada@{name}.example".lower()))
        crm.at.wait(minutes=1)
    steward.connect(crm.people, crm.companies)
    steward.merge(*reversed(ids) if newer_survives else ids)
    assert len(asked := steward.ws.entities.links.question_ids()) == 1
    assert push_and_pull(steward) == [] and len(crm.at.merges) == 1
    assert steward.ws.entities.links.question_ids() == asked and steward.ws.entities.check() == []
    crm.at.wait(days=2)
    crm.edit(ids[0], email="ada.quill@tarn.example")
    steward.pull()
    assert not steward.ws.entities.links.question_ids()


def test_the_links_that_a_push_made_do_not_bear_out_a_domain(steward, crm):
    account = crm.add(crm.companies, name="Tarn Labs")
    ids = [
        crm.add(first=first, last=last, email=f"{first}@tl-group.example".lower(), account=account * (first == "Ada"))
        for first, last in (("Ada", "Quill"), ("Bram", "Rowan"), ("Cleo", "Sable"))
    ]
    steward.connect(crm.people, crm.companies)
    steward.ws.review.links.link(steward.ref(ids[1]), steward.ref(account, crm.companies))
    assert push_and_pull(steward) == [] and [crm.value(each, "account") for each in ids] == [account, account, ""]


@on_salesforce
def test_an_address_at_todays_employer_does_not_give_way_to_one_in_between(steward, crm):
    addresses = "ada@tarn.example", "ada@larkmoor.example", "a.quill@tarn.example"
    ids = added_in_turn(crm, *((None, {"email": each}) for each in addresses))
    steward.connect()
    steward.merge(*ids)
    assert push_and_pull(steward) == [] and crm.value(ids[0], "email") == "ada@tarn.example"
