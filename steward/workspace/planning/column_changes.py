"""How a file's columns differ from those of its source: which were renamed, and which are missing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from steward.fields.remarks import SECTION
from steward.files.vocabulary import words_of
from steward.model.kinds import ABOUT_CONSENT, OWN_TYPES
from steward.model.sources import Source, SourceColumn

NAME_FIELDS = {"full_name", "first_name", "last_name"}


@dataclass(frozen=True)
class MissingColumn:
    """A column that the source has and the file lacks."""

    header: str
    is_consent: bool
    candidates: list[str]
    """The file's new columns that it could have become, the likeliest first."""


def same_columns(source: Source, headers: Sequence[str]) -> dict[str, SourceColumn]:
    """Return, by header, the source's column of that name, of that former name, or spelled alike."""
    free = {column.header: column for column in source.columns}
    found = {header: free.pop(header) for header in headers if header in free}
    names = {_spelling(name): each.header for each in free.values() for name in (*each.former, each.header)}
    for header in headers:
        if header not in found and (column := free.pop(names.get(_spelling(header), ""), None)):
            found[header] = column
    return found


def with_implied_names(fields: set[str]) -> set[str]:
    """Return the fields, with all the name fields if they give a whole name in one column or in two."""
    return fields | NAME_FIELDS if "full_name" in fields or {"first_name", "last_name"} <= fields else fields


@dataclass(frozen=True)
class ColumnChanges:
    """A comparison of a file's columns with those of its source."""

    source: Source
    mapping: Mapping[str, str]
    """The file's headers, and how each is read."""
    id_column: str | None
    renamed: Mapping[str, str]
    """By the file's header, the column that a steward says it was."""

    def continued(self) -> dict[str, SourceColumn]:
        """Return, by the file's header, the source's column that it continues."""
        columns = {column.header: column for column in self.source.columns}
        found = same_columns(self.source, list(self.mapping))
        found |= {header: columns[old] for header, old in self.renamed.items() if old in columns}
        new = [header for header in self.mapping if header not in found]
        # Beside a new column of unknown meaning, a recognised one does not show where the consent went.
        has_unknown = any(self._is_unknown(header) for header in new)
        for column in self._gone(found):
            if column.header == self.source.id_column:
                successor = self.id_column if self.id_column in new else None
            elif (
                column.optional
                or column.header == SECTION
                or column.target in OWN_TYPES
                or (column.target in ABOUT_CONSENT and has_unknown)
            ):
                successor = None
            else:
                successor = next(
                    (each for each in new if each != SECTION and self.mapping[each] == column.target), None
                )
            if successor:
                found[successor] = column
                new.remove(successor)
        return found

    def missing(self, accepted: Collection[str] = ()) -> list[MissingColumn]:
        """Return the columns that a steward must account for before the import, except those already `accepted`."""
        found = self.continued()
        new = [header for header in self.mapping if header not in found]
        return [
            MissingColumn(column.header, column.target in ABOUT_CONSENT, self._candidates(column, new))
            for column in self._gone(found)
            if column.header not in accepted and self._needs_an_answer(column, new)
        ]

    def _gone(self, found: Mapping[str, SourceColumn]) -> list[SourceColumn]:
        present = {column.header for column in found.values()}
        return [column for column in self.source.columns if column.header not in present]

    def _is_unknown(self, header: str) -> bool:
        return self.mapping[header] in OWN_TYPES and header != self.id_column

    def _needs_an_answer(self, column: SourceColumn, new: list[str]) -> bool:
        if column.header == self.source.id_column:
            return self.id_column is not None  # a file with no ids at all is refused outright
        if column.header == SECTION:
            return False  # it is no column of the file's own
        has_unknown = any(map(self._is_unknown, new))
        if column.target in ABOUT_CONSENT:
            return has_unknown or not column.optional
        if column.optional:
            return False
        if column.target in OWN_TYPES:
            # Perhaps the steward had ruled out the very field that its new name suggests.
            is_back = column.guessed not in OWN_TYPES and any(self.mapping[each] == column.guessed for each in new)
            return column.target == "identifier" or has_unknown or is_back
        field = self.source.kind.fields.get(column.target)
        return column.target not in with_implied_names(set(self.mapping.values())) or bool(field and field.several)

    def _candidates(self, column: SourceColumn, new: list[str]) -> list[str]:
        """Return the new headers that a column could have been renamed to, the likeliest first."""
        place = self.source.columns.index(column)
        places = {header: position for position, header in enumerate(self.mapping)}
        # A consent column keeps its own reading: "Opted in" is not "Opted out" renamed.
        possible = [each for each in new if self.mapping[each] not in set(ABOUT_CONSENT) - {column.target}]
        return sorted(possible, key=lambda each: (self.mapping[each] != column.guessed, abs(places[each] - place)))


def _spelling(header: str) -> str:
    return "".join(words_of(header)) or header
