"""Setting the rule for which record survives, and saying which columns it goes by."""

from typing import NamedTuple

from steward.golden.clues import names_a_stage
from steward.rules import Rules
from steward.rules.survivor_presets import preset_name_of, survivor_preset
from steward.rules.survivorship import CLUES, USUAL_BEST_RECORD, BestRecord, Order
from steward.store.records.samples import sample_of_source
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.wording import joined
from steward.workspace.core.core import Core
from steward.workspace.entities.clue_columns import clue_columns


class ColumnsFound(NamedTuple):
    """The columns that a rule for the surviving record goes by."""

    headers: dict[str, list[str]]
    """For every source, even one that has none."""
    wanted: list[Order]
    """The criteria that they are for: a preset's own, or else all that read columns."""

    @property
    def lacking(self) -> list[str]:
        """Return the sources with no such column."""
        return [source for source, headers in self.headers.items() if self.wanted and not headers]

    @property
    def found_text(self) -> str:
        """Return a sentence that names the columns, or ""."""
        named = [(source, [f"“{each}”" for each in headers]) for source, headers in self.headers.items() if headers]
        parts = [f"{joined(headers, 6)} in {source}" for source, headers in named]
        return f"It goes by {'; '.join(parts)}." if parts else ""

    @property
    def lacking_text(self) -> str:
        """Return a sentence on the sources that have no such column, or ""."""
        what = " or ".join(CLUES[each] for each in self.wanted) if len(self.wanted) < 3 else "such things"
        return f"No column was found for {what} in {joined(self.lacking, 6)}." if self.lacking else ""


class SurvivorRules:
    """Works out rules with a preset for the surviving record. `RulesetService` previews and saves them."""

    def __init__(self, core: Core) -> None:
        self._core, self._store = core, core.store

    def with_preset(self, name: str, column: str | None = None) -> Rules:
        """Return the rules in force with a preset, which reads `column` in the sources that have it.

        Raise `StewardError` if either is unknown, or if no source has a column for a preset that needs one.
        """
        rules, preset = self._core.rules(), survivor_preset(name)
        best = preset.applied_to(rules.survivorship.best_record or USUAL_BEST_RECORD)
        wanted = [each for each in preset.first if each in CLUES]
        if column:
            if not wanted:
                raise StewardError(f"The preset “{name}” takes no column.")
            best = best.reading(wanted[-1], self._core.field(column).name)
        found = self.columns(best)
        if wanted and wanted == preset.first and found.lacking and not found.found_text:
            raise StewardError(f"{found.lacking_text} Name the column.", Setting("column", "NAME"))
        return rules.model_copy(update={"survivorship": rules.survivorship.with_best_record(best)})

    def columns(self, best: BestRecord | None = None) -> ColumnsFound:
        """Return the columns that a rule goes by, or that the one in force does."""
        with self._store.connection.reading():
            best = best or self._core.rules().survivorship.best_record or USUAL_BEST_RECORD
            name, sources = preset_name_of(best), self._core.sources()
            criteria = (name and survivor_preset(name).first) or [each.by for each in best.order]
            wanted = list(dict.fromkeys(each for each in criteria if each in CLUES))
            found, headers = clue_columns(sources, best), {}
            for source in sources:
                columns = [(by, each) for by in wanted for each in found[by][source.name]]
                ids = sample_of_source(self._store.connection, source.id) if "contact" in wanted else []
                sample = list(self._store.facts.records(ids).values())
                # A header such as "Type" or "Id" does not show whether it tells leads from contacts.
                telling = (
                    column.header
                    for by, column in columns
                    if by != "contact" or any(names_a_stage(record, column) for record in sample)
                )
                headers[source.name] = list(dict.fromkeys(telling))
            return ColumnsFound(headers, wanted)
