"""A source: one system's list, and how its columns become a record's values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from steward.fields.dates import DateOrder
from steward.fields.flags import says_not_opted_in, says_opted_out, states_refusal
from steward.fields.name import split_name
from steward.kinds import OPTED_IN, STATUS, Kind
from steward.records import SEPARATOR

EXPORT_COLUMNS = frozenset(
    [
        "entity_id",
        "status",
        "record_count",
        "suppressed",
        "changed_since_approval",
        "other_emails",
        "other_phones",
        "item",
        "record",
        "answer",
        "probability",
        "reason",
    ]
)
OPTED_OUT = "Yes"
_READ_INTO_OPT_OUT: dict[str, Callable[[str], bool]] = {OPTED_IN: says_not_opted_in, STATUS: lru_cache(maxsize=1024)(states_refusal)}


class SourceColumn(NamedTuple):
    header: str
    target: str
    """One of `Kind.targets`."""
    guessed: str = ""
    """What the last file's values suggested, whatever a steward then chose."""


@dataclass(frozen=True)
class Source:
    name: str
    kind: Kind
    columns: Sequence[SourceColumn] = ()
    """Only ever appended to, since a record's cells are stored in this order."""
    id_column: str | None = None
    region: str = "US"
    date_order: DateOrder | None = None
    """None until a file or the steward has settled it."""
    id: int = 0

    @cached_property
    def field_names(self) -> list[str]:
        """Where each column's cells go; "" for the id column, which the crosswalk carries."""
        return [self._field_name(header, target) for header, target, _ in self.columns]

    def own_types(self) -> dict[str, str]:
        """The type of each column that keeps its own header."""
        named = zip(self.field_names, self.columns, strict=True)
        return {name: column.target for name, column in named if name and name not in self.kind.fields}

    def values(self, cells: Sequence[str]) -> dict[str, str]:
        values: dict[str, str] = {}
        for name, written in zip(self.field_names, cells, strict=False):
            if name and (cell := written.strip()):
                if name not in values:
                    values[name] = cell
                elif name in ("email", "phone"):
                    values[name] += SEPARATOR + cell
        if "full_name" in values and not ("first_name" in values and "last_name" in values):
            parts = split_name(values["full_name"][:200])._asdict()
            given = {values.get("first_name"), values.get("last_name")}
            values |= {name: part for name, part in parts.items() if part and name not in values and part not in given}
        return values

    def refusals(self, cells: Sequence[str]) -> dict[str, str]:
        """The consent fields in which a row says no, each with its cell."""
        found: dict[str, str] = {}
        for position, target in self._consent_columns:
            cell = cells[position].strip() if position < len(cells) else ""
            if target in _READ_INTO_OPT_OUT:
                if cell and _READ_INTO_OPT_OUT[target](cell):
                    found.setdefault("opted_out", OPTED_OUT)
            elif says_opted_out(cell):
                found.setdefault(target, cell)
        return found

    def _field_name(self, header: str, target: str) -> str:
        if target in self.kind.fields:
            return target
        if header == self.id_column and target != "identifier":
            return ""
        return f"{header} (imported)" if header in EXPORT_COLUMNS or header in self.kind.fields else header

    @cached_property
    def _consent_columns(self) -> list[tuple[int, str]]:
        consent = {*_READ_INTO_OPT_OUT, *(name for name, each in self.kind.fields.items() if each.is_consent)}
        return [(position, target) for position, (_, target, _) in enumerate(self.columns) if target in consent]
