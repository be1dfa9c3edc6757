"""Segments: filters that are saved in the rules under a name."""

from collections.abc import Mapping
from dataclasses import dataclass

from steward.model.actions import ActionType
from steward.model.kinds import Field
from steward.rules.filters import SEARCH, SUPPRESSED, Filter
from steward.support.errors import StewardError
from steward.support.progress import Progress, silent
from steward.support.wording import joined
from steward.table.table import Table
from steward.workspace.core.core import Core, Outcome
from steward.workspace.table.reading import TableReader


@dataclass(frozen=True)
class Segment:
    """A saved filter, with how many pass it today."""

    name: str
    wanted: Filter
    description: str
    rows: int | None
    """None if it names a column that the workspace no longer has."""


class Segments:
    """Saves, counts and deletes segments."""

    def __init__(self, core: Core, reader: TableReader) -> None:
        self._core, self._store = core, core.store
        self._reader = reader

    def get(self, name: str) -> Filter:
        """Return a segment's filter. Raise `StewardError` if there is no such segment."""
        saved = self._core.rules().segments
        return saved[self._saved_name(name) or self._refuse(name)]

    def counted(self, table: Table | None = None, progress: Progress = silent) -> list[Segment]:
        """Return every segment with today's count. Pass a `table` that is at hand, so that only changes are read."""
        with self._store.connection.reading():
            if not (saved := self._core.rules().segments):
                return []
            needs_lists = any(SUPPRESSED in each for each in saved.values())
            table = (self._reader.checked if needs_lists else self._reader.load)(table, progress)
            known = {*table.fields, SEARCH}
            return [
                Segment(
                    name,
                    wanted,
                    described(wanted, table.fields),
                    len(self._reader.view(table, wanted)) if wanted.keys() <= known else None,
                )
                for name, wanted in saved.items()
            ]

    def save(self, name: str, wanted: Filter) -> Outcome:
        """Save a filter under a name, in place of any segment of that name, and return the outcome.

        Raise `StewardError` if the name is blank, the filter is empty, or it names an unknown column.
        """
        with self._core.write(ActionType.RULES) as action:
            if not (name := name.strip()):
                raise StewardError("Give the segment a name.")
            if not wanted:
                raise StewardError("A segment needs a filter. Without one it would hold everyone.")
            self._reader.check(wanted)
            name = self._saved_name(name) or name
            did = "Changed" if name in (saved := self._core.rules().segments) else "Saved"
            return self._set(action, saved | {name: wanted}, f"{did} the segment “{name}”.")

    def delete(self, name: str) -> Outcome:
        """Delete a segment, and return the outcome. Raise `StewardError` if it is unknown or a saved export uses it."""
        with self._core.write(ActionType.RULES) as action:
            rules, name = self._core.rules(), self._saved_name(name) or self._refuse(name)
            if users := [key for key, each in rules.exports.items() if self._saved_name(each.segment or "") == name]:
                named = joined([f"“{each}”" for each in users])
                raise StewardError(f"The segment “{name}” is used by a saved export: {named}. Delete that first.")
            rest = {other: each for other, each in rules.segments.items() if other != name}
            return self._set(action, rest, f"Deleted the segment “{name}”.")

    def _saved_name(self, name: str) -> str:
        """Return the name under which a segment is saved, whatever its case, or ""."""
        saved = self._core.rules().segments
        return (
            name if name in saved else next((each for each in saved if each.casefold() == name.strip().casefold()), "")
        )

    def _refuse(self, name: str) -> str:
        choices = ", ".join(self._core.rules().segments)
        raise StewardError(
            f"There is no segment called “{name}”. " + (f"Choose {choices}." if choices else "None is saved yet.")
        )

    def _set(self, action: int, segments: dict[str, Filter], message: str) -> Outcome:
        self._core.set_rules(action, self._core.rules().model_copy(update={"segments": segments}))
        return self._core.finish(action, message)


def described(wanted: Filter, fields: Mapping[str, Field]) -> str:
    """Return a filter in words, as in "Country is “DE”; Phone is empty"."""
    labels = {SEARCH: "Any value"} | {name: field.label for name, field in fields.items()}
    return "; ".join(f"{labels.get(name, name)} {each.in_words()}" for name, each in wanted.items())
