"""Signing in through the browser, with PKCE, so that Steward never sees a password and needs no secret."""

import secrets
import sys
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import closing, suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler
from queue import Empty, SimpleQueue
from socketserver import ThreadingTCPServer
from threading import Thread
from time import monotonic
from urllib.parse import parse_qsl, urlencode

from steward.remote.crm.client import SignInError
from steward.remote.crm.http import Http
from steward.remote.crm.salesforce import oauth
from steward.remote.crm.salesforce.vendor import SALESFORCE
from steward.remote.crm.tokens import Credential
from steward.remote.crm.waiting import Waiting

_PORT = 7171  # Data Loader's, so that an app made for it serves Steward too
_PATH = "/OauthRedirect"
CALLBACK_URL = f"http://localhost:{_PORT}{_PATH}"
_MINUTES_TO_SIGN_IN = 10


def sign_in_with_browser(
    login_url: str, client_id: str, open_browser: Callable[[str], object], waiting: Waiting | None = None
) -> tuple[str, Credential]:
    """Open Salesforce's sign-in page, wait for the steward, and return the organisation's address and a credential."""
    if not (client_id := client_id.strip()):
        raise SignInError("Give the consumer key of the app that your Salesforce admin made for Steward.")
    verifier = secrets.token_urlsafe(96)
    with closing(Http(SALESFORCE, login_url or SALESFORCE.default_url, waiting)) as http:
        with _Listener() as listener:
            callback = f"http://localhost:{listener.server_address[1]}{_PATH}"
            query = {
                "response_type": "code",
                "client_id": client_id,
                "redirect_uri": callback,
                "scope": "api refresh_token",
                "state": listener.state,
                "code_challenge": urlsafe_b64encode(sha256(verifier.encode()).digest()).decode().rstrip("="),
                "code_challenge_method": "S256",
                "prompt": "login",  # the browser may be signed in to another organisation
            }
            open_browser(f"{http.url}/services/oauth2/authorize?{urlencode(query)}")
            reply = listener.wait(http.waiting)
        if "code" not in reply:
            raise oauth.refused(reply.get("error", ""))
        grant = {"code": reply["code"], "code_verifier": verifier, "redirect_uri": callback}
        return oauth.exchange(http, client_id, grant_type="authorization_code", **grant)


class _Listener(ThreadingTCPServer):
    """Hears the browser come back, on this computer only. It has threads because browsers open idle connections."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there it would let two programs share the port

    def __init__(self) -> None:
        try:
            super().__init__(("127.0.0.1", _PORT), _Callback)
        except OSError:
            raise SignInError(
                f"Another program is using port {_PORT}, which signing in needs. Close any other sign-in, such as "
                "Data Loader's, and try again."
            ) from None
        self.state = secrets.token_urlsafe(32)
        self.replies: SimpleQueue[dict[str, str]] = SimpleQueue()
        Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def wait(self, waiting: Waiting) -> dict[str, str]:
        deadline = monotonic() + _MINUTES_TO_SIGN_IN * 60
        while monotonic() < deadline:
            waiting.report("Waiting for you to sign in, in your browser", 0)
            with suppress(Empty):
                return self.replies.get(timeout=0.2)
        raise SignInError(f"Nobody signed in within {_MINUTES_TO_SIGN_IN} minutes. Try again.")

    def handle_error(self, *_: object) -> None:
        """Print nothing when a browser hangs up."""


class _Callback(BaseHTTPRequestHandler):
    server: _Listener
    timeout = 10

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        reply = dict(parse_qsl(query))
        is_ours = path == _PATH and secrets.compare_digest(reply.get("state", "").encode(), self.server.state.encode())
        if is_ours:
            self.server.replies.put(reply)
        text = b"You can close this page and go back to Steward." if is_ours else b"Steward did not start this sign-in."
        self.send_response(200 if is_ours else 400)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(text)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(text)

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, since the request holds the code."""
