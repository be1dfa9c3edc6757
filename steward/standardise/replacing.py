"""Applying a team's replacements to records' values. The records themselves are never changed."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from operator import attrgetter

from steward.fields.email import addresses_in, clean_emails
from steward.fields.name import NameParts, split_family_name_first, split_name
from steward.fields.phone import numbers_in
from steward.model.records import SEPARATOR, Record, RecordBatch
from steward.rules.cleaning import FieldCleaning, final_replacements, replacement_key

NAME_FIELDS = ("full_name", *NameParts._fields)
_SEVERAL = {"email": addresses_in, "phone": numbers_in}
_ABOUT_THE_OLD_ADDRESS = ("email_verified", "email_verified_at", "email_bounced")
_ATTRIBUTES = attrgetter(*(each.name for each in fields(Record)))
_MOST_REMEMBERED = 65536


@dataclass(slots=True)
class ReplacedRecord(Record):
    """A copy of a record in which some values are replaced."""

    original: Record | None = None

    @property
    def as_written(self) -> Record:
        """Return the record that it is a copy of."""
        return self.original or self


@dataclass(frozen=True)
class Replacer:
    """Replaces values in cells, records and batches of records."""

    final: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By field and `replacement_key`, the value to put."""
    _known: dict[tuple[str, str], str] = field(default_factory=dict, compare=False, repr=False, init=False)

    @classmethod
    def of(cls, rules: Mapping[str, FieldCleaning]) -> "Replacer":
        """Return the replacer for each field's rules."""
        return cls({name: final_replacements(name, each.replace) for name, each in rules.items() if each.replace})

    def __bool__(self) -> bool:
        return bool(self.final)

    def __reduce__(self) -> tuple[type["Replacer"], tuple[object]]:
        """Leave what it remembers behind when it is sent to a helper process."""
        return Replacer, (self.final,)

    def only(self, names: Collection[str]) -> "Replacer":
        """Return a replacer for just these fields."""
        return Replacer({name: each for name, each in self.final.items() if name in names})

    def cell(self, name: str, cell: str) -> str:
        """Return a field's cell with its value replaced. Each of several emails or phones is replaced by itself."""
        if not cell or name not in self.final:
            return cell
        if (new := self._known.get((name, cell))) is None:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            new = self._known[name, cell] = self._replaced(name, cell)
        return new

    def replaced_in(self, name: str, cell: str) -> list[tuple[str, str]]:
        """Return (old, new) for each value in a cell that is replaced."""
        return [(old, new) for old, new in self._pieces(name, cell) if old != new] if name in self.final else []

    def values(self, written: dict[str, str]) -> dict[str, str]:
        """Return a record's values with the replacements made, or the very same dict if there are none to make."""
        changed = {}
        for name in self.final:
            if (cell := written.get(name)) and (new := self.cell(name, cell)) != cell:
                changed[name] = new
        if not changed:
            return written
        if "full_name" in written and not changed.keys().isdisjoint(NAME_FIELDS):
            changed |= self._rest_of_the_name(written, changed)
        if "email" in changed and _main_address(changed["email"]) != _main_address(written["email"]):
            changed |= {name: "" for name in written if name in _ABOUT_THE_OLD_ADDRESS}
        return {name: cell for name, cell in (written | changed).items() if cell}

    def record(self, record: Record) -> Record:
        """Return a copy of a record, and of its earlier versions, with the replacements made; or else the record."""
        values = self.values(record.values)
        earlier = [self.record(each) for each in record.earlier] if record.earlier else record.earlier
        if values is record.values and not (earlier and any(each is not each.as_written for each in earlier)):
            return record
        copy = ReplacedRecord(*_ATTRIBUTES(record))
        copy.values, copy.earlier, copy.original = values, earlier, record
        return copy

    def batch(self, batch: RecordBatch) -> RecordBatch:
        """Return a batch with the replacements made, as `values` would. It looks at each distinct cell once."""
        cells = dict(batch.cells)
        for name in self.final.keys() & cells.keys():
            if new := {each: to for each in set(cells[name]) if each and (to := self._replaced(name, each)) != each}:
                cells[name] = [new.get(each, each) for each in cells[name]]
        renamed = [name for name in NAME_FIELDS if cells.get(name) is not batch.cells.get(name)]
        if renamed and "full_name" in cells:
            names = {name: list(cells.get(name) or [""] * len(batch.ids)) for name in NAME_FIELDS}
            rows = {row for name in renamed for row, cell in enumerate(batch.cells[name]) if cell != names[name][row]}
            for row in rows:
                written = {name: each[row] for name, each in batch.cells.items() if name in names and each[row]}
                values = self.values(written)
                for name, column in names.items():
                    column[row] = values.get(name, "")
            cells |= names
        return batch._replace(cells=cells)

    def _replaced(self, name: str, cell: str) -> str:
        if name not in _SEVERAL:
            return self.final[name].get(replacement_key(name, cell), cell)
        pieces = self._pieces(name, cell)
        if all(old == new for old, new in pieces):
            return cell
        return SEPARATOR.join(dict.fromkeys(new for _, new in pieces if new))

    def _pieces(self, name: str, cell: str) -> list[tuple[str, str]]:
        """Return (old, new) for a cell as a whole if that has a replacement, or else for each of its values."""
        whole = self.final[name].get(replacement_key(name, cell))
        if whole is not None or name not in _SEVERAL:
            return [(cell, cell if whole is None else whole)]
        if SEPARATOR in cell:
            return [each for part in cell.split(SEPARATOR) for each in self._pieces(name, part)]
        found = [(each, self.final[name].get(replacement_key(name, each), each)) for each in _SEVERAL[name](cell)]
        return found if any(old != new for old, new in found) else [(cell, cell)]

    def _rest_of_the_name(self, written: Mapping[str, str], changed: Mapping[str, str]) -> dict[str, str]:
        """Return what keeps a full name and its parts in step, after one of them has been replaced."""
        whole, parts = changed.get("full_name", written["full_name"]), {}
        if "full_name" in changed:
            for split in (split_name, split_family_name_first):
                was = split(written["full_name"][:200])
                if (was.first_name, was.last_name) == (written.get("first_name", ""), written.get("last_name", "")):
                    pairs = zip(NameParts._fields, was, split(whole[:200]), strict=True)
                    parts = {name: new for name, old, new in pairs if written.get(name, "") == old}
                    break
        for name in NameParts._fields:
            old = parts.get(name, written.get(name, ""))
            if (new := self.cell(name, old)) != old:
                parts[name], whole = new, with_part_changed(whole, old, new, name)
        return parts | {"full_name": whole}


def _main_address(cell: str) -> tuple[str, ...]:
    return clean_emails(cell)[:1]


def rows_that_differ(batch: RecordBatch, one: Replacer, other: Replacer) -> RecordBatch:
    """Return, as written, those of a batch's records that two replacers would not leave alike."""
    ours, theirs, blank = one.batch(batch).cells, other.batch(batch).cells, [""] * len(batch.ids)
    columns = [(ours.get(name, blank), theirs.get(name, blank)) for name in {*ours, *theirs}]
    rows = sorted({row for a, b in columns if a != b for row in range(len(blank)) if a[row] != b[row]})
    cells = {name: [column[row] for row in rows] for name, column in batch.cells.items()}
    return batch._replace(ids=[batch.ids[row] for row in rows], cells=cells)


def with_part_changed(whole: str, old: str, new: str, part: str) -> str:
    """Return a full name with one of its parts written anew. If the words occur twice, a surname is the later."""
    found = list(re.finditer(rf"(?<![^\s,]){re.escape(old)}(?![^\s,])", whole))
    if not found:
        return whole
    at = found[-1 if part in ("last_name", "name_suffix") else 0]
    return " ".join((whole[: at.start()] + new + whole[at.end() :]).split()).strip(", ")
