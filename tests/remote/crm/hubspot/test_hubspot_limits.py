from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.model.crm import CrmAddress
from steward.remote.crm.catalogue import open_client
from steward.remote.crm.client import CrmError, QuotaError, SignInError
from steward.remote.crm.hubspot import errors
from steward.remote.crm.tokens import Credential
from steward.remote.crm.waiting import Waiting
from steward.support.errors import CancelledError
from steward.support.progress import silent


@pytest.fixture
def pair(hubspot):
    return hubspot.add("contacts"), hubspot.add("contacts")


def test_calls_and_searches_stay_under_the_limits(hubspot, client, monkeypatch):
    monkeypatch.setattr("steward.remote.crm.hubspot.limits.monotonic", lambda: hubspot.now.timestamp())
    hubspot.limit_in_ten_seconds = 10
    cursor = client.pull("companies", ["name"], "", silent).cursor
    for _ in range(2500):
        hubspot.add("companies")
    start = hubspot.now
    assert len(client.pull("companies", ["name"], cursor, silent).records) == 2500
    assert timedelta(seconds=20) < hubspot.now - start < timedelta(seconds=40)


@pytest.mark.parametrize(
    ("status", "headers", "seconds"), [(429, {}, 10), (423, {}, 2), (477, {"Retry-After": "120"}, 120)]
)
def test_a_write_waits_as_long_as_it_is_told(hubspot, client, pair, status, headers, seconds):
    hubspot.fail("merge", status, headers=headers, times=2)
    start = hubspot.now
    assert client.merge("contacts", *pair) == hubspot.current(pair[0]).id
    assert round((hubspot.now - start).total_seconds()) == 2 * seconds and hubspot.merges == [pair]


@pytest.mark.parametrize(
    ("status", "headers", "said"), [(429, {}, "too many calls"), (477, {"Retry-After": "7200"}, "in 120 minutes")]
)
def test_waiting_has_an_end(hubspot, client, pair, status, headers, said):
    hubspot.fail("merge", status, headers=headers, times=100)
    with pytest.raises(CrmError, match=said):
        client.merge("contacts", *pair)


def test_a_wait_can_be_cancelled(hubspot, pair):
    def cancel(step, done):
        raise CancelledError

    hubspot.fail("merge", 429)
    opened = open_client(CrmAddress("Hub", "hubspot", hubspot.url), Waiting(cancel), Credential(hubspot.token))
    with pytest.raises(CancelledError):
        opened.merge("contacts", *pair)
    opened.close()
    assert not hubspot.merges


def test_the_daily_limit_is_not_waited_for(hubspot, client):
    hubspot.used_today = hubspot.daily_limit
    with pytest.raises(QuotaError, match="tomorrow"):
        client.organisation()
    assert len(hubspot.requests) == 1


@pytest.mark.parametrize(("used", "calls"), [(0, 80), (150, 4), (179, 1)])
def test_most_of_the_day_is_left_to_others(hubspot, client, used, calls):
    hubspot.daily_limit, hubspot.used_today = 200, used
    with pytest.raises(QuotaError, match="leave the rest"):
        for _ in range(200):
            client.organisation()
    assert len(hubspot.requests) == calls


def test_a_missing_scope_is_named(hubspot, client, pair):
    hubspot.missing_scopes = {"subscriptions-status-write"}
    with pytest.raises(CrmError, match="the scope subscriptions-status-write,"):
        client.opt_out("contacts", pair[0], "opted_out", ["ada@example.org"])
    hubspot.fail("merge", 403)
    with pytest.raises(CrmError, match=r"the scope crm\.objects\.contacts\.write,"):
        client.merge("contacts", *pair)


def test_a_withdrawn_key_and_another_portals_are_refused(hubspot, client):
    with pytest.raises(SignInError, match="24680"):
        open_client(CrmAddress("Hub", "hubspot", hubspot.url, "13579"), given=Credential(hubspot.token))
    hubspot.token = "rotated"
    with pytest.raises(SignInError):
        client.describe("contacts")


@pytest.mark.parametrize("body", [b"", b"<html>Bad</html>", [], {}, {"message": None, "errors": [None, {}]}])
def test_a_refusal_with_no_reason_is_still_a_refusal(hubspot, client, pair, body):
    hubspot.fail("/crm/objects/2026-03/contacts/batch/update", 400, body)
    hubspot.fail("merge", 400, body)
    refusals = [client.update("contacts", {pair[0]: {"city": "Ghent"}})[pair[0]], client.merge("contacts", *pair)]
    assert {each.why for each in refusals} == {"HubSpot refused the change. It gave no reason."}


@pytest.mark.parametrize("path", ["/properties/", "/search", "GET /crm/objects"])
@pytest.mark.parametrize("body", [b"<html>Sign in to the wifi</html>", {}, {"results": [{}]}])
def test_an_answer_of_another_shape_stops_a_pull(hubspot, client, path, body):
    hubspot.fail(path, 200, body)
    with pytest.raises(CrmError, match="cannot read"):
        client.pull("contacts", ["email"], "", silent)


KEYS = st.sampled_from(["message", "errors", "context", "category", "code", "ids", "propertyName", "requiredScopes"])
ANYTHING = st.recursive(
    st.none() | st.integers() | st.text(max_size=300),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(KEYS, ANYTHING))
def test_any_error_can_be_put_in_a_few_words(error):
    assert 0 < len(errors.why_refused(error)) < 300
    assert all(isinstance(each, str) for each in [*errors.scopes_named(error), *errors.ids_named(error)])
