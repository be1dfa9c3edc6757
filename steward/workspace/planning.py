"""Reading a file and proposing how to import it, before anything changes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from steward.errors import StewardError
from steward.fields.dates import DateOrder, column_orders, depends_on_order
from steward.fields.phone import is_region
from steward.files.columns import guess_fields, guess_id_column, guess_kind
from steward.files.reading import read_table
from steward.files.table import Table
from steward.kinds import OPTED_IN, STATUS, Kind, load_kind
from steward.sources import Source, SourceColumn

_CONSENT = frozenset({"opted_out", "do_not_call", OPTED_IN, STATUS})
_DATES_OF_A_ROW = ("updated_at", "created_at")


@dataclass
class ImportPlan:
    """Change any of this before passing it to `Workspace.import_files`."""

    table: Table
    kind: Kind
    source: str
    id_column: str | None
    mapping: dict[str, str]
    """For each header, one of `Kind.targets`."""
    snapshot: bool = False
    """Whether the file is the whole source, so that records missing from it are retired."""
    region: str = "US"
    """For phone numbers in rows with no country."""
    dates: DateOrder | None = None
    known_dates: DateOrder | None = None
    """The order that this source's earlier files had."""
    guessed: dict[str, str] = field(default_factory=dict)
    """The mapping that this file alone suggests."""

    @classmethod
    def propose(cls, table: Table, kind: Kind, source: str, known: Sequence[Source] = ()) -> "ImportPlan":
        """Guess the mapping or, for a known source, take it from the last import."""
        plan = cls(table, kind, source, guess_id_column(table), guess_fields(table, kind))
        plan.guessed = dict(plan.mapping)
        earlier = next((each for each in known if each.name == source), None)
        if earlier:
            plan.region, plan.known_dates = earlier.region, earlier.date_order
            if earlier.id_column is None or earlier.id_column in table.headers:
                plan.id_column = earlier.id_column
            for header, target, guessed in earlier.columns:
                # A column may show only now that it carries consent, as when its first "Unsubscribed" appears.
                is_news = plan.guessed.get(header) in _CONSENT and not _CONSENT & {target, guessed}
                if header in plan.mapping and not is_news:
                    plan.map_column(header, target)
        return plan

    def map_column(self, header: str, target: str) -> None:
        """A field that takes one column is taken away from any other column, which is then kept as it is."""
        header = self._header(header)
        if target not in self.kind.targets():
            raise StewardError(f"There is no field called “{target}”. Choose from {', '.join(self.kind.targets())}.")
        if target in self.kind.fields and not self.kind.fields[target].several:
            self.mapping.update({other: "note" for other, each in self.mapping.items() if each == target})
        self.mapping[header] = target

    def samples(self, header: str, count: int = 3) -> list[str]:
        position = self.table.headers.index(header)
        cells = (" ".join(row[position].split()) for row in self.table.rows[:500])
        return list(dict.fromkeys(filter(None, cells)))[:count]

    def check(self) -> None:
        """Raise what `import_files` would, as far as the file alone can show."""
        name = self.table.path.name
        if not self.source.strip():
            raise StewardError(f"Give the source of {name} a name.")
        if not is_region(self.region):
            raise StewardError(f"“{self.region}” is not a country code. Use two letters, such as US, GB or DE.")
        for target, columns in Counter(self.mapping.values()).items():
            if columns > 1 and target in self.kind.fields and not self.kind.fields[target].several:
                raise StewardError(
                    f"{name} has {columns} columns mapped to {self.kind.fields[target].label}. Choose one."
                )
        if self.snapshot and not self.table.rows:
            raise StewardError(f"{name} has no rows, so as a full snapshot it would retire every record of its source.")
        for name in _DATES_OF_A_ROW:
            self.date_order(name)

    def date_order(self, field: str) -> DateOrder | None:
        """How to read a date field: as its own column shows, else as the file's other dates or earlier files do."""
        if self.dates:
            return self.dates
        own = self._cells(field)
        orders = column_orders(own)
        if len(orders) > 1:
            for other in (*_DATES_OF_A_ROW, "date_of_birth", "date"):
                orders &= column_orders(self._cells(other)) or orders
        if len(orders) == 1:
            return orders.pop()
        unclear = next((cell for cell in sorted(own) if depends_on_order(cell)), None)
        if unclear and not self.known_dates and field == next(filter(self._cells, _DATES_OF_A_ROW), None):
            header = next(header for header, target in self.mapping.items() if target == field)
            raise StewardError(
                f"In {self.table.path.name}, the column “{header}” has dates such as {unclear} that could be day-first "
                "or month-first, and they decide which values are newest. Choose the date order (--dates dmy or mdy)."
            )
        return self.known_dates

    def applied_to(self, earlier: Source | None) -> Source:
        """The source as this file makes it."""
        if earlier and (earlier.id_column is None) != (self.id_column is None):
            was = (
                f"by the column “{earlier.id_column}”" if earlier.id_column else "by their content, having no id column"
            )
            raise StewardError(
                f"The records of “{earlier.name}” are known {was}, and {self.table.path.name} would copy them all. "
                "Choose the same id column (--id-column), or give the file another source name (--source)."
            )
        columns = {column.header: column for column in (earlier.columns if earlier else ())}
        if earlier and self.id_column and earlier.id_column not in self.mapping and self.id_column not in columns:
            # A renamed id column is still the same column.
            columns = {self.id_column if name == earlier.id_column else name: each for name, each in columns.items()}
        for header in self.table.headers:
            was_consent = header in columns and columns[header].guessed in _CONSENT
            guessed = columns[header].guessed if was_consent else self.guessed.get(header, "")
            columns[header] = SourceColumn(header, self.mapping[header], guessed)
        return Source(
            self.source.strip(),
            self.kind,
            list(columns.values()),
            self.id_column,
            self.region,
            self.date_order("date_of_birth"),
        )

    def _cells(self, target: str) -> set[str]:
        positions = [n for n, header in enumerate(self.table.headers) if self.mapping[header] == target]
        return {row[position].strip() for position in positions for row in self.table.rows} - {""}

    def _header(self, written: str) -> str:
        headers = self.table.headers
        found = [each for each in headers if each == written] or [
            each for each in headers if each.casefold() == written.strip().casefold()
        ]
        if not found:
            raise StewardError(
                f"{self.table.path.name} has no column “{written}”. Its columns are {', '.join(headers)}."
            )
        return found[0]


def plan_import(
    path: str | PathLike[str],
    kind: str | None = None,
    known: Sequence[Source] = (),
    *,
    source: str | None = None,
    id_column: str | None = None,
    mapping: Mapping[str, str] | None = None,
    snapshot: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    region: str | None = None,
    dates: DateOrder | None = None,
) -> ImportPlan:
    """With no `kind`, the file's columns decide it. `known` is the workspace's sources, if it exists yet."""
    table = read_table(Path(path), encoding, sheet)
    plan = ImportPlan.propose(table, load_kind(kind or guess_kind(table)), source or table.path.stem, known)
    if id_column:
        plan.id_column = plan._header(id_column)
    for header, target in (mapping or {}).items():
        plan.map_column(header, target)
    plan.snapshot, plan.region, plan.dates = snapshot, (region or plan.region).upper(), dates
    return plan
