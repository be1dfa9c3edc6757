"""What a CRM's record should hold instead of what it does. Nothing here may leave it worse."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from steward.consent.check import ConsentCheck
from steward.decisions import locks_in_force
from steward.fields.domain import is_free_mail
from steward.fields.email import host_of, is_team_inbox
from steward.fields.text import stands_for_blank
from steward.fields.values import standard_form
from steward.files.column_kinds import MAIN, OTHER, kind_named, label_column
from steward.golden.choices import newest_first
from steward.golden.respelling import is_better_spelling, is_respelling, is_unusable
from steward.golden.survivorship import Chooser
from steward.golden.values import Offer, values_in
from steward.kinds import Field
from steward.records import Record
from steward.sources import Source
from steward.workspace.exports.crm_columns import Column
from steward.workspace.goldens import GoldenEntity

Overwrite = Literal["changes", "never", "always"]
_BELONGS_TO = {"address": ("street_number", "address_2", "postcode"), "city": ("region",), "company": ("title",)}
"""What is out of date once a field has really changed."""


class Placed(NamedTuple):
    """An email or phone, and the kind of column that it came from."""

    offer: Offer
    kind: str


class Context:
    """What the updates of all records share."""

    def __init__(self, sources: Sequence[Source], chooser: Chooser, check: ConsentCheck, overwrite: Overwrite) -> None:
        self.chooser, self.check, self.overwrite = chooser, check, overwrite
        self.sources = {each.name: each for each in sources}
        self._labels = {
            (source.name, position): label_column(column.header, [each.header for each in source.columns])
            for source in sources
            for position, column in enumerate(source.columns)
            if column.target in ("email", "phone")
        }

    def placed(self, field: Field, record: Record) -> Iterator[Placed]:
        """Yield each of a record's values of a field."""
        for position, (column, cell) in enumerate(zip(self.sources[record.source].columns, record.cells, strict=False)):
            if column.target == field.name and not stands_for_blank(cell.strip()):
                label = self._labels.get((record.source, position))
                said = record.cells[label] if label is not None and label < len(record.cells) else ""
                kind = kind_named(said) or kind_named(column.header)
                yield from (Placed(Offer(value, record), kind) for value in values_in(field, cell.strip()))


class RecordUpdate:
    def __init__(self, context: Context, record: Record, entity: GoldenEntity, golden: Mapping[str, str]) -> None:
        self._context, self._record, self._entity, self._golden = context, record, entity, golden
        self._fields, self._locks = context.chooser.fields, locks_in_force(entity.locks)
        self._ranked = newest_first(context.chooser.in_view(entity.records))
        self._used: set[str] = set()

    def is_locked(self, column: Column) -> bool:
        return column.field in self._locks

    def new_value(self, column: Column, old: str, columns: Sequence[Column]) -> str:
        """Return what a cell should hold: `old` for no change, and "" to empty it. Ask in the order of `columns`."""
        field = self._fields[column.field]
        if field.several:
            return self._new_contact(field, column, old, [each for each in columns if each.field == field.name])
        value = self._written(field)
        if field.name in self._locks:
            return "" if stands_for_blank(value) else value
        # A column such as Owner means something else in each system.
        if field.name not in self._context.sources[self._record.source].kind.fields:
            return old
        moved = self._moved(field.unit)
        if field.unit and not self._may_follow(field.unit, column.kind, moved):
            return old
        if not value or is_unusable(field, value):
            return "" if any(field.name in _BELONGS_TO.get(name, ()) for name in moved) else old
        if not old or self._context.overwrite == "always":
            return value
        if self._context.overwrite == "never":
            return old
        is_wanted = self._context.chooser.standardises(field.name) or is_better_spelling(field, old, value)
        return value if is_wanted or not self._is_respelt(field, old) else old

    def _written(self, field: Field) -> str:
        """The golden value as this source needs it: a street with its number, and a date that reads one way."""
        value, own = self._golden.get(field.name, ""), self._context.sources[self._record.source].field_names
        if field.name == "address" and value:
            number, rest = (
                self._golden.get(name, "") if name not in own else "" for name in ("street_number", "address_2")
            )
            has_rest = rest and rest not in value
            return (f"{number} {value}" if number and number not in value else value) + (
                f", {rest}" if has_rest else ""
            )
        origin = self._origin(field)
        if field.type == "date" and value and origin.source != self._record.source:
            return standard_form("date", value, origin)
        return value

    def _origin(self, field: Field) -> Record:
        value = self._golden.get(field.name)
        return next((each for each in self._ranked if each.values.get(field.name) == value), self._record)

    def _is_respelt(self, field: Field, old: str) -> bool:
        return is_respelling(field, Offer(old, self._record), Offer(self._written(field), self._record))

    def _moved(self, unit: str) -> list[str]:
        """The fields in which the golden address or job is another one than the record's."""
        telling = (each for each in self._fields.values() if unit and each.unit == unit and each.tells_apart)
        both = (each for each in telling if self._golden.get(each.name) and each.name in self._record.values)
        real = (each for each in both if not is_unusable(each, self._record.values[each.name]))
        return [each.name for each in real if not self._is_respelt(each, self._record.values[each.name])]

    def _may_follow(self, unit: str, kind: str, moved: Sequence[str]) -> bool:
        """An address or a job is taken whole or not at all, and never for one that says less."""
        fields = [each for each in self._fields.values() if each.unit == unit]
        if any(each.name in self._locks for each in fields):
            return True
        if moved and self._context.overwrite == "never":
            return False
        if unit != "address":
            return True
        is_less = any(name in self._record.values and not self._golden.get(name) for name in ("address", "city"))
        origins = ((each, self._origin(each)) for each in fields if self._golden.get(each.name))
        kinds = {placed.kind for each, record in origins for placed in self._context.placed(each, record)}
        return not (moved and is_less and self._context.overwrite != "always") and kinds <= {kind}

    def _new_contact(self, field: Field, column: Column, old: str, columns: Sequence[Column]) -> str:
        golden, is_first = self._golden.get(field.name, ""), column == next(c for c in columns if c.kind == column.kind)
        if field.name in self._locks:
            return self._locked_contact(field, column, old, columns) if golden else ""
        if not is_first or (field.name == "email" and column.kind == OTHER):
            return old
        held = [each.offer for each in self._context.placed(field, self._record)]
        offers = [each.offer for each in self._placed(field) if each.kind == column.kind]
        is_dead = not old or is_unusable(field, old) or self._has_bounced(field, old)
        for offer in offers:
            if offer.record is self._record and not is_dead:
                break  # the rest are older
            is_new = offer.key(field) not in self._used and not any(
                each.key(field) == offer.key(field) if is_dead else is_respelling(field, each, offer) for each in held
            )
            if (
                is_new
                and self._may_be_written(field, offer.value)
                and (not old or self._may_replace(field, old, offer, is_dead))
            ):
                self._used.add(offer.key(field))
                return golden if Offer(golden, offer.record).key(field) == offer.key(field) else offer.value
        return old

    def _locked_contact(self, field: Field, column: Column, old: str, columns: Sequence[Column]) -> str:
        """A typed value goes into the main column, and a picked one into a column of its own kind."""
        locked = Offer(self._golden[field.name], self._record)
        kinds = [each.kind for each in self._placed(field) if each.offer.key(field) == locked.key(field)]
        wanted = MAIN if field.name == "email" or not kinds else kinds[0]
        place = next((each for each in columns if each.kind == wanted), None if kinds and wanted else columns[0])
        is_there = any(Offer(each, self._record).key(field) == locked.key(field) for each in values_in(field, old))
        is_typed = is_there and not any(each.offer.value == locked.value for each in self._placed(field))
        return (
            locked.value
            if column == place and (is_typed or not is_there) and not self._has_bounced(field, locked.value)
            else old
        )

    def _placed(self, field: Field) -> list[Placed]:
        """The golden value first, then the newest."""
        found = [each for record in self._ranked for each in self._context.placed(field, record)]
        golden = self._golden.get(field.name, "")
        return sorted(found, key=lambda each: each.offer.key(field) != Offer(golden, each.offer.record).key(field))

    def _may_replace(self, field: Field, old: str, new: Offer, is_dead: bool) -> bool:
        if self._context.overwrite != "changes" or is_dead:
            return self._context.overwrite != "never"
        was = Offer(old, self._record).key(field)
        if any(each.offer.key(field) == was for each in self._context.placed(field, new.record)):
            return False  # the newer record has both
        if field.name == "phone":
            return new.key(field).startswith("+") or not was.startswith("+")
        return all(
            test(was) or not test(new.key(field)) for test in (is_team_inbox, lambda key: is_free_mail(host_of(key)))
        )

    def _may_be_written(self, field: Field, value: str) -> bool:
        """A blocked address or number may go only to a record that is marked as refusing it."""
        check, members = self._context.check, self._entity.entity.members
        if field.name == "phone":
            return "do_not_call" in self._refused or not check.blocks_number(value, members)
        is_blocked = any(entry.is_permanent for entry in check.on_emails(value))
        return not self._has_bounced(field, value) and ("opted_out" in self._refused or not is_blocked)

    def _has_bounced(self, field: Field, value: str) -> bool:
        return field.name == "email" and any(each.reason == "bounce" for each in self._context.check.on_emails(value))

    @cached_property
    def _refused(self) -> set[str]:
        return self._context.check.refused(self._entity.entity.members)
