"""What an interactive front end needs beyond the commands."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from os import PathLike
from pathlib import Path

from steward.decisions import Action
from steward.errors import StewardError
from steward.fields.values import real_values, value_key
from steward.kinds import Field
from steward.records import Record
from steward.rules import Rules
from steward.workspace.deciding import Deciding, Seen
from steward.workspace.exporting import Exporting
from steward.workspace.session import Ref

_OPTION_HINT = re.compile(r" \(--[a-z][^()]*\)")


def without_option_hints(error: StewardError) -> str:
    """The message, less hints such as "(--source)" that only mean something on the command line."""
    return _OPTION_HINT.sub("", str(error))


def standardised(field: Field, cell: str, record: Record) -> frozenset[str]:
    """What two spellings of a value share, as in `FieldRow.keys`. A blank or a placeholder has nothing."""
    return frozenset(value_key(field.type, value, record) for value in real_values(field.type, cell) if value)


class DeskSupport(Deciding, Exporting):
    @contextmanager
    def as_seen(self, seen: Seen) -> Iterator[None]:
        """Make the calls inside as one, unless the entities have been regrouped since a person saw them."""
        with self.together():
            self._check_unchanged(seen)
            yield

    def items_left(self) -> int:
        """Like `decided_today`, quick enough to ask after every decision. `summary` counts every record."""
        return self._store.derived.queue_length()

    def decided_today(self) -> int:
        midnight = datetime.combine(date.today(), time.min).astimezone(UTC)
        return self._store.log.answers_since(0, midnight.isoformat(timespec="seconds"))

    def notes_on(self, refs: Iterable[Ref]) -> list[Action]:
        """The decisions in force on these entities that carry a note, newest first."""
        log = self._store.log
        with self._store.connection.reading():
            records = [record for entity in self._entities(refs) for record in entity.members]
            numbers = {each.action for each in log.judgements(records)} | {each.action for each in log.locks(records)}
            actions = map(log.action, sorted(numbers, reverse=True))
            return [action for action in actions if action and action.note]

    def write_rules(self, rules: Rules, path: str | PathLike[str]) -> None:
        """Save rules as a TOML file. The workspace's own rules stay as they are."""
        self.check_destination(path)
        try:
            Path(path).write_text(rules.to_toml(), "utf-8")
        except OSError as error:
            raise StewardError(f"{Path(path).name} could not be saved: {error.strerror}.") from error
