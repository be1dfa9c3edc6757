"""Showing what the sources' consent columns say, and taking the steward's answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from steward.consent.reading import Answer, ConsentColumn, ConsentReader, ConsentReaders
from steward.consent.summary import ColumnValues, is_unused_yes_no, summed_up
from steward.fields.consent import LONGEST_VALUE, STATUS, Meaning, consent_key, meaning_called
from steward.model.actions import ActionType
from steward.model.entries import NOT_NOW, OUTSIDE, STANDINGS, ConsentCell, Entry, usual_list
from steward.model.sources import SourceColumn
from steward.support.errors import StewardError
from steward.support.notes import Note
from steward.support.wording import counted, joined
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.core.core import Core, Outcome
from steward.workspace.lists.rereading import follow_new_reading, lift_or_mention, misread_entries
from steward.workspace.planning.consent_values import SAMPLE_ROWS

_MOST_NAMED, _LONGEST_QUOTED = 3, 40


class Meanings:
    """Shows what the sources' consent columns say, and records what a steward says that they mean."""

    def __init__(self, core: Core) -> None:
        self._core, self._store = core, core.store

    def columns(self) -> list[ColumnValues]:
        """Return each consent column's values, then those of the yes/no columns that are not used."""
        store = self._store
        with store.connection.reading():
            readers, found = consent_readers(store), []
            # Values that no record has: in rows that were not imported, or answered for an outside file.
            unstored: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
            in_holds = [(cell, 1) for each in store.lists.holds() if each.is_lasting for cell in each.cells]
            for cell, count in (*in_holds, *((each.cell, 0) for each in readers.answers)):
                column = readers.column_of(cell)
                unstored[cell.source, column.header if column else cell.column][cell.value] += count
            for name, reader in readers.items():
                for column in (*reader.columns, *self._unused_yes_no(reader)):
                    counts = store.versions.count_values(reader.source, column.position)
                    found.append(summed_up(column, [*counts, *unstored.pop((name, column.header), Counter()).items()]))
            for (source, header), values in unstored.items():
                if readers.column_of(ConsentCell(source, header, "")) is None:
                    own = (each for each in readers.answers if each.cell[:2] == (source, header))
                    column = _AbsentColumn(source, 0, SourceColumn(header, STATUS), own)
                    found.append(summed_up(column, values.most_common()))
        return sorted(found, key=lambda each: not each.is_read)

    def unused_columns(self) -> dict[str, list[str]]:
        """Return, by source, the yes/no columns that leave nobody out and that no send list was made with yet."""
        store = self._store
        last = max((each.action for each in store.outputs.comparable_exports() if each.what == "send-list"), default=0)
        seen = store.imports.columns_before(last)
        unused = {
            name: [each.header for each in self._unused_yes_no(reader) if (reader.source.id, each.header) not in seen]
            for name, reader in consent_readers(store).items()
        }
        return {name: headers for name, headers in unused.items() if headers}

    def lists_from_columns(self) -> dict[str, int]:
        """Return, by list, how many records a source's own columns put on it for as long as they say so."""
        fed = Counter[str]()
        with self._store.connection.reading():
            for reader in consent_readers(self._store).values():
                for column in reader.columns:
                    for cell, count in self._store.versions.count_values(reader.source, column.position):
                        if (reason := column.statement(cell).reason) in (*STANDINGS, NOT_NOW):
                            fed[usual_list(reason)] += count
        return dict(+fed)

    def answers(self) -> list[Answer]:
        """Return the answers in force, oldest first."""
        return self._store.answers.in_force()

    def give(self, answers: Iterable[tuple[ConsentCell, Meaning | str]], lift: str = "") -> Outcome:
        """Say what values mean, list those whom they now refuse, and return the action.

        With a reason in `lift`, also lift the entries that only the earlier reading made. Raise `StewardError` if no
        answer is given, or a column or a meaning is unknown.
        """
        store = self._store
        with self._core.write(ActionType.MEANING, lift.strip()) as action:
            before, given = consent_readers(store), []
            for cell, meaning in answers:
                column = before.column_of(cell)
                if cell.source != OUTSIDE and column is None and not self._is_in_a_hold(cell):
                    raise StewardError(f"The source “{cell.source}” has no column “{cell.column}”.")
                named = ConsentCell(cell.source, column.header if column else cell.column, cell.value[:LONGEST_VALUE])
                given.append(Answer(named, column.target if column else STATUS, meaning_called(meaning)))
            if not given:
                raise StewardError("Name a value, and say what it means.")
            store.answers.add(action, given)
            added = follow_new_reading(store, action, before)
            said = [f"{_quoted(each.cell.value)} in “{each.cell.column}” means “{each.meaning}”" for each in given]
            unseen = joined([_quoted(each.value) for each in self._in_no_row(before, given)], _MOST_NAMED)
            sentences = [
                f"From now on, {joined(said, _MOST_NAMED)}.",
                f"No row has {unseen} yet." if unseen else "",
                f"That put {counted(added, 'entry', 'entries')} on the lists." if added else "",
            ]
            lifting = lift_or_mention(store, action, {each.cell[:2] for each in given}, lift.strip())
            return self._core.finish(action, Note(" ".join(filter(None, [*sentences, lifting])), *lifting.needs))

    def misread_entries(self) -> list[Entry]:
        """Return the permanent entries that rest only on cells which are now read another way."""
        with self._store.connection.reading():
            return misread_entries(self._store)

    def keep_entries(self, ids: Sequence[int]) -> Outcome:
        """Confirm entries that `misread_entries` gave, so that it gives them no more, and return the action.

        Raise `StewardError` if an id is unknown.
        """
        with self._core.write(ActionType.KEEP) as action:
            if missing := sorted(set(ids) - {each.id for each in self._store.lists.by_id(ids)}):
                raise StewardError(f"Entry {missing[0]} is not on any list.")
            self._store.lists.confirm(action, ids)
            kept = counted(len(ids), "entry", "entries")
            return self._core.finish(action, f"Kept {kept} that may come from a misreading.")

    def _unused_yes_no(self, reader: ConsentReader) -> list[ConsentColumn]:
        sample = self._store.facts.sample_rows(reader.source, SAMPLE_ROWS)
        return [
            each
            for each in reader.all_columns
            if each.header != reader.source.id_column
            and is_unused_yes_no(each, [row[each.position] for row in sample if each.position < len(row)])
        ]

    def _in_no_row(self, readers: ConsentReaders, answers: Sequence[Answer]) -> list[ConsentCell]:
        """Return the cells that a source's column has never had, which may have been mistyped."""

        @cache
        def keys_in(column: ConsentColumn) -> set[str]:
            counts = self._store.versions.count_values(readers[column.source].source, column.position)
            return {consent_key(cell) for cell, _ in counts}

        named = ((each.cell, readers.column_of(each.cell)) for each in answers)
        return [cell for cell, column in named if column and consent_key(cell.value) not in keys_in(column)]

    def _is_in_a_hold(self, cell: ConsentCell) -> bool:
        """Return whether a hold waits for an answer about the cell's column, though its import has been undone."""
        return any(each[:2] == cell[:2] for hold in self._store.lists.holds() for each in hold.cells)


class _AbsentColumn(ConsentColumn):
    """A column whose file is not at hand, so that only the steward's answers give its values a meaning."""

    def usual_meaning(self, cell: str) -> Meaning | None:
        """Return None, since there is no mapping to take a usual meaning from."""
        return None


def _quoted(value: str) -> str:
    """Return a value for a message. It is never cut short, since an erasure would not find the part."""
    return "a blank" if not value else f"“{value}”" if len(value) <= _LONGEST_QUOTED else "a long value"
