"""What a workspace remembers of a database. None of it is secret."""

from dataclasses import dataclass

from steward.fields.dates import DateOrder
from steward.fields.text import fold
from steward.support.wording import joined

WRITTEN_BACK = ("crosswalk", "golden")
PASSWORD = "password"
WRITE_BACK = "write back"
"""What the destination is called wherever a query goes by its source's name."""


@dataclass(frozen=True)
class Database:
    name: str
    """The source that it feeds, or `WRITE_BACK`."""
    url: str
    withheld: tuple[str, ...] = ()
    """The names of what was left out of the URL, such as `PASSWORD`."""

    def variable(self, secret: str) -> str:
        """Where in the environment a secret is looked for. A workspace from someone else cannot name any other."""
        return f"STEWARD {fold(self.name)} {fold(secret)}".upper().replace(" ", "_")


@dataclass(frozen=True)
class Query:
    database: Database
    sql: str
    partial: bool = False
    """Whether it returns only new and changed rows, so that no record is retired for being missing."""
    dates: DateOrder | None = None

    @property
    def source(self) -> str:
        return self.database.name


@dataclass(frozen=True)
class Destination:
    database: Database
    schema: str | None = None
    prefix: str = "steward_"

    @property
    def tables(self) -> str:
        return joined([self.table(what) for what in WRITTEN_BACK])

    def table(self, what: str) -> str:
        return f"{self.schema}.{self.prefix}{what}" if self.schema else self.prefix + what
