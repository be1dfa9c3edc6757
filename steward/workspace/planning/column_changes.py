"""How a file's columns differ from those of its source: which were renamed, and which are missing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from steward.files.vocabulary import words_of
from steward.model.kinds import ABOUT_CONSENT, OWN_TYPES
from steward.model.sources import Source, SourceColumn

_NAME_FIELDS = {"full_name", "first_name", "last_name"}


@dataclass(frozen=True)
class MissingColumn:
    header: str
    is_consent: bool
    candidates: list[str]
    """The file's new columns that it could have become, the likeliest first."""


def same_columns(source: Source, headers: Sequence[str]) -> dict[str, SourceColumn]:
    """By header, the source's column of that name, of that former name, or spelled alike."""
    free = {column.header: column for column in source.columns}
    found = {header: free.pop(header) for header in headers if header in free}
    names = {_spelling(name): each.header for each in free.values() for name in (*each.former, each.header)}
    for header in headers:
        if header not in found and (column := free.pop(names.get(_spelling(header), ""), None)):
            found[header] = column
    return found


@dataclass(frozen=True)
class ColumnChanges:
    source: Source
    mapping: Mapping[str, str]
    """The file's headers, and how each is read."""
    id_column: str | None
    renamed: Mapping[str, str]
    """By the file's header, the column that a steward says it was."""

    def continued(self) -> dict[str, SourceColumn]:
        """By the file's header, the source's column that it carries on."""
        columns = {column.header: column for column in self.source.columns}
        found = same_columns(self.source, list(self.mapping))
        found |= {header: columns[old] for header, old in self.renamed.items() if old in columns}
        new = [header for header in self.mapping if header not in found]
        # Beside a new column of unknown meaning, a recognised one does not show where the consent went.
        has_strangers = any(self._is_stranger(header) for header in new)
        for column in self._gone(found):
            if column.header == self.source.id_column:
                heir = self.id_column if self.id_column in new else None
            elif column.optional or column.target in OWN_TYPES or (column.target in ABOUT_CONSENT and has_strangers):
                heir = None
            else:
                heir = next((header for header in new if self.mapping[header] == column.target), None)
            if heir:
                found[heir] = column
                new.remove(heir)
        return found

    def missing(self, excused: Collection[str] = ()) -> list[MissingColumn]:
        """The columns that a steward must account for before the file is imported."""
        found = self.continued()
        new = [header for header in self.mapping if header not in found]
        return [
            MissingColumn(column.header, column.target in ABOUT_CONSENT, self._candidates(column, new))
            for column in self._gone(found)
            if column.header not in excused and self._matters(column, new)
        ]

    def _gone(self, found: Mapping[str, SourceColumn]) -> list[SourceColumn]:
        present = {column.header for column in found.values()}
        return [column for column in self.source.columns if column.header not in present]

    def _is_stranger(self, header: str) -> bool:
        return self.mapping[header] in OWN_TYPES and header != self.id_column

    def _matters(self, column: SourceColumn, new: list[str]) -> bool:
        if column.header == self.source.id_column:
            return self.id_column is not None  # a file with no ids at all is refused outright
        has_strangers = any(map(self._is_stranger, new))
        if column.target in ABOUT_CONSENT:
            return has_strangers or not column.optional
        if column.optional:
            return False
        given = set(self.mapping.values())
        if column.target in OWN_TYPES:
            # Perhaps the steward had ruled out the very field that its new name suggests.
            is_back = column.guessed not in OWN_TYPES and any(self.mapping[each] == column.guessed for each in new)
            return column.target == "identifier" or has_strangers or is_back
        if "full_name" in given or {"first_name", "last_name"} <= given:
            given |= _NAME_FIELDS
        field = self.source.kind.fields.get(column.target)
        return column.target not in given or bool(field and field.several)

    def _candidates(self, column: SourceColumn, new: list[str]) -> list[str]:
        place = self.source.columns.index(column)
        places = {header: position for position, header in enumerate(self.mapping)}
        # A consent column keeps its own reading: "Opted in" is not "Opted out" renamed.
        possible = [each for each in new if self.mapping[each] not in set(ABOUT_CONSENT) - {column.target}]
        return sorted(possible, key=lambda each: (self.mapping[each] != column.guessed, abs(places[each] - place)))


def _spelling(header: str) -> str:
    return "".join(words_of(header)) or header
