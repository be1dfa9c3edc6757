"""Trading a sign-in's code, or a refresh token, for a token."""

from steward.remote.crm.client import CrmError, SignInError
from steward.remote.crm.hosts import checked_url, is_loopback
from steward.remote.crm.http import Http
from steward.remote.crm.tokens import Credential

_ADVICE = {
    "access_denied": "The sign-in was declined in the browser.",
    "invalid_client": "The app in Salesforce asks for a secret. Ask your Salesforce admin to turn that off.",
    "invalid_client_id": "Salesforce does not know that consumer key. Check it with your Salesforce admin.",
    "invalid_grant": "The sign-in to Salesforce has expired or was withdrawn. Sign in again.",
    "invalid_scope": "The app in Salesforce needs the scopes api and refresh_token. Ask your Salesforce admin.",
    "oauth_app_access_denied": "Your Salesforce admin has not allowed you to use this app.",
}


def exchange(http: Http, client_id: str, **grant: str) -> tuple[str, Credential]:
    """Return the organisation's address and a new credential. Raise `SignInError` if Salesforce refuses."""
    form = {"client_id": client_id, **grant}
    answer = http.send("POST", "/services/oauth2/token", token="", is_write=False, data=form)
    with answer.reading():
        body = answer.json()
        if answer.status != 200:
            raise refused(body["error"])
        # A new refresh token comes only if the app rotates them.
        refresh_token = body.get("refresh_token") or grant.get("refresh_token", "")
        credential, url = Credential(body["access_token"], refresh_token, client_id), body["instance_url"]
        try:
            url = checked_url(http.crm, url)
        except CrmError:
            url = ""
    if not url or is_loopback(url) != is_loopback(http.url):
        raise SignInError("The sign-in named an address that is not Salesforce's, so Steward will not use it.")
    return url, credential


def refused(code: str) -> SignInError:
    """Return the error for an OAuth error code. Its description is left out, since it may quote a secret."""
    named = f" ({code})" if code.replace("_", "").isalpha() else ""
    return SignInError(_ADVICE.get(code.lower(), f"Salesforce refused the sign-in{named}. Ask your Salesforce admin."))
