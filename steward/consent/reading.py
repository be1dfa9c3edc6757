"""Reading a source's consent columns: by the steward's answers first, and else by the usual meanings."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from steward.fields.call_remarks import asks_not_to_call
from steward.fields.consent import (
    BLANK,
    LONGEST_VALUE,
    MAILING_STATUS,
    OPTED_IN,
    STATUS,
    Meaning,
    consent_key,
    is_passing_failure,
    usual_meaning,
)
from steward.fields.flags import read_flag, word_key
from steward.fields.glued_refusals import has_glued_refusal
from steward.fields.refusals import may_refuse
from steward.fields.remarks import SECTION, has_remark, title_meaning
from steward.model.entries import NO_CALLS, NO_OPT_IN, NOT_NOW, OUTSIDE, UNKNOWN, ConsentCell
from steward.model.kinds import ABOUT_CONSENT
from steward.model.sources import Source, SourceColumn

_REASONS = {
    None: UNKNOWN,
    Meaning.DECEASED: "deceased",
    Meaning.NEVER: "unsubscribe",
    Meaning.BOUNCED: "bounce",
    Meaning.NOT_NOW: NOT_NOW,
    Meaning.DISQUALIFIED: "disqualified",
    Meaning.COMPETITOR: "competitor",
    Meaning.CUSTOMER: "customer",
    Meaning.OPPORTUNITY: "opportunity",
    Meaning.NEEDS_A_YES: NO_OPT_IN,
}
_REASONS_FOR_CALLS = _REASONS | {None: NO_CALLS, Meaning.NEVER: "do-not-call", Meaning.NOT_NOW: NO_CALLS}
_ABOUT_A_BOUNCE = re.compile(r"bounced?(reason|type|cause)")
BOUNCE_REASON = "Bounce reason"
"""The column of a cell that says why a listed address failed."""


class Answer(NamedTuple):
    """What a steward said that one value in a consent column means."""

    cell: ConsentCell
    target: str
    """What the column was mapped to when the answer was given."""
    meaning: Meaning


class Statement(NamedTuple):
    """What one cell says."""

    cell: ConsentCell
    meaning: Meaning | None
    reason: str
    """Why it keeps its person from a send list, or ""."""
    is_a_yes: bool
    """Whether it gives consent. "Not opted out" does not."""


class ConsentColumn:
    """Reads the cells of one column of a source, by the steward's answers or else by the usual meanings."""

    def __init__(self, source: str, position: int, column: SourceColumn, answers: Iterable[Answer]) -> None:
        self.source, self.position, self.header, self.target = source, position, column.header, column.target
        self.has_remarks = column.has_remarks
        # An answer under "Opted out" must not outlast the news that the column means the opposite.
        self.answers = {
            consent_key(each.cell.value): each
            for each in answers
            if each.target == self.target or each.target == STATUS or each.target not in ABOUT_CONSENT
        }
        self._statements: dict[str, Statement] = {}
        self._says_nothing = Statement(ConsentCell(source, self.header, ""), Meaning.NOTHING, "", False)

    @property
    def is_read(self) -> bool:
        """Return whether the column counts for consent: it is mapped as such, has remarks, or has an answer."""
        return self.target in ABOUT_CONSENT or self.has_remarks or bool(self.answers)

    @property
    def is_free_text(self) -> bool:
        """Return whether it holds tags, notes or names, of which only a few bear on consent."""
        return self.target == STATUS or self.has_remarks

    def statement(self, cell: str) -> Statement:
        """Return what a cell of this column says."""
        if cell not in self._statements and self.has_remarks and self._is_ordinary(cell):
            self._statements[cell] = self._says_nothing
        if cell not in self._statements:
            answer = self.answers.get(consent_key(cell))
            meaning = answer.meaning if answer else self.usual_meaning(cell)
            is_a_yes = meaning == Meaning.MAY_MAIL and (bool(answer) or self.target in (OPTED_IN, MAILING_STATUS))
            written = ConsentCell(self.source, self.header, cell.strip()[:LONGEST_VALUE])
            reason = reason_for(meaning, is_of_calls := self._is_about_calls(cell))
            self._statements[cell] = Statement(written, meaning, reason, is_a_yes and not is_of_calls)
        return self._statements[cell]

    def usual_meaning(self, cell: str) -> Meaning | None:
        """Return what a cell that has no answer of its own means, or None if that is not known."""
        if self.target in ABOUT_CONSENT:
            usual = usual_meaning(self.target, self.header, cell)
            return title_meaning(cell, usual) if self.header == SECTION else usual
        if self.has_remarks and (has_remark(self.target, cell) or asks_not_to_call(self.target, cell)):
            return None  # it may be about someone else, or be a real name after all
        if not (self.answers and self.target == "flag") or consent_key(cell) == BLANK:
            return Meaning.NOTHING
        # In a yes/no column that the steward has put to use, "ja" goes with her answer for "x".
        alike = {each.meaning for each in self.answers.values() if read_flag(each.cell.value) == read_flag(cell)}
        return None if read_flag(cell) is None or len(alike) > 1 else next(iter(alike), Meaning.NOTHING)

    def _is_about_calls(self, cell: str) -> bool:
        return self.target == "do_not_call" or (
            asks_not_to_call(self.target, cell) and not has_remark(self.target, cell)
        )

    def _is_ordinary(self, cell: str) -> bool:
        """Return whether a cell is one of the many names around a few remarks, which need no closer reading."""
        is_answered = bool(self.answers) and consent_key(cell) in self.answers
        is_glued = self.target == "email" and has_glued_refusal(cell)
        return not (is_answered or is_glued or may_refuse([cell]) or asks_not_to_call(self.target, cell))


class ConsentReader:
    """The consent columns of one source, or of one outside file."""

    def __init__(self, source: Source, answers: Iterable[Answer]) -> None:
        self.source = source
        own = [(source.column_named(each.cell.column), each) for each in answers if each.cell.source == source.name]
        self.all_columns = [
            ConsentColumn(source.name, position, column, (answer for named, answer in own if named is column))
            for position, column in enumerate(source.columns)
        ]
        self.columns = [each for each in self.all_columns if each.is_read]
        self._named: dict[str, ConsentColumn | None] = {}
        self._bounce_reasons = [
            each.position for each in self.all_columns if _ABOUT_A_BOUNCE.search(word_key(each.header))
        ]

    def statements(self, cells: Sequence[str]) -> list[Statement]:
        """Return what each consent column says of a row, which may lack its last cells."""
        found = [each.statement(cells[each.position] if each.position < len(cells) else "") for each in self.columns]
        if any(is_passing_failure(cells[each]) for each in self._bounce_reasons if each < len(cells) and cells[each]):
            return [
                each._replace(meaning=Meaning.NOTHING, reason="") if each.reason == "bounce" else each for each in found
            ]
        return found

    @cached_property
    def positions(self) -> list[int]:
        """Return the positions of the only cells that `statements` reads."""
        return sorted({*(each.position for each in self.columns), *self._bounce_reasons})

    def states_a_reason(self, cells: Sequence[str]) -> bool:
        """Return whether a row that has these cells at `positions` could hold someone back."""
        row = [""] * len(self.all_columns)
        for position, cell in zip(self.positions, cells, strict=True):
            row[position] = cell
        return any(each.reason for each in self.statements(row))

    def may_give(self, reasons: Collection[str], rows: Sequence[Sequence[str]]) -> list[int]:
        """Return the positions of the rows with a cell that gives one of the reasons. `statements` may excuse it."""
        found: set[int] = set()
        for column in self.columns:
            cells = [row[column.position] if column.position < len(row) else "" for row in rows]
            giving = {cell for cell in set(cells) if column.statement(cell).reason in reasons}
            found.update(number for number, cell in enumerate(cells) if cell in giving)
        return sorted(found)

    def column_named(self, header: str) -> ConsentColumn | None:
        """Return the column with this header, whether or not it is read, or None if there is none."""
        if header not in self._named:
            column = self.source.column_named(header)
            self._named[header] = self.all_columns[self.source.columns.index(column)] if column else None
        return self._named[header]

    def reads_like(self, other: "ConsentReader") -> bool:
        """Return whether another reader reads the same columns in the same way."""

        def settings(reader: ConsentReader) -> list[object]:
            return [(each.position, each.target, each.has_remarks, each.answers) for each in reader.columns]

        return settings(self) == settings(other)


class ConsentReaders(dict[str, ConsentReader]):
    """By the name of its source, each reader in a workspace."""

    def __init__(self, sources: Iterable[Source], answers: Sequence[Answer]) -> None:
        super().__init__({source.name: ConsentReader(source, answers) for source in sources})
        self.answers = answers
        self._answered = {_identity(each.cell): each.meaning for each in answers}

    @property
    def read_anything(self) -> bool:
        """Return whether any source has a consent column."""
        return any(reader.columns for reader in self.values())

    def column_of(self, cell: ConsentCell) -> ConsentColumn | None:
        """Return the column that a cell came from, or None if no source has it now."""
        return self[cell.source].column_named(cell.column) if cell.source in self else None

    def reason_today(self, cell: ConsentCell, is_about_calls: bool) -> str | None:
        """Return the reason that a cell gives now, "" for none, or None if it is unknown or its column is gone."""
        if column := self.column_of(cell):
            statement = column.statement(cell.value)
            return statement.reason if statement.meaning else None
        if meaning := self._answered.get(_identity(cell)):
            return reason_for(meaning, is_about_calls)
        is_bounce_reason = cell.source == OUTSIDE and cell.column == BOUNCE_REASON
        return "" if is_bounce_reason and is_passing_failure(cell.value) else None


def reason_for(meaning: Meaning | None, is_about_calls: bool) -> str:
    """Return the reason that a meaning gives for not writing to someone, or for not calling them, or "" for none."""
    return (_REASONS_FOR_CALLS if is_about_calls else _REASONS).get(meaning, "")


def _identity(cell: ConsentCell) -> tuple[str, str, str]:
    return cell.source, cell.column.casefold(), consent_key(cell.value)
