import json
import socket
import sys
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from steward.remote.crm.catalogue import identify, open_client
from steward.remote.crm.client import CrmError, SignInError
from steward.remote.crm.http import Http
from steward.remote.crm.salesforce import SALESFORCE, SANDBOX_URL, oauth, sign_in_with_browser, sign_in_with_tool
from steward.remote.crm.tokens import Tokens
from steward.remote.crm.waiting import Waiting
from steward.support.errors import CancelledError

pytestmark = pytest.mark.usefixtures("any_callback_port")


def asked(url):
    return dict(parse_qsl(urlsplit(url).query))


def come_back(url, **query):
    return httpx.get(asked(url)["redirect_uri"].replace("localhost", "127.0.0.1"), params=query, trust_env=False)


def cancel(*_):
    raise CancelledError


def test_signing_in_through_the_browser_lasts(org, memory_keyring, capfd):
    url, credential = sign_in_with_browser(org.url, f" {org.client_id}\n", org.browser)
    address, _ = identify("salesforce", "salesforce", url, credential)
    Tokens(address).save(credential)
    org.expire_token()
    with closing(open_client(address)) as client:
        assert client.organisation().name == "Fernway Trust"
    assert capfd.readouterr() == ("", "")


def test_a_reply_to_another_sign_in_is_ignored(org):
    def browser(url):
        assert [come_back(url, code="stale", **state).status_code for state in ({}, {"state": "é"})] == [400, 400]
        org.browser(url)

    assert sign_in_with_browser(org.url, org.client_id, browser)[1].token == org.token


def test_declining_a_wrong_key_and_no_key(org):
    with pytest.raises(SignInError, match="declined"):
        sign_in_with_browser(
            org.url, "key", lambda url: come_back(url, error="access_denied", state=asked(url)["state"])
        )
    with pytest.raises(SignInError, match="does not know that consumer key"):
        sign_in_with_browser(org.url, "key", org.browser)
    with pytest.raises(SignInError, match="Give the consumer key"):
        sign_in_with_browser(org.url, " ", org.browser)


def test_cancelling_a_sandbox_sign_in_frees_the_port(monkeypatch):
    opened = []
    for _ in range(2):
        with pytest.raises(CancelledError):
            sign_in_with_browser(SANDBOX_URL, "a&b=c", opened.append, Waiting(cancel))
        port = urlsplit(asked(opened[0])["redirect_uri"]).port
        monkeypatch.setattr("steward.remote.crm.salesforce.browser._PORT", port)
    assert opened[0].startswith("https://test.salesforce.com/services/oauth2/authorize?")
    first, second = map(asked, opened)
    assert first["client_id"] == "a&b=c"
    assert first["state"] != second["state"] and first["code_challenge"] != second["code_challenge"]


def test_a_port_in_use(org, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr("steward.remote.crm.salesforce.browser._PORT", other.getsockname()[1])
        with pytest.raises(SignInError, match="Another program"):
            sign_in_with_browser(org.url, org.client_id, org.browser)


def test_the_browser_is_sent_only_to_salesforce():
    opened = []
    with pytest.raises(CrmError, match="not an address"):
        sign_in_with_browser("https://example.org", "key", opened.append)
    assert not opened


@pytest.mark.parametrize("url", ["https://example.org", "http://a.my.salesforce.com", "http://127.0.0.1:8123"])
def test_a_sign_in_cannot_name_another_host(url):
    transport = httpx.MockTransport(lambda _: httpx.Response(200, json={"access_token": "a", "instance_url": url}))
    with pytest.raises(SignInError, match="not Salesforce's"):
        oauth.exchange(Http(SALESFORCE, SALESFORCE.default_url, transport=transport), "key")


@pytest.fixture
def sf(org, tmp_path, monkeypatch):
    """A stand-in for the sf tool. It prints the result that is set for its arguments, and fails for any others."""
    if sys.platform == "win32":
        pytest.skip("The stand-in is a script")
    script = tmp_path / "sf"
    script.write_text(
        f"#!{sys.executable} -IS\nimport json, sys\n"
        "result = json.load(open(sys.argv[0] + '.json')).get(' '.join(sys.argv[1:]))\n"
        "print(json.dumps({'status': 0, 'result': result} if result else {'status': 1, 'message': 'No'}))\n"
        "sys.exit(not result)\n"
    )
    script.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))

    def set_up(url=org.url, has_token=True):
        shown = {"instanceUrl": url, "username": "ada@example.org", "accessToken": "[REDACTED]"}
        targets = ("", " --target-org uat", " --target-org ada@example.org")
        results = {f"org display{target} --json": shown for target in targets}
        if has_token:
            results["org auth show-access-token --target-org ada@example.org --json"] = {"accessToken": org.token}
        script.with_suffix(".json").write_text(json.dumps(results))

    set_up()
    return set_up


@pytest.mark.parametrize("alias", ["", "uat"])
def test_the_tool_is_asked_for_each_token(org, sf, memory_keyring, alias):
    url, credential = sign_in_with_tool(alias)
    Tokens(identify("salesforce", "salesforce", url, credential)[0]).save(credential)
    assert list(memory_keyring.entries.values()) == ['{"tool_user": "ada@example.org"}']
    with closing(open_client(org.address())) as client:
        org.expire_token()
        sf()
        assert client.describe("Lead")
    sf(url="https://other.my.salesforce.com")
    with pytest.raises(SignInError, match="now finds"):
        open_client(org.address())


def test_the_tools_failures(sf, monkeypatch, tmp_path):
    for alias, words in [("prod", "not signed in to “prod”"), ("a&b", "not an alias"), ("--verbose", "not an alias")]:
        with pytest.raises(SignInError, match=words):
            sign_in_with_tool(alias)
    with pytest.raises(CancelledError):
        sign_in_with_tool("", Waiting(cancel))
    sf(url="https://example.org")
    with pytest.raises(CrmError, match="not an address"):
        sign_in_with_tool()
    sf(has_token=False)
    with pytest.raises(SignInError, match="too old"):
        sign_in_with_tool()
    monkeypatch.setenv("PATH", str(tmp_path / "empty"))
    with pytest.raises(SignInError, match="not installed"):
        sign_in_with_tool()
