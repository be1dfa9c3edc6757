"""What a workspace remembers of a database. None of it is secret."""

from dataclasses import dataclass, field

from steward.fields.dates import DateOrder
from steward.fields.text import fold
from steward.model.kinds import load_kind
from steward.support.wording import joined

PASSWORD = "password"
WRITE_BACK = "write back"
"""What the destination is called wherever a query goes by its source's name."""


@dataclass(frozen=True)
class Database:
    """Where a database is, less the secrets that reaching it takes."""

    name: str
    """The source that it feeds, or `WRITE_BACK`."""
    url: str
    withheld: tuple[str, ...] = ()
    """The names of what was left out of the URL, such as `PASSWORD`."""
    connected_as: str = ""
    """The source's name when it was connected, if it has been renamed since. Its variables keep that name."""

    def variable(self, secret: str) -> str:
        """Return the environment variable that holds a secret. Someone else's workspace cannot name any other."""
        return f"STEWARD {fold(self.connected_as or self.name)} {fold(secret)}".upper().replace(" ", "_")


@dataclass(frozen=True)
class Query:
    """The SQL that gives a source its rows."""

    database: Database
    sql: str
    partial: bool = False
    """Whether it returns only new and changed rows, so that no record is retired for being missing."""
    dates: DateOrder | None = None

    @property
    def source(self) -> str:
        """Return the name of the source that it feeds."""
        return self.database.name


@dataclass(frozen=True)
class Destination:
    """Where the crosswalk and golden records are written back."""

    database: Database
    schema: str | None = None
    prefix: str = "steward_"
    kinds: list[str] = field(default_factory=list)
    """The kinds whose golden records are written, or none for the main kind's alone."""

    def golden_tables(self, main: str) -> dict[str, str]:
        """Return, by its name less the prefix, the kind that each table of golden records holds."""
        first, *others = self.kinds or [main]
        return {"golden": first} | {f"golden_{load_kind(each).plural}": each for each in others}

    @property
    def tables(self) -> str:
        """Return the names of all its tables, for a message."""
        return joined([self.table(what) for what in ("crosswalk", *self.golden_tables(""))])

    def table(self, what: str) -> str:
        """Return the full name of one of its tables."""
        return f"{self.schema}.{self.prefix}{what}" if self.schema else self.prefix + what
