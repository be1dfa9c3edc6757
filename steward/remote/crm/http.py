"""Requests to one CRM's host, and what each failure says about whether a write was made."""

import csv
import json
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from steward.model.crm import Crm
from steward.remote.crm.client import CrmError, LostAnswerError, SignInError
from steward.remote.crm.hosts import checked_url, is_loopback
from steward.remote.crm.waiting import Waiting
from steward.support.errors import StewardError
from steward.support.extras import importing_extra

if TYPE_CHECKING:
    from httpx import BaseTransport

_SECONDS_TO_CONNECT = 15
# Salesforce gives up on a request after two minutes. Waiting longer means that a write is over before it is looked for.
_SECONDS_TO_ANSWER = 130
_PAUSES = (1, 4, 15)


@dataclass(frozen=True)
class Answer:
    """What a CRM sent back."""

    title: str
    is_to_a_write: bool
    status: int
    headers: Mapping[str, str] = field(repr=False)
    text: str = field(repr=False)

    def json(self) -> Any:
        """Return the body as JSON. Call it inside `reading`."""
        return json.loads(self.text)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Wrap the code that takes the body apart. A body of another shape is a failure, or a write of unknown fate."""
        try:
            yield
        except (ArithmeticError, AttributeError, LookupError, SyntaxError, TypeError, ValueError, csv.Error):
            problem = f"{self.title} gave an answer that Steward cannot read."
            raise _failure(problem, may_be_made=self.is_to_a_write and not 400 <= self.status < 500) from None


class Http:
    """A connection to one checked address. It follows no redirect, and lets no token into an error."""

    def __init__(
        self, crm: Crm, url: str, waiting: Waiting | None = None, transport: "BaseTransport | None" = None
    ) -> None:
        with importing_extra("crm", f"Connecting to {crm.title}"):
            import httpx

        self.crm = crm
        self.url = checked_url(crm, url)
        self.waiting = waiting or Waiting()
        # They log each URL, and some URLs hold a person's address.
        for library in ("httpx", "httpcore"):
            logging.getLogger(library).setLevel(logging.WARNING)
        try:
            self._client = httpx.Client(
                timeout=httpx.Timeout(_SECONDS_TO_ANSWER, connect=_SECONDS_TO_CONNECT),
                follow_redirects=False,
                trust_env=not is_loopback(self.url),  # a proxy could read plain HTTP
                transport=transport,
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            # The error may quote a proxy's password.
            raise CrmError(
                "Steward cannot use this computer's proxy or certificates. "
                "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            ) from None

    def send(
        self,
        method: str,
        path: str,
        *,
        token: str,
        is_write: bool,
        is_refusal: Callable[[Answer], bool] = lambda _: False,
        headers: Mapping[str, str] | None = None,
        **request: Any,
    ) -> Answer:
        """Return a 2xx or 4xx answer, or a 5xx that `is_refusal` knows to have changed nothing.

        `request` is httpx's `params`, `json`, `data` or `content`. A token of "" sends none.
        A read is tried again after a pause, and so is a write that never left. Both end in `CrmError`.
        A write that may have arrived is never repeated, and raises `LostAnswerError`.
        """
        if not path.startswith("/"):
            raise CrmError(f"{self.crm.title} pointed to another address, and Steward does not follow.")
        if not (token.isascii() and token.isprintable()) or " " in token:
            raise SignInError(f"That is not a token of {self.crm.title}: it has a space or an unusual character.")
        request["headers"] = {**(headers or {}), **({"Authorization": f"Bearer {token}"} if token else {})}
        pauses = iter(_PAUSES)
        while True:
            answer = self._attempt(method, path, token, is_write, request)
            if isinstance(answer, _NoAnswer):
                problem, may_have_arrived = answer.problem, answer.may_have_arrived
            elif 300 <= answer.status < 400:
                problem = f"{self.url} pointed to another address, and Steward does not follow. Check the address."
                raise _failure(problem, may_be_made=is_write)
            elif answer.status < 500 or is_refusal(answer):
                return answer
            else:
                problem, may_have_arrived = f"{self.crm.title} has a fault of its own (error {answer.status}).", True
            if is_write and may_have_arrived:
                raise _failure(problem, may_be_made=True)
            if (seconds := next(pauses, None)) is None:
                raise CrmError(f"{problem} Try again later.")
            self.waiting.pause(seconds, f"Waiting for {self.crm.title}")

    def close(self) -> None:
        """End the connection."""
        self._client.close()

    def _attempt(
        self, method: str, path: str, token: str, is_write: bool, request: dict[str, Any]
    ) -> "Answer | _NoAnswer":
        """Send once. httpx's errors hold the request and its token, so none is let out or chained."""
        import httpx

        try:
            response = self._client.request(method, self.url + path, **request)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                return _NoAnswer(f"The certificate of {self.url} is not one that Steward trusts.", False)
            return _NoAnswer(f"Could not reach {self.url}. Check the address and your network.", False)
        except httpx.InvalidURL:
            return _NoAnswer(f"The request is too long for {self.crm.title}, or has a character it cannot take.", False)
        except httpx.HTTPError:
            return _NoAnswer(f"The connection to {self.crm.title} was lost before it answered.", True)
        text = response.content.decode("utf-8", "replace")
        if token and not response.is_success:
            text = text.replace(token, "***")
        return Answer(self.crm.title, is_write, response.status_code, response.headers, text)


def path_segment(value: str) -> str:
    """Return a value as one step of a URL's path, whatever it holds."""
    return quote(value, safe="") if value.strip(".") else value.replace(".", "%2E")


@dataclass(frozen=True)
class _NoAnswer:
    problem: str
    may_have_arrived: bool


def _failure(problem: str, may_be_made: bool) -> StewardError:
    return LostAnswerError(f"{problem} The change may have been made.") if may_be_made else CrmError(problem)
