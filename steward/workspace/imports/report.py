"""What importing one file did."""

from dataclasses import dataclass, field

from steward.consent.summary import ColumnValues
from steward.support.wording import counted, joined


@dataclass
class ImportReport:
    """What importing one file did. `read` is the sum of `new`, `changed`, `unchanged`, `set_aside` and `erased`."""

    file: str
    source: str
    read: int = 0
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    set_aside: int = 0
    erased: int = 0
    """Rows of people who were erased. They are counted and never stored."""
    retired: int = 0
    opt_outs: int = 0
    """How many rows brought an opt-out that the lists did not have."""
    mapping: dict[str, str] = field(default_factory=dict)
    id_column: str | None = None
    encoding: str = ""
    notes: list[str] = field(default_factory=list)
    findings: list[int] = field(default_factory=list)
    """The positions of the notes that only say how the file was read, and warn of nothing."""
    invalid: dict[str, int] = field(default_factory=dict)
    """How many of the file's cells cannot be read as an email, a phone or a date."""
    misread: int = 0
    """How many entries an earlier reading of its corrected columns alone made, and that still stand."""
    consent: list[ColumnValues] = field(default_factory=list)
    """How the file's consent columns were read, and its other yes/no columns. It is not kept."""

    @property
    def summary(self) -> str:
        """Return the file, its source and the counts as a sentence."""
        return f"{self.file} as “{self.source}”: {self.counts}"

    @property
    def counts(self) -> str:
        """Return how the rows were accounted for, to end a sentence with."""
        counts = (
            f"{self.new:,} new, {self.changed:,} changed, {self.unchanged:,} unchanged, {self.set_aside:,} set aside"
        )
        counts += f", {self.erased:,} erased earlier" if self.erased else ""
        retired = f"; {counted(self.retired, 'record')} retired" if self.retired else ""
        return f"{counted(self.read, 'row')} read ({counts}){retired}."

    @property
    def invalid_values(self) -> str:
        """Return a message on the cells that could not be read, or "" if there were none."""
        invalid = joined([counted(count, name) for name, count in self.invalid.items()])
        return invalid and f"Could not be read: {invalid}. They are kept as written."
