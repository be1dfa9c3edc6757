"""Saved exports: a table's name and options, kept in the rules."""

from dataclasses import fields
from typing import Any

from steward.model.actions import ActionType
from steward.rules.sending import ExportPreset
from steward.support.errors import StewardError
from steward.workspace.core.core import Core, Outcome
from steward.workspace.exports.catalogue import check_options
from steward.workspace.exports.options import checked_options
from steward.workspace.table.segments import Segments

OF_ONE_RUN = ("about", "today")


class Presets:
    """Saves exports with their options, under names."""

    def __init__(self, core: Core, segments: Segments) -> None:
        self._core, self._store, self._segments = core, core.store, segments

    def get(self, name: str) -> tuple[str, dict[str, Any]]:
        """Return a preset's export name and options. Raise `StewardError` if there is no such preset."""
        presets = self._core.rules().exports
        if name not in presets:
            choices = ", ".join(presets) or "none yet"
            raise StewardError(f"There is no saved export called “{name}”. Choose from {choices}.")
        return presets[name].what, presets[name].model_dump(exclude_none=True, exclude={"what"})

    def save(self, name: str, what: str, **options: Any) -> Outcome:
        """Save an export's options in the rules, replacing any preset of that name, and return the action.

        `about` and `today` belong to one run, and are not saved. Raise `StewardError` if the name is blank, the export
        is unknown, it does not take an option, the limit is below 1, or there is no such segment.
        """
        chosen = checked_options(options)
        check_options(what, chosen)
        if chosen.segment is not None:
            self._segments.get(chosen.segment)
        if chosen.limit is not None and chosen.limit < 1:
            raise StewardError("A saved export with that limit would never have a row.")
        if not (name := name.strip()):
            raise StewardError("Give the saved export a name.")
        given = {each.name: value for each in fields(chosen) if (value := getattr(chosen, each.name)) != each.default}
        kept = {key: value for key, value in given.items() if key not in OF_ONE_RUN}
        presets = self._core.rules().exports | {name: ExportPreset(what=what, **kept)}
        return self._set_presets(presets, f"Saved the export's choices as “{name}”.")

    def delete(self, name: str) -> Outcome:
        """Delete a preset, and return the action. Raise `StewardError` if there is no such preset."""
        self.get(name)
        rest = {other: each for other, each in self._core.rules().exports.items() if other != name}
        return self._set_presets(rest, f"Deleted the saved export “{name}”.")

    def _set_presets(self, presets: dict[str, ExportPreset], message: str) -> Outcome:
        with self._core.write(ActionType.RULES) as action:
            self._core.set_rules(action, self._core.rules().model_copy(update={"exports": presets}))
            return self._core.finish(action, message)
