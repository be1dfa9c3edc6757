"""Calls to one organisation: renewing the token, waiting when it is busy, and keeping within its quota."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from threading import Lock
from typing import Any

from steward.remote.crm.client import CrmError, QuotaError, SignInError
from steward.remote.crm.http import Answer, Http
from steward.remote.crm.salesforce import oauth, soap
from steward.remote.crm.salesforce.problems import Problem
from steward.remote.crm.salesforce.quota import Quota
from steward.remote.crm.salesforce.tool import sign_in_with_tool
from steward.remote.crm.salesforce.vendor import API_VERSION, SALESFORCE, SANDBOX_URL
from steward.remote.crm.tokens import Tokens

DATA = f"/services/data/v{API_VERSION}"
_PAUSES_WHEN_BUSY = (5, 20, 60)
_LONGEST_PAUSE = 600
_JWT = re.compile(r"eyJ[\w-]+\.[\w-]+\.[\w-]+")
_RENEWING = Lock()  # a refresh token may work only once


class RefusedError(CrmError):
    """Salesforce refused a whole request."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.in_words)
        self.problem = problem


class Session:
    """A signed-in connection. A request is sent again only after an answer that says that it was not carried out."""

    def __init__(self, http: Http, tokens: Tokens) -> None:
        if http.url in (SALESFORCE.default_url, SANDBOX_URL):
            raise SignInError(
                "A token needs your organisation's own address, such as https://NAME.my.salesforce.com. "
                "Give that, or sign in through the browser."
            )
        self.http = http
        self.now = datetime.now(UTC)
        """The time of the last answer by Salesforce's clock, since this computer's may be wrong."""
        self._tokens = tokens
        self._token = ""
        self._quota = Quota()

    def rest(self, method: str, path: str, *, is_write: bool = False, **request: Any) -> Answer:
        """Return the successful answer to a REST call."""
        return self._call(lambda token: self.http.send(method, path, token=token, is_write=is_write, **request))

    def soap_write(self, body: str) -> Answer:
        """Return the successful answer to a SOAP call that changes records."""

        def send(token: str) -> Answer:
            if _JWT.fullmatch(token):
                raise CrmError(
                    "Salesforce cannot merge with this kind of token. Ask your Salesforce admin to turn off "
                    "“Issue JSON Web Token (JWT)-based access tokens” in the app, then sign in again."
                )
            return self.http.send(
                "POST",
                f"/services/Soap/u/{API_VERSION}",
                token=token,
                is_write=True,
                is_refusal=lambda answer: soap.refusing_fault(answer.text) is not None,
                headers={"Content-Type": "text/xml; charset=UTF-8", "SOAPAction": '""'},
                content=soap.envelope(token, body),
            )

        return self._call(send)

    def _call(self, send: Callable[[str], Answer]) -> Answer:
        may_renew, pauses = True, iter(_PAUSES_WHEN_BUSY)
        if not self._token:
            self._token = self._tokens.find().token or self._renewed()
        while True:
            self._quota.check()
            answer = send(self._token)
            self._quota.note(answer.headers.get("Sforce-Limit-Info", ""))
            with suppress(ValueError):
                self.now = parsedate_to_datetime(answer.headers.get("Date", "")).astimezone(UTC)
            if answer.status < 300:
                return answer
            problem = _problem(answer)
            is_over_limit = problem.code == "REQUEST_LIMIT_EXCEEDED"
            if answer.status == 401 or problem.code == "INVALID_SESSION_ID":
                if not may_renew:
                    raise self._tokens.refused(SALESFORCE.title)
                self._token, may_renew = self._renewed(), False
            elif answer.status == 429 or (is_over_limit and "concurrent" in problem.message.lower()):
                asked, seconds = answer.headers.get("Retry-After", ""), next(pauses, None)
                if seconds is None or (seconds := int(asked) if asked.isdecimal() else seconds) > _LONGEST_PAUSE:
                    raise CrmError("Salesforce is too busy. Try again later.")
                self.http.waiting.pause(seconds, "Waiting for Salesforce, which is busy")
            elif is_over_limit:
                raise QuotaError("Your organisation has used all of its daily Salesforce calls. Go on tomorrow.")
            else:
                raise RefusedError(problem)

    def _renewed(self) -> str:
        with _RENEWING:
            # It is read afresh, since another connection may have rotated it.
            kept = self._tokens.find()
            if kept.tool_user:
                url, new = sign_in_with_tool(kept.tool_user, self.http.waiting)
                if url != self.http.url:
                    raise SignInError(f"The sf tool now finds {kept.tool_user} at {url}, not at {self.http.url}.")
            elif kept.refresh_token:
                grant = {"grant_type": "refresh_token", "refresh_token": kept.refresh_token}
                _, new = oauth.exchange(self.http, kept.client_id, **grant)
                if new.refresh_token != kept.refresh_token:
                    self._tokens.save(new)
            else:
                raise self._tokens.refused(SALESFORCE.title)
            return new.token


def _problem(answer: Answer) -> Problem:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        first = answer.json()[0]
        return Problem(first["errorCode"], first.get("message") or "", first.get("fields") or ())
    return soap.refusing_fault(answer.text) or Problem(f"error {answer.status}")
