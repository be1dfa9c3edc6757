"""Connecting to a database, with failures in plain words that hold no secret."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus

from steward.model.connections import PASSWORD, Database
from steward.remote.sql.urls import Secrets, find_secrets, with_secrets
from steward.support.errors import StewardError
from steward.support.extras import importing_extra

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection, Engine


@contextmanager
def connected(database: Database, given: Secrets, doing: str) -> Iterator["Connection"]:
    """Yield a connection, and roll back what the block does not commit.

    Raise `StewardError` for any failure. `doing` follows "Could not" in the message, as "write back to" does.
    """
    with importing_extra("sql", "Using a database"):
        import sqlalchemy  # noqa: F401

    secrets = find_secrets(database, given)
    lacks_password = PASSWORD not in secrets
    try:
        with _engine(with_secrets(database, secrets)).connect() as connection:
            lacks_password = False
            yield connection
    except StewardError:
        raise
    except Exception as error:
        # Drivers raise errors of every type, and any of them may quote a secret. So none is let out or chained.
        message = _driver_message(error, secrets.values())
        is_asked_for = lacks_password and (PASSWORD in database.withheld or PASSWORD in message)
        hint = f" Give its password in the window, or in {database.variable(PASSWORD)}." if is_asked_for else ""
        raise StewardError(f"Could not {doing} {database.url}: {message}.{hint}") from None


def _engine(url: "URL") -> "Engine":
    from sqlalchemy import NullPool, create_engine
    from sqlalchemy.exc import NoSuchModuleError

    # SQLite would make an empty database of a mistyped name.
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
        raise StewardError(f"There is no SQLite database at {url.database}.")
    if url.drivername in ("postgresql", "postgresql+psycopg"):
        with importing_extra("postgres", "Using PostgreSQL"):
            import psycopg  # noqa: F401
    try:
        return create_engine(url, poolclass=NullPool, hide_parameters=True)
    except NoSuchModuleError:
        raise StewardError(
            f"SQLAlchemy knows no “{url.drivername}”. Correct the start of the URL, as in postgresql://, or install "
            "that database's dialect."
        ) from None
    except ModuleNotFoundError as error:
        raise StewardError(f"The driver for {url.drivername}, “{error.name}”, is not installed.") from None


def _driver_message(error: Exception, secrets: Collection[str]) -> str:
    """Return the driver's first line, without secrets. The rest repeats the statement and its values."""
    text = str(getattr(error, "orig", None) or error)
    spellings = {
        each for secret in secrets for each in (secret, quote(secret, ""), quote_plus(secret), repr(secret)[1:-1])
    }
    for spelling in sorted(spellings, key=len, reverse=True):
        text = text.replace(spelling, "***")
    return " ".join(text.strip().partition("\n")[0].split()).rstrip(".") or type(error).__name__
