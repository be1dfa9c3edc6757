"""Parting a database's URL from its secrets, and putting them together again."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from steward.model.connections import PASSWORD, Database
from steward.support.errors import StewardError
from steward.support.extras import importing_extra

if TYPE_CHECKING:
    from sqlalchemy import URL

Secrets = Mapping[str, str]
"""By `Database.variable`. They take the place of the environment's."""

# Drivers have too many names for a secret to list, so it is the harmless parameters that are listed.
_HARMLESS_NAMES = """
    application_name authenticator catalog channel_binding charset client_encoding connect_timeout database dbname
    driver encrypt gssencmode host hostaddr http_path options passfile port role schema service service_name
    ssl_ca ssl_cert sslcert sslkey sslmode sslrootcert target_session_attrs timeout trusted_connection
    trustservercertificate unix_socket user warehouse
"""
_HARMLESS = frozenset(_HARMLESS_NAMES.split())
_SETS_A_SECRET = re.compile(r"(password|passwd|pwd|secret|token|key)\s*=", re.IGNORECASE)


def without_secrets(name: str, text: str) -> tuple[Database, dict[str, str]]:
    """Return what may be stored of a URL, and the `Secrets` that were taken out.

    Raise `StewardError`, which never quotes the URL, if it is malformed or a secret cannot be taken out.
    """
    with importing_extra("sql", "Using a database"):
        from sqlalchemy import URL, make_url
        from sqlalchemy.exc import ArgumentError

    # With a stray @ or ?, part of a password would be read as the host, and so be stored and shown.
    if text.count("@") > 1 or "@" in text.partition("?")[2]:
        raise StewardError("In a URL's user name, password and parameters, write @ as %40 and ? as %3F.")
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise StewardError("That is not a database URL. Write one as postgresql://user@host/database.") from None
    secrets = {key: values[-1] for key, values in url.normalized_query.items() if key.lower() not in _HARMLESS}
    kept = {key: values for key, values in url.normalized_query.items() if key not in secrets}
    if url.password:
        secrets[PASSWORD] = url.password
    place = url.database
    if url.get_backend_name() == "sqlite":
        place = str(Path(place or "").resolve())  # cron starts in another folder
    if _SETS_A_SECRET.search(" ".join(map(str, (url.username, url.host, url.database, *kept.values())))):
        raise StewardError("That URL has a secret where Steward cannot leave it out. Give it as user:password@host.")
    stored = str(URL.create(url.drivername, url.username, None, url.host, url.port, place, kept))
    withheld = set(secrets)
    if os.environ.get(Database(name, stored).variable(PASSWORD)):
        withheld.add(PASSWORD)
    database = Database(name, stored, tuple(sorted(withheld)))
    return database, {database.variable(key): value for key, value in secrets.items()}


def with_password(url: str, password: str) -> str:
    """Return a URL with a password in it, whatever characters that has. With none, the URL is as it was."""
    if not password:
        return url
    if not (found := re.fullmatch(r"([\w+]+://[^\s:/@]+)(?::[^\s@]*)?(@.*)", url.strip())):
        raise StewardError("A password needs a user's name in the URL, as in postgresql://user@host/database.")
    return f"{found[1]}:{quote(password, safe='')}{found[2]}"


def find_secrets(database: Database, given: Secrets) -> dict[str, str]:
    """Return a database's secrets by name, from those given or the environment.

    Raise `StewardError` if one is missing, unless it is the password, which a driver can keep in a file of its own.
    """
    found = {}
    for name in {PASSWORD, *database.withheld}:
        variable = database.variable(name)
        if value := given.get(variable) or os.environ.get(variable):
            found[name] = value
        elif name != PASSWORD:
            raise StewardError(f"The “{name}” of {database.url} may be secret, so it was not stored. Set {variable}.")
    return found


def with_secrets(database: Database, secrets: Mapping[str, str]) -> "URL":
    """Return a database's URL with the secrets from `find_secrets` put back."""
    from sqlalchemy import make_url

    parameters = {name: value for name, value in secrets.items() if name != PASSWORD}
    return make_url(database.url).set(password=secrets.get(PASSWORD)).update_query_dict(parameters)
