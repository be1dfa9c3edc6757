"""Calls to HubSpot's API: signing them, waiting when it says to, and failures that are not about one record."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

from steward.remote.crm.client import CrmError, QuotaError
from steward.remote.crm.http import Answer, Http
from steward.remote.crm.hubspot.errors import Error, message_of, quoted, scopes_named
from steward.remote.crm.hubspot.limits import WAITING, Limits, whole_number
from steward.remote.crm.hubspot.objects import BATCH_SIZE
from steward.remote.crm.tokens import Tokens

Json = dict[str, Any]
T = TypeVar("T")

_LOCKED, _TOO_MANY, _MOVING = 423, 429, 477
_SECONDS_TO_WAIT = {_LOCKED: 2, _TOO_MANY: 10, _MOVING: 60}
_MOST_WAITS = 6
_LONGEST_WAIT = 300
_WHY_WAIT = {
    _LOCKED: "HubSpot has locked the records while it works through other changes.",
    _TOO_MANY: "HubSpot is getting too many calls for this portal.",
    _MOVING: "HubSpot is moving this portal to another data centre.",
}


class MissingScopeError(CrmError):
    """The service key is not allowed to make a call."""


@dataclass(frozen=True)
class Call:
    """One request. It is a GET if it has no body and is not a write."""

    path: str
    scope: str
    """The scope that it needs, to be named if HubSpot names none."""
    body: Json | None = None
    query: Mapping[str, str] | None = None


class Api:
    """A signed-in connection to one portal."""

    def __init__(self, http: Http, tokens: Tokens) -> None:
        self._http, self._tokens = http, tokens
        self._token = tokens.find().token
        self._limits = Limits(http.waiting)
        self._last: Answer | None = None

    def read(self, call: Call, take_apart: Callable[[Json], T], if_absent: T | None = None) -> T:
        """Return what a function makes of an answer. Raise `CrmError` for a refusal, unless it is an expected 404."""
        answer = self._send(call, is_write=False)
        if answer.status == 404 and if_absent is not None:
            return if_absent
        if answer.status >= 400:
            raise CrmError(f"HubSpot refused a request (error {answer.status}). {quoted(error_in(answer))}")
        with answer.reading():
            return take_apart(answer.json())

    def pages(self, call: Call, take_apart: Callable[[Json], T]) -> Iterator[list[T]]:
        """Yield each page of a list, with what a function makes of each result."""
        query = {**(call.query or {}), "limit": str(BATCH_SIZE)}
        while True:
            results, after = self.read(
                Call(call.path, call.scope, query=query),
                lambda page: (list(map(take_apart, page["results"])), next_page(page)),
            )
            yield results
            if not after:
                return
            if after == query.get("after"):
                raise CrmError("HubSpot gave the same page twice. Try again later.")
            query["after"] = after

    def write(self, call: Call) -> Answer:
        """Return the answer to a write, which may be a refusal. It is sent again only if HubSpot said to wait."""
        return self._send(call, is_write=True)

    def time_of_last_answer(self) -> datetime:
        """Return the time by HubSpot's clock, since this computer's may be wrong."""
        assert self._last is not None
        with self._last.reading():
            return parsedate_to_datetime(self._last.headers["Date"]).astimezone(UTC)

    def _send(self, call: Call, is_write: bool) -> Answer:
        method, is_search = "POST" if is_write or call.body else "GET", call.path.endswith("/search")
        waits = 0
        while True:
            self._limits.wait_for_a_turn(is_search)
            answer = self._last = self._http.send(
                method, call.path, token=self._token, is_write=is_write, params=call.query, json=call.body
            )
            self._limits.note(answer.headers, is_search)
            self._check(answer, call.scope)
            if answer.status not in _SECONDS_TO_WAIT:
                return answer
            seconds = max(whole_number(answer.headers, "Retry-After") or 0, _SECONDS_TO_WAIT[answer.status])
            if waits == _MOST_WAITS or seconds > _LONGEST_WAIT:
                when = f"in {math.ceil(seconds / 60):,} minutes" if seconds > _LONGEST_WAIT else "later"
                raise CrmError(f"{_WHY_WAIT[answer.status]} Try again {when}.")
            self._http.waiting.pause(seconds, WAITING)
            waits += 1

    def _check(self, answer: Answer, scope: str) -> None:
        """Raise the errors that no wait would end and that any other record would meet too."""
        if answer.status == 401:
            raise self._tokens.refused(answer.title)
        if answer.status == 403:
            named = scopes_named(error_in(answer))
            needed = scope if scope in named or not named else " or ".join(named[:3])
            raise MissingScopeError(
                f"HubSpot does not let the service key do this. Give the key the scope {needed}, then try again."
            )
        if answer.status == _TOO_MANY and _is_daily(error_in(answer)):
            raise QuotaError("Your organisation has used all of its daily HubSpot calls. Go on tomorrow.")


def error_in(answer: Answer) -> Error:
    """Return the body of a refusal, or nothing if it is not one of HubSpot's own."""
    try:
        body = json.loads(answer.text)
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def next_page(page: Json) -> str:
    """Return where the next page starts, or "" after the last."""
    return str(((page.get("paging") or {}).get("next") or {}).get("after") or "")


def _is_daily(error: Error) -> bool:
    return error.get("policyName") == "DAILY" or "daily limit" in message_of(error).lower()
