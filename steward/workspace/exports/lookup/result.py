"""What a lookup found, and what each row comes to once a steward has answered some of its questions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from steward.model.records import SEPARATOR
from steward.support.wording import counted
from steward.workspace.exports.lookup.groups import Candidate, RowGroup
from steward.workspace.exports.lookup.known import Known
from steward.workspace.exports.lookup.placing import Scoring
from steward.workspace.exports.lookup.rows import FIRST_ROW, FileRow, LookedUpRow, Match, RowDescriber, Standing
from steward.workspace.lists.outside_files import UNREADABLE, unreadable_rows
from steward.workspace.planning.plan import ImportPlan


class Question(NamedTuple):
    """Whether the row with a number in the saved file, and its duplicates there, are the entity of some records."""

    row: int
    members: tuple[int, ...]


@dataclass(frozen=True)
class LookupReport:
    """A lookup's counts, in rows. Known, possible, new and unreadable add up to those read."""

    read: int
    known: int
    possible: int
    new: int
    unreadable: int
    duplicates: int
    suppressed: int
    notes: list[str]

    @property
    def summary(self) -> str:
        """Return the counts in two sentences."""
        unreadable = f", {self.unreadable:,} unreadable" if self.unreadable else ""
        matches = f"{self.known:,} known, {self.possible:,} possible, {self.new:,} new{unreadable}"
        repeats = counted(self.duplicates, "duplicate")
        return (
            f"{counted(self.read, 'row')} read: {matches}. {self.suppressed:,} suppressed, {repeats} within the file."
        )


@dataclass
class LookupResult:
    """A looked-up file. It lives only in memory, and so do the steward's `answers`."""

    plan: ImportPlan
    campaign: Mapping[str, object]
    revision: int
    file_rows: Sequence[FileRow]
    groups: Sequence[RowGroup]
    known: Mapping[int, Known]
    entity_headers: Sequence[str]
    scoring: Scoring
    notes: list[str]
    answers: dict[Question, bool] = field(default_factory=dict)
    """Set a question to True for the same, or False for different."""

    def questions(self) -> list[Question]:
        """Return the questions that are still open, in the file's order.

        Once a row is settled as someone, its other candidates are asked about only if they opted out.
        """
        return [
            _question(group, each)
            for group in self.groups
            if not group.same
            for same, possible in [self._settled(group)]
            for each in possible
            if not same or self.known[each.entity.id].opt_outs
        ]

    def all_questions(self) -> list[Question]:
        """Return every question, answered or not, in the file's order and with the likeliest candidate first."""
        return [_question(group, each) for group in self.groups if not group.same for each in group.possible]

    def asked_in(self, question: Question) -> tuple[RowGroup, Candidate]:
        """Return the rows and the candidate that a question is about."""
        group = next(each for each in self.groups if each.rows[0] + FIRST_ROW == question.row)
        return group, next(each for each in group.possible if each.entity.members == question.members)

    def rows(self) -> list[LookedUpRow]:
        """Return what each readable row comes to under the answers so far, in the file's order."""
        settled = [(group, *self._settled(group)) for group in self.groups]
        rows_of, rows_unlike = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
        for group, same, _ in settled:
            for each in same:
                rows_of[each.entity.id] += group.rows
            for entity in self._denied(group):
                rows_unlike[entity] += group.rows
        found, describer = list[LookedUpRow](), RowDescriber(self.file_rows, self.known, len(self.entity_headers))
        for group, same, possible in settled:
            together = set(group.rows).union(*(rows_of[each.entity.id] for each in same))
            # Two rows differ if one is someone whom the other was said not to be.
            apart = [*(rows_of[each] for each in self._denied(group)), *(rows_unlike[each.entity.id] for each in same)]
            alike = set(group.alike_rows).difference(together, *apart)
            found += describer.rows_of(Standing(group, same, possible, sorted(together), sorted(alike)))
        return sorted(found, key=lambda row: row.number)

    def report(self) -> LookupReport:
        """Return the counts under the answers so far."""
        rows, unreadable = self.rows(), len(self.plan.table.set_aside)
        counts = Counter(row.match for row in rows)
        matches = counts[Match.KNOWN], counts[Match.POSSIBLE], counts[Match.NEW]
        duplicates, suppressed = sum(bool(row.duplicate_of) for row in rows), sum(bool(row.suppressed) for row in rows)
        return LookupReport(
            len(rows) + unreadable, *matches, unreadable, duplicates, suppressed + unreadable, self.notes
        )

    def table(self) -> tuple[list[str], list[list[str]]]:
        """Return the headers and rows to save: the file's own cells, and then what was found."""
        file = self.plan.table
        added = ["match", "entity_id", "suppressed", *self.entity_headers, "duplicate_of_row", "why"]
        rows = [[*cells, *_cells_of(row)] for cells, row in zip(file.rows, self.rows(), strict=True)]
        rows += [
            [*cells, "", "", UNREADABLE, *[""] * len(self.entity_headers), "", f"Line {each.line}: {each.reason}"]
            for cells, each in zip(unreadable_rows(file), file.set_aside, strict=True)
        ]
        # A file that was looked up before has these headers already, over answers that are out of date.
        added = _apart_from([], added, " (source)")
        return [*_apart_from(added, file.headers, " (in the file)"), *added], rows

    def _denied(self, group: RowGroup) -> list[int]:
        return [each.entity.id for each in group.possible if self.answers.get(_question(group, each)) is False]

    def _settled(self, group: RowGroup) -> tuple[list[Candidate], list[Candidate]]:
        """Return whom a group is, and whom it still may be."""
        said = [(each, self.answers.get(_question(group, each))) for each in group.possible]
        same = [*group.same, *(each for each, answer in said if answer)]
        return sorted(same, key=lambda each: each.entity.id), [each for each, answer in said if answer is None]


def _question(group: RowGroup, candidate: Candidate) -> Question:
    return Question(group.rows[0] + FIRST_ROW, candidate.entity.members)


def _cells_of(row: LookedUpRow) -> list[str]:
    duplicate_of = str(row.duplicate_of or "")
    return [row.match.value, row.entity_id, SEPARATOR.join(row.suppressed), *row.cells, duplicate_of, row.why]


def _apart_from(taken: Iterable[str], headers: Iterable[str], ending: str) -> list[str]:
    """Return the headers, each with the ending if it would otherwise repeat another."""
    used, found = set(taken), []
    for header in headers:
        name = header
        while name in used:
            name += ending
        used.add(name)
        found.append(name)
    return found
