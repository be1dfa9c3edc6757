"""What the stand-ins for the CRMs share: a server on loopback, a log of requests, and faults on cue."""

import json
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    """As it was sent, so still quoted."""
    query: dict[str, str]
    headers: Message
    body: bytes
    target: str
    """The path and the query, as they were sent."""

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def token(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def __str__(self):
        return f"{self.method} {self.path}"


@dataclass
class Reply:
    status: int = 200
    body: object = b""
    """Bytes or text, or anything else to be sent as JSON."""
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Fault:
    matches: Callable[[Request], bool]
    skip: int
    times: int
    reply: Reply | None
    is_applied: bool
    action: Callable[[], None] | None = None


class StandIn:
    """Subclasses give `answer`. Use it in a `with` block. Requests are answered one at a time, under `lock`.

    A fault's `on` is text to find in "METHOD /path", or a test of the request. It begins at the `nth` such request
    from now, and lasts for `times` of them.
    """

    def __init__(self):
        self.requests: list[Request] = []
        self.faults: list[Fault] = []
        self.lock = threading.RLock()
        self._crashes = []

    def answer(self, request: Request) -> Reply:
        raise NotImplementedError

    def fail(self, on, status, body=b"", headers=None, *, nth=1, times=1, applied=False):
        """Answer with a status of your choice, having done the work or not."""
        self.faults.append(Fault(_test(on), nth - 1, times, Reply(status, body, headers or {}), applied))

    def drop(self, on, *, applied, nth=1, times=1):
        """Close the connection without an answer, having done the work or not."""
        self.faults.append(Fault(_test(on), nth - 1, times, None, applied))

    def before(self, on, action, *, nth=1, times=1):
        """Call `action()` just before a request is answered as usual."""
        self.faults.append(Fault(_test(on), nth - 1, times, None, True, action))

    def sent(self, on=""):
        """Return the requests so far that match."""
        return list(filter(_test(on), self.requests))

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()
        if self._crashes:
            raise self._crashes[0]

    def _serve(self, request):
        with self.lock:
            self.requests.append(request)
            try:
                due = [fault for fault in list(self.faults) if _is_due(fault, request)]
                for fault in due:
                    if fault.action:
                        fault.action()
                fault = next((each for each in due if not each.action), None)
                reply = self.answer(request) if not fault or fault.is_applied else None
                return fault.reply if fault else reply
            except Exception as error:
                self._crashes.append(error)
                return Reply(400, f"The stand-in crashed: {error!r}")


def _test(on):
    return on if callable(on) else lambda request: on in str(request)


def _is_due(fault, request):
    if not fault.times or not fault.matches(request):
        return False
    if fault.skip:
        fault.skip -= 1
        return False
    fault.times -= 1
    return True


class _Server(ThreadingHTTPServer):
    def __init__(self, *arguments):
        self._open = set()
        super().__init__(*arguments)

    def process_request(self, request, address):
        self._open.add(request)
        super().process_request(request, address)

    def close_request(self, request):
        self._open.discard(request)
        super().close_request(request)

    def server_close(self):
        super().server_close()
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # some tests kill the client
            super().handle()

    def respond(self):
        length = int(self.headers.get("Content-Length", 0))
        body, target = self.rfile.read(length), urlsplit(self.path)
        query = dict(parse_qsl(target.query, keep_blank_values=True))
        request = Request(self.command, target.path, query, self.headers, body, self.path)
        reply = self.server.stand_in._serve(request) if len(body) == length else None
        if reply is None:
            self.close_connection = True
            return
        content, headers = reply.body, reply.headers
        if not isinstance(content, bytes | str):
            content, headers = json.dumps(content), {"Content-Type": "application/json", **headers}
        content = content.encode() if isinstance(content, str) else content
        self.send_response_only(reply.status)
        for name, value in {"Content-Length": str(len(content)), "Date": self.date_time_string(), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond  # noqa: N815

    def log_message(self, *_):
        pass
