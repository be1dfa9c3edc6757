"""What people do in the CRM, or in Steward, between a push and the next."""

import pytest

from steward.workspace.connectors import Held
from tests.crm_push.crms import add_pair

on_hubspot = pytest.mark.parametrize("crm", ["hubspot"], indirect=True)


@pytest.mark.parametrize("crm", ["salesforce"], indirect=True)
@pytest.mark.parametrize("is_pulled_between", [True, False])
def test_a_duplicate_from_the_recycle_bin_gets_its_opt_out_and_is_not_merged_again(steward, crm, is_pulled_between):
    keep, lose = add_pair(crm, 0)
    steward.connect()
    steward.merge(keep, lose)
    steward.push()
    if is_pulled_between:
        steward.pull()
    crm.at.edit(lose, IsDeleted=False, MasterRecordId="")
    steward.pull()
    steward.suppress(keep)
    preview = steward.preview(merges="all")
    assert preview.held == {Held.RESTORED: 1} and {line.change for line in preview.lines} == {"Opt-out"}
    steward.service.send(preview)
    assert crm.has_opted_out(lose) and len(crm.at.merges) == 1

    steward.ws.review.split([[steward.ref(keep)], [steward.ref(lose)]])
    steward.lock(lose, "title", "Chef")
    steward.push()
    assert crm.value(lose, "title") == "Chef" and not steward.preview().held


@on_hubspot
@pytest.mark.parametrize("merged_by", ["Steward", "someone else"])
def test_an_erased_contact_does_not_come_back_under_a_new_id(steward, crm, merged_by):
    pair = [crm.add(first="Ada", last="Quill", city=city) for city in ("", "Lille")]
    crm.add(first="Bram", last="Rowan")
    steward.connect()
    steward.merge(*pair)
    steward.push() if merged_by == "Steward" else crm.at.merge(*pair)
    steward.ws.privacy.erase(steward.ref(pair[0]))
    for days in (0, 10):
        crm.at.wait(days=days)
        steward.pull()
        assert steward.ws.entities.find("Quill") == []


@on_hubspot
def test_a_source_whose_ids_have_all_been_merged_away_is_connected_again(steward, crm):
    pair = add_pair(crm, 0)
    steward.connect()
    steward.merge(*pair)
    steward.push()
    steward.ws.connectors.crm.disconnect(steward.ws.connectors.crm.feeds())
    steward.connect()
    assert [each.name for each in steward.ws.sources()] == ["hubspot_contacts"] and steward.preview().is_empty
