"""What each row of a looked-up file comes to: its match, the reasons that suppress it, and why."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from steward.consent.check import MAY_BE_OPT_OUTS
from steward.consent.verdict import MAY_HAVE_OPTED_OUT
from steward.model.entries import NO_OPT_IN, Entry
from steward.model.records import SEPARATOR, Record, entity_id
from steward.support.wording import joined
from steward.workspace.exports.lookup.groups import Candidate, RowGroup
from steward.workspace.exports.lookup.known import Known
from steward.workspace.lists.outside_files import ERASED_PERSON

FIRST_ROW = 2
"""Rows are numbered as a spreadsheet shows the saved file, under its headers."""
_REFUSALS = frozenset((*MAY_BE_OPT_OUTS, ERASED_PERSON))
_MOST_NAMED = 3


class Match(StrEnum):
    """What an import would make of a row: merge it unseen, ask about it, or add someone."""

    KNOWN = "known"
    POSSIBLE = "possible"
    NEW = "new"


@dataclass(frozen=True)
class LookedUpRow:
    """What became of one row of the file."""

    number: int
    label: str
    match: Match
    entity_id: str
    """Whom it is or, for a possible match, is likeliest to be."""
    suppressed: list[str]
    cells: list[str]
    """One for each of `LookupResult.entity_headers`."""
    duplicate_of: int | None
    """The number of the first row that is the same."""
    why: str


class FileRow(NamedTuple):
    """A row as the matcher read it, and what the consent check says of it alone."""

    record: Record
    suppressed: Sequence[str]
    has_a_yes: bool
    account: Mapping[tuple[int, ...], Sequence[str]]
    """By the entities that it may be taken to be, or none, the cells about the account that it would get."""
    held_by_account: Mapping[tuple[int, ...], Sequence[Entry]]
    """By the entities that it may be taken to be, or none, what would pass to it from accounts."""


class Standing(NamedTuple):
    """Where a group of rows stands after the steward's answers."""

    group: RowGroup
    same: list[Candidate]
    possible: list[Candidate]
    same_rows: list[int]
    """Its own rows, and the others that are the same entity."""
    alike_rows: list[int]


class _Ground(NamedTuple):
    """Reasons that reach a group from someone else, and a sentence that says from whom."""

    reasons: Sequence[str]
    says: str = ""


@dataclass(frozen=True)
class RowDescriber:
    """Turns where a group stands into its rows. `width` is the number of columns about an entity."""

    file_rows: Sequence[FileRow]
    known: Mapping[int, Known]
    width: int

    def rows_of(self, standing: Standing) -> Iterator[LookedUpRow]:
        """Yield each row of a group."""
        shown = standing.same or standing.possible[:1]
        match = Match.KNOWN if standing.same else Match.POSSIBLE if shown else Match.NEW
        columns = zip(*(self.known[each.entity.id].cells for each in shown), strict=True)
        cells = [SEPARATOR.join(filter(None, dict.fromkeys(each))) for each in columns] or [""] * self.width
        entity = entity_id(shown[0].entity.id) if shown else ""
        grounds, why = list(self._grounds(standing)), self._why(standing)
        passed_on = [reason for each in grounds for reason in each.reasons]
        if any(self.file_rows[row].has_a_yes for row in standing.same_rows):
            passed_on = [reason for reason in passed_on if reason != NO_OPT_IN]
        for row in standing.group.rows:
            record, own, _, accounts, by_identity = self.file_rows[row]
            account = accounts.get(tuple(each.entity.id for each in standing.same)) or accounts.get((), ())
            first_of_account = self.width - len(account)
            # Someone who is known keeps the account that they have.
            has_account = standing.same and any(cells[first_of_account:])
            own_cells = cells if has_account or not any(account) else [*cells[:first_of_account], *account]
            held = _held(by_identity, standing.same)
            reasons = list(dict.fromkeys([*own, *passed_on, *(each.reason for each in held)]))
            if MAY_HAVE_OPTED_OUT in reasons and not _REFUSALS.isdisjoint(reasons):
                reasons.remove(MAY_HAVE_OPTED_OUT)
            first = None if standing.same_rows[0] == row else standing.same_rows[0] + FIRST_ROW
            said = [each.says for each in grounds if set(each.reasons).difference(own).intersection(reasons)]
            ties = list(dict.fromkeys(each.tie for each in held))
            said += [f"Suppressed: {joined(ties, _MOST_NAMED)}."] if ties else []
            words = " ".join(filter(None, [why, f"The same as row {first}." if first else "", *said]))
            yield LookedUpRow(row + FIRST_ROW, record.label, match, entity, reasons, own_cells, first, words)

    def _grounds(self, standing: Standing) -> Iterator[_Ground]:
        yield from (_Ground(self.known[each.entity.id].suppressed) for each in standing.same)
        first_with = {tuple(self.file_rows[row].suppressed): row for row in reversed(standing.same_rows)}
        for reasons, row in first_with.items():
            # A bounce is about one address, which a duplicate may not share.
            yield _Ground([each for each in reasons if each != "bounce"], f"Row {row + FIRST_ROW} is suppressed.")
        for each in standing.possible:
            if opt_outs := self.known[each.entity.id].opt_outs:
                says = f"Suppressed in case it is {self._named(each)}."
                yield _Ground([MAY_HAVE_OPTED_OUT] if standing.same else opt_outs, says)
        if refusing := [row for row in standing.alike_rows if not _REFUSALS.isdisjoint(self.file_rows[row].suppressed)]:
            yield _Ground([MAY_HAVE_OPTED_OUT], f"Suppressed in case it is {_rows_named(refusing)}.")

    def _why(self, standing: Standing) -> str:
        group, possible = standing.group, standing.possible
        if standing.same:
            how = "Is" if group.same else "Settled by hand as"
            said = [f"{how} {self._with_evidence(each)}." for each in standing.same]
        elif possible:
            said = [f"May be {self._with_evidence(possible[0])}."]
            said += [f"To check: {possible[0].doubt.rstrip('?.')}."] if possible[0].doubt else []
            said += [f"Or {self._all_named(possible[1:])}."] if possible[1:] else []
        elif group.possible:
            said = [f"Settled by hand as different from {self._all_named(group.possible)}."]
        else:
            said = ["No record is like it."]
        said += [f"May be the same as {_rows_named(standing.alike_rows)}."] if standing.alike_rows else []
        return " ".join(said)

    def _named(self, candidate: Candidate) -> str:
        return f"{self.known[candidate.entity.id].label} ({entity_id(candidate.entity.id)})"

    def _all_named(self, candidates: Iterable[Candidate]) -> str:
        return joined(list(map(self._named, candidates)), _MOST_NAMED)

    def _with_evidence(self, candidate: Candidate) -> str:
        return ": ".join(filter(None, [self._named(candidate), candidate.evidence]))


def _held(by_identity: Mapping[tuple[int, ...], Sequence[Entry]], same: Sequence[Candidate]) -> Sequence[Entry]:
    """Return what passes from accounts to a row that is some entities. If it was settled as several, each counts."""
    ids = tuple(each.entity.id for each in same)
    if ids in by_identity:
        return by_identity[ids]
    return [entry for whom, entries in by_identity.items() if whom and set(whom) <= set(ids) for entry in entries]


def _rows_named(rows: Sequence[int]) -> str:
    return f"row{'s' * (len(rows) > 1)} {joined([str(row + FIRST_ROW) for row in rows], _MOST_NAMED)}"
