import logging
import traceback
from contextlib import closing

import httpx
import pytest

from steward.remote.crm.catalogue import HUBSPOT, SALESFORCE
from steward.remote.crm.client import CrmError, LostAnswerError, SignInError
from steward.remote.crm.hosts import checked_url
from steward.remote.crm.http import Http, path_segment
from steward.remote.crm.waiting import Waiting
from steward.support.errors import CancelledError
from tests.crm_stand_ins.server import Reply, StandIn

TOKEN = "00D!quillhunter"
pytestmark = pytest.mark.usefixtures("pauses")


class Echo(StandIn):
    def answer(self, request):
        return Reply(200, {"path": request.path})


@pytest.fixture
def server():
    with Echo() as server:
        yield server


@pytest.fixture
def http(server):
    with closing(Http(SALESFORCE, server.url)) as http:
        yield http


def mocked(handler):
    return Http(SALESFORCE, "https://fernway.my.salesforce.com", transport=httpx.MockTransport(handler))


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" Fernway.my.salesforce.com/ ", "https://fernway.my.salesforce.com"),
        ("https://a--uat.sandbox.my.salesforce.com:443/home?x=1", "https://a--uat.sandbox.my.salesforce.com"),
        ("https://test.salesforce.com", "https://test.salesforce.com"),
        ("http://127.0.0.1:8123", "http://127.0.0.1:8123"),
        ("http://[::1]:8123/", "http://[::1]:8123"),
    ],
)
def test_the_vendor_and_this_computer_are_accepted(typed, url):
    assert checked_url(SALESFORCE, typed) == url


@pytest.mark.parametrize(
    "url",
    [
        "",
        TOKEN,
        "http://fernway.my.salesforce.com",
        "https://fernway.my.salesforce.com:8443",
        "https://fernway.my.salesforce.com.example.org",
        "https://fernway.my.salesforce.com@example.org",
        "https://example.org/.my.salesforce.com",
        "https://example.org\\.my.salesforce.com",
        "https://example.org#.my.salesforce.com",
        "https://notmy.salesforce.com",
        "https://fernway.my.site.com",
        "http://localhost.example.org",
        "http://127.0.0.1:99999",
        HUBSPOT.default_url,
    ],
)
def test_any_other_address_is_refused_and_not_repeated(url):
    with pytest.raises(CrmError, match="not an address of Salesforce") as raised:
        checked_url(SALESFORCE, url)
    assert TOKEN not in str(raised.value)


def test_a_path_cannot_change_the_host():
    seen = []
    http = mocked(lambda request: seen.append(request.url.host) or httpx.Response(200))
    for path in ("@example.org/", ".example.org/", "https://example.org/"):
        with pytest.raises(CrmError):
            http.send("GET", path, token=TOKEN, is_write=False)
    http.send("GET", "//example.org/", token=TOKEN, is_write=False)
    assert seen == ["fernway.my.salesforce.com"]


@pytest.mark.parametrize(("value", "sent"), [("..", "%2E%2E"), ("a/b?c#d@e.f", "a%2Fb%3Fc%23d%40e.f")])
def test_a_value_stays_one_step_of_a_path(http, value, sent):
    assert http.send("GET", f"/a/{path_segment(value)}/z", token="", is_write=False).json() == {"path": f"/a/{sent}/z"}


def test_a_redirect_is_not_followed(server, http):
    with Echo() as elsewhere:
        server.fail("GET", 307, headers={"Location": elsewhere.url})
        with pytest.raises(CrmError, match="does not follow"):
            http.send("GET", "/", token=TOKEN, is_write=False)
        assert not elsewhere.requests


def test_plain_http_does_not_go_through_a_proxy(server, monkeypatch):
    with Echo() as proxy:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with closing(Http(SALESFORCE, server.url)) as http:
            http.send("GET", "/", token=TOKEN, is_write=False)
        assert (len(server.requests), proxy.requests) == (1, [])


def test_a_read_is_tried_again(server, http):
    server.drop("GET", applied=True)
    server.fail("GET", 503, nth=2)
    assert http.send("GET", "/", token=TOKEN, is_write=False).status == 200
    assert [each.token for each in server.requests] == [TOKEN] * 3


@pytest.mark.parametrize("status", [None, 303, 500, 502, 504])
def test_a_write_that_may_have_arrived_is_never_repeated(server, http, status):
    server.fail("POST", status) if status else server.drop("POST", applied=True)
    with pytest.raises(LostAnswerError):
        http.send("POST", "/", token=TOKEN, is_write=True)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (httpx.ConnectError, CrmError),
        (httpx.ConnectTimeout, CrmError),
        (httpx.ProxyError, CrmError),
        (httpx.WriteError, LostAnswerError),
        (httpx.ReadTimeout, LostAnswerError),
        (httpx.DecodingError, LostAnswerError),
    ],
)
def test_a_failed_write_says_whether_it_left_and_holds_no_token(error, expected):
    def handler(request):
        raise error(request.headers["Authorization"])

    with pytest.raises(expected) as raised:
        mocked(handler).send("POST", "/", token=TOKEN, is_write=True)
    assert raised.value.__context__ is None
    assert TOKEN not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(("is_write", "expected"), [(True, LostAnswerError), (False, CrmError)])
def test_an_unreadable_answer(server, http, is_write, expected):
    server.fail("POST", 200, "<html>Sign in to the hotel's network")
    answer = http.send("POST", "/", token=TOKEN, is_write=is_write)
    with pytest.raises(expected, match="cannot read"), answer.reading():
        answer.json()


def test_neither_a_token_nor_a_url_gets_out(server, http, caplog):
    caplog.set_level(logging.DEBUG)
    server.fail("GET", 400, f"Bad token {TOKEN}")
    assert http.send("GET", "/ada@example.org", token=TOKEN, is_write=False).text == "Bad token ***"
    assert not caplog.text
    with pytest.raises(SignInError, match="unusual character"):
        http.send("GET", "/", token=f"{TOKEN}\nmore", is_write=False)


def test_a_pause_keeps_the_bar_and_can_be_cancelled(pauses):
    reports = []

    def progress(step, done):
        reports.append((step, done))
        if len(reports) == 4:
            raise CancelledError

    waiting = Waiting(progress)
    waiting.report("Reading", 0.4)
    with pytest.raises(CancelledError):
        waiting.pause(3600, "Waiting")
    assert reports[-1] == ("Waiting", 0.4) and sum(pauses) < 1


@pytest.mark.parametrize(("name", "value"), [("SSL_CERT_FILE", "missing.pem"), ("https_proxy", "ftp://a:quill@proxy")])
def test_a_wrong_network_setting_is_explained(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(CrmError, match="proxy or certificates"):
        Http(SALESFORCE, SALESFORCE.default_url)
