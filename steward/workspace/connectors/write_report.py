"""What writing back to a database did."""

from dataclasses import dataclass

from steward.support.wording import counted, joined


@dataclass
class WriteReport:
    """Which database was written back to, and how many rows each table got."""

    url: str
    rows: dict[str, int]
    """By table."""

    @property
    def summary(self) -> str:
        """Return the tables, their sizes and the database in a sentence."""
        tables = joined([f"{table} ({counted(rows, 'row')})" for table, rows in self.rows.items()])
        return f"Wrote {tables} to {self.url}."
