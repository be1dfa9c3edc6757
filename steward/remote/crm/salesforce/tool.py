"""Borrowing the sign-in of Salesforce's own command-line tool, `sf`."""

import json
import os
import re
import shutil
import subprocess
from contextlib import suppress
from time import monotonic

from steward.remote.crm.client import SignInError
from steward.remote.crm.hosts import checked_url
from steward.remote.crm.salesforce.vendor import SALESFORCE
from steward.remote.crm.tokens import Credential
from steward.remote.crm.waiting import Waiting

_SECONDS_TO_ANSWER = 90
# On Windows `sf` is a batch file, whose arguments a shell reads.
_USER = re.compile(r"\w[\w.@+' -]*")


def sign_in_with_tool(org_alias: str = "", waiting: Waiting | None = None) -> tuple[str, Credential]:
    """Return the address and a credential of an organisation that `sf` is signed in to, by default its usual one."""
    waiting = waiting or Waiting()
    shown = _run(["org", "display"], org_alias.strip(), waiting)
    if not (shown.get("instanceUrl") and shown.get("username")):
        which = f"“{org_alias}”" if org_alias else "a default organisation"
        raise SignInError(f"The sf tool is not signed in to {which}. Run: sf org login web")
    # An alias can be pointed at another organisation, and a user's name cannot.
    url, user = checked_url(SALESFORCE, shown["instanceUrl"]), shown["username"]
    if not (token := _run(["org", "auth", "show-access-token"], user, waiting).get("accessToken")):
        raise SignInError("The sf tool gave no token. It may be too old. Run: sf update")
    return url, Credential(token, tool_user=user)


def _run(command: list[str], user: str, waiting: Waiting) -> dict[str, str]:
    """Return a command's result, or nothing if it failed. What it printed may hold a token, so it is never shown."""
    if user and not _USER.fullmatch(user):
        raise SignInError("That is not an alias or a user name that Steward can give to the sf tool.")
    if not (program := shutil.which("sf")):
        raise SignInError("Salesforce's sf tool is not installed, or not on the PATH. Sign in through the browser.")
    try:
        process = subprocess.Popen(
            [program, *command, *(["--target-org", user] if user else []), "--json"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "NO_COLOR": "1", "FORCE_COLOR": "0"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        raise SignInError(f"Could not start {program}. Sign in through the browser.") from None
    with process:
        try:
            output = _output(process, waiting)
        finally:
            process.kill()
    with suppress(ValueError, LookupError, TypeError):
        return dict(json.loads(output)["result"]) if process.returncode == 0 else {}
    return {}


def _output(process: "subprocess.Popen[bytes]", waiting: Waiting) -> bytes:
    deadline = monotonic() + _SECONDS_TO_ANSWER
    while monotonic() < deadline:
        waiting.report("Asking the sf tool", 0)
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.2)[0]
    raise SignInError("The sf tool did not answer. Try again.")
