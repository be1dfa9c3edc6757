"""Finding a person in text that is not one of their records."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from steward.fields.email import addresses_in
from steward.fields.phone import numbers_in
from steward.fields.text import fold
from steward.model.kinds import Kind
from steward.model.records import Record
from steward.workspace.core.erased import details_of, names_of

_SHORTEST_NAME = 3


class Identifiers:
    """One person's names, ids and contact details, by which they are recognised in other rows and in free text."""

    def __init__(self, kind: Kind, versions: Sequence[Record]) -> None:
        self.details = {detail for each in versions for detail in details_of(kind, each)}
        self._names = [set(name.split()) for each in versions for name in names_of(kind, each)]
        self._ids = {each.source_id for each in versions} - {""}
        self._written = {written for each in versions for written in _details_as_written(kind, each)}
        name_field = "full_name" if kind.is_of_people else "company"
        names = {text for each in versions for text in (each.label, each.values.get(name_field, ""))}
        self._texts = {*self._written, *self.details, *names}
        self._pattern = _pattern_of(self._texts)
        self._name_parts = {each.values.get(name, "") for each in versions for name in ("first_name", "last_name")}
        self._values = {f" {fold(value)} " for each in versions for value in each.values.values()}

    def also_find(self, texts: Iterable[str], is_only_theirs: Callable[[str], bool]) -> None:
        """Make `replaced` also find a first or last name by itself, and any of these texts, if only they have it."""
        theirs = filter(self.could_be_found_by, {*self._name_parts, *texts} - {""})
        self._pattern = _pattern_of({*self._texts, *filter(is_only_theirs, theirs)})

    def could_be_found_by(self, words: str) -> bool:
        """Return whether an export's filter with these words fits one of their values."""
        return any(f" {fold(words)} " in value for value in self._values)

    def replaced(self, text: str, by: str) -> str:
        """Return a text in which each of their names and contact details is replaced, however it is punctuated."""
        return self._pattern.sub(by, text)

    def are_in(self, cells: Sequence[str]) -> bool:
        """Return whether a row has an id or contact detail of theirs, and their name too if they have one."""
        text = f" {fold(' '.join(cells))} "
        has_detail = any(f" {fold(each)} " in text for each in self._written | self.details)
        has_name = not self._names or any(name <= set(text.split()) for name in self._names)
        return has_name and (has_detail or not self._ids.isdisjoint(cell.strip() for cell in cells))


def _pattern_of(texts: Collection[str]) -> re.Pattern[str]:
    longest_first = sorted(texts, key=len, reverse=True)
    spelled = (
        r"[\W_]*".join(re.findall(r"[^\W_]+", each)) for each in longest_first if len(fold(each)) >= _SHORTEST_NAME
    )
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(spelled) or '(?!)'})(?![^\W_])", re.IGNORECASE)


def _details_as_written(kind: Kind, record: Record) -> Iterator[str]:
    yield from addresses_in(record.values.get("email", ""))
    yield from numbers_in(record.values.get("phone", ""))
    for name in ("linkedin_url", "address", "national_id"):
        if details_of(kind, Record(record.id, record.source, record.source_id, {name: record.values.get(name, "")})):
            yield record.values[name]
