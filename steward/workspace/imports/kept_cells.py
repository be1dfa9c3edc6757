"""Keeping a record's earlier cells in the columns that a file lacks."""

from collections.abc import Collection

from steward.consent.reading import ConsentReader
from steward.model.row_keys import Cells, trimmed
from steward.model.sources import Source
from steward.support.wording import joined
from steward.workspace.imports.row_identity import has_another_email
from steward.workspace.planning.column_changes import with_implied_names


class KeptCells:
    """The source's columns that a file lacks, except where another now gives the same field."""

    def __init__(self, source: Source, reader: ConsentReader, headers: Collection[str], fields: set[str]) -> None:
        self._source, self._reader = source, reader
        given = with_implied_names(fields - {"email", "phone"})  # each may have several columns
        lacking = (n for n, column in enumerate(source.columns) if column.header not in headers)
        self._positions = [position for position in lacking if source.field_names[position] not in given]

    def notes(self) -> list[str]:
        """Return what the import's report says of those columns."""
        headers = [f"“{self._source.columns[position].header}”" for position in self._positions]
        return [f"This file lacks {joined(headers)}, so the values from earlier imports are kept."] if headers else []

    def completed(self, old: Cells, new: Cells) -> Cells:
        """Return a row's cells, with those that it keeps from the stored version."""
        return _with_cells_of(old, self._still_true(old, new), new)

    def _still_true(self, old: Cells, new: Cells) -> list[int]:
        """Return the kept columns, less any that tell of a bounce if the row has a new address."""
        if not self._positions or not self._reader.columns:
            return self._positions
        stated = zip(self._reader.columns, self._reader.statements(old), strict=True)
        bounced = {column.position for column, each in stated if each.reason == "bounce"}
        is_new = bounced and has_another_email(self._source, old, _with_cells_of(old, self._positions, new))
        return [each for each in self._positions if each not in bounced] if is_new else self._positions


def _with_cells_of(old: Cells, positions: list[int], new: Cells) -> Cells:
    """Return the new cells, with the old ones kept at `positions`."""
    if not positions:
        return new
    cells = new + [""] * (len(old) - len(new))
    for position in positions:
        if position < len(old):
            cells[position] = old[position]
    return trimmed(cells)
