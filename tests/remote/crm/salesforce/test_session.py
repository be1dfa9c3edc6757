from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from steward.remote.crm.catalogue import identify, open_client
from steward.remote.crm.client import CrmError, QuotaError, SignInError
from steward.remote.crm.tokens import Credential, Tokens
from tests.crm_stand_ins.salesforce import MERGE, UPDATE, Salesforce


@pytest.fixture
def tokens(org, memory_keyring):
    tokens = Tokens(org.address())
    tokens.save(Credential(org.token, org.refresh_token, org.client_id))
    return tokens


def test_adding_with_the_environments_token(org, monkeypatch):
    monkeypatch.setenv("STEWARD_SALESFORCE_TOKEN", org.token)
    assert identify("salesforce", "salesforce", f"{org.url}/")[0] == org.address()
    with pytest.raises(SignInError, match="own address"):
        identify("salesforce", "salesforce", "")
    org.expire_token()
    with pytest.raises(SignInError, match="STEWARD_SALESFORCE_TOKEN"):
        open_client(org.address())


def test_another_organisations_token_is_refused(org):
    address = org.address()
    org.organisation, org.name = "00D5g000004OtherAA", "Elsewhere"
    with pytest.raises(SignInError, match="is for Elsewhere"):
        open_client(address, given=Credential(org.token))
    assert len(org.requests) == 1


@pytest.mark.parametrize("rotates", [True, False])
def test_an_expired_token_is_renewed_and_each_write_is_made_once(org, tokens, rotates):
    org.rotates, pair, saved = rotates, (org.add("Lead"), org.add("Lead")), []
    for on in (UPDATE, MERGE):
        org.before(on, org.expire_token)
    org.before("/services/data", lambda: saved.append(tokens.find().refresh_token == org.refresh_token), times=99)
    with closing(open_client(org.address())) as client:
        assert client.update("Lead", {pair[0]: {"Title": "Chair"}}) == {}
        assert client.merge("Lead", *pair) == pair[0]
    assert (len(org.updates), org.merges, len(org.sent("/oauth2/token"))) == (1, [pair], 3)
    assert saved and all(saved)


def test_connections_on_several_threads_share_a_rotating_token(org, tokens):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: open_client(org.address()).close(), range(4)))
    assert tokens.find().refresh_token == org.refresh_token


def test_a_token_is_renewed_only_once_for_a_call(org, tokens):
    with closing(open_client(org.address())) as client:
        org.fail("/describe", 401, times=9)
        with pytest.raises(SignInError, match="Sign in again"):
            client.describe("Lead")
    assert len(org.sent("/describe")) == 2


def test_a_withdrawn_sign_in_quotes_no_secret(org, tokens):
    org.fail("/oauth2/token", 400, {"error": "invalid_grant", "error_description": org.refresh_token})
    with pytest.raises(SignInError) as raised:
        open_client(org.address())
    assert str(raised.value) == "The sign-in to Salesforce has expired or was withdrawn. Sign in again."


def test_a_token_that_soap_cannot_take_is_explained(org):
    org.token = "eyJhbGci.eyJzdWIi.c2ln"
    client = open_client(org.address(), given=Credential(org.token))
    with closing(client), pytest.raises(CrmError, match="JWT"):
        client.merge("Lead", org.add("Lead"), org.add("Lead"))


def test_a_busy_organisation_is_waited_for(org, client, pauses):
    org.fail(UPDATE, 429, headers={"Retry-After": "7"})
    busy = [{"errorCode": "REQUEST_LIMIT_EXCEEDED", "message": "ConcurrentPerOrgLongTxn Limit exceeded."}]
    org.fail(UPDATE, 403, busy, nth=2)
    assert client.update("Lead", {org.add("Lead"): {"Title": "Chair"}}) == {}
    assert len(org.updates) == 1 and sum(pauses) == pytest.approx(27, abs=0.5)
    org.fail("/describe", 429, times=99)
    with pytest.raises(CrmError, match="too busy"):
        client.describe("Lead")


def test_a_spent_quota_stops_at_once(org, client):
    org.calls_used = org.daily_limit
    with pytest.raises(QuotaError, match="all of its daily"):
        client.describe("Lead")
    assert len(org.sent("/describe")) == 1


@pytest.mark.parametrize(("used", "stops_at"), [(0, 200), (150, 200), (300, 310), (445, 450), (480, 481)])
def test_most_of_the_quota_is_left(used, stops_at):
    with Salesforce() as org:
        org.calls_used, org.daily_limit = used, 500
        with closing(open_client(org.address(), given=Credential(org.token))) as client, pytest.raises(QuotaError):
            for _ in range(500):
                client.merge("Lead", org.add("Lead"), org.add("Lead"))
        assert org.calls_used == stops_at
