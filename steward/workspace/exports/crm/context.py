"""What is known when one record's update for a CRM is worked out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from steward.consent.check import ConsentCheck
from steward.fields.text import stands_for_blank
from steward.files.columns.column_kinds import kind_labelled, kind_named, label_column
from steward.golden.respelling import is_respelling, is_unusable
from steward.golden.survivorship import GoldenBuilder
from steward.golden.values import CandidateValue, values_in
from steward.model.decisions import locks_in_force
from steward.model.kinds import Field
from steward.model.records import Record
from steward.model.sources import Source
from steward.workspace.entities.goldens import GoldenEntity

Overwrite = Literal["changes", "never", "always"]


class Placed(NamedTuple):
    """A value, and the kind of column that it came from."""

    candidate: CandidateValue
    kind: str


class Context:
    """What the updates of all records share."""

    def __init__(
        self, sources: Sequence[Source], builder: GoldenBuilder, check: ConsentCheck, overwrite: Overwrite
    ) -> None:
        self.cleaner, self.check, self.overwrite = builder.cleaner, check, overwrite
        # Records are compared with their replacements made. The standards are applied to what comes of that.
        self.builder = builder.cleaning_by(builder.cleaner.replacing_only())
        self.sources = {each.name: each for each in sources}
        self._labels = {
            (source.name, position): label_column(column.header, [each.header for each in source.columns])
            for source in sources
            for position, column in enumerate(source.columns)
            if column.target in source.kind.fields
        }

    def placed(self, field: Field, record: Record) -> Iterator[Placed]:
        """Yield each of a record's values of a field."""
        for position, (column, cell) in enumerate(zip(self.sources[record.source].columns, record.cells, strict=False)):
            if column.target == field.name and not stands_for_blank(cell.strip()):
                label = self._labels.get((record.source, position))
                said = record.cells[label] if label is not None and label < len(record.cells) else ""
                kind = kind_labelled(said) or kind_named(column.header)
                values = values_in(field, self.cleaner.replacer.cell(field.name, cell.strip()))
                yield from (Placed(CandidateValue(value, record), kind) for value in values)


class Comparison:
    """A CRM's record beside its golden record."""

    def __init__(self, context: Context, record: Record, entity: GoldenEntity, golden: Mapping[str, str]) -> None:
        self.context, self.entity = context, entity
        self.fields, self.locks = context.builder.fields, locks_in_force(entity.locks)
        builder = context.builder.obeying(entity.choices)
        self.golden = builder.values(entity.records, self.locks) if context.cleaner.standards else golden
        self.ranked = context.builder.ranked(entity.records)
        own = (each for each in self.ranked if each.id == record.id)
        self.record = next(own, None) or context.cleaner.replacer.record(record)

    @property
    def has_another_address(self) -> bool:
        """Return whether the record's street, town or postcode is not the golden one."""
        return any(self.differs(self.origin(name), name) for name in ("address", "postcode", "city"))

    def origin(self, name: str) -> Record:
        """Return the newest record that has a field's golden value."""
        return next((each for each in self.ranked if each.values.get(name, "") == self.golden.get(name)), self.record)

    def outranks(self, origin: Record, name: str) -> bool:
        """Return whether another record's value may replace this one's. Without two dates, neither is the newer."""
        if self.context.overwrite != "changes":
            return self.context.overwrite == "always"
        return self.context.builder.has_own_rule(name) or origin.as_of > self.record.as_of > ""

    def usable(self, record: Record, name: str) -> str:
        """Return a record's value of a field, or "" if it is not fit to write to a CRM."""
        value = record.values.get(name, "") if name in self.fields else ""
        return "" if not value or is_unusable(self.fields[name], value) else value

    def differs(self, origin: Record, name: str) -> bool | None:
        """Return whether another record really differs in a field, or None if one of the two lacks it."""
        old, new = self.usable(self.record, name), self.usable(origin, name)
        if not (old and new):
            return None
        return not is_respelling(self.fields[name], CandidateValue(old, self.record), CandidateValue(new, origin))
