"""Which addresses may be given a token.

A workspace can come from anyone, so the address stored in it is checked at every use.
"""

import re
from fnmatch import fnmatchcase

from steward.model.crm import Crm
from steward.remote.crm.client import CrmError

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
# Stricter than any URL parser, so that no two of them can disagree about the host.
_URL = re.compile(r"(?:(https?)://)?([a-z0-9-]+(?:\.[a-z0-9-]+)*|\[::1\])(?::([0-9]{1,5}))?(?:/\S*)?")


def checked_url(crm: Crm, url: str) -> str:
    """Return an address without its path. Raise `CrmError` unless it is the vendor's over HTTPS, or this computer."""
    if found := _URL.fullmatch(url.strip().lower()):
        scheme, host, port = found[1] or "https", found[2], found[3]
        if host in _LOOPBACK and int(port or 0) < 2**16:
            return f"{scheme}://{host}:{port}" if port else f"{scheme}://{host}"
        if scheme == "https" and port in (None, "443") and any(fnmatchcase(host, each) for each in crm.hosts):
            return f"https://{host}"
    # The address is not repeated, since it may be a token that was pasted into the wrong box.
    examples = " or ".join(f"https://{each.replace('*', 'NAME')}" for each in crm.hosts)
    raise CrmError(f"That is not an address of {crm.title}, so Steward will not sign in there. Use {examples}.")


def is_loopback(url: str) -> bool:
    """Return whether an address from `checked_url` is this computer's."""
    found = _URL.fullmatch(url)
    return found is not None and found[2] in _LOOPBACK
