"""Applying the answers in a review sheet."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from steward.fields.text import fold
from steward.files.reading.tables import read_table
from steward.model.actions import ActionType
from steward.model.decisions import Groups, records_in
from steward.support.data_files import words
from steward.support.errors import StewardError
from steward.support.wording import counted
from steward.workspace.core.core import Core
from steward.workspace.entities.service import EntityService
from steward.workspace.review.partitions import LockClashError, judge_partition
from steward.workspace.review.spot_checks import SpotChecks

_HOW = "Name the groups A, B and so on."
# A letter, or a code with a digit in it, such as an id. Neither a zero nor a date is one.
_GROUP_NAME = re.compile(r"(?!0+$|\d+([-./])\d+\1\d+$)((group|person|company|place) )?([^\W\d_]|[\w:.-]*\d[\w:.-]*)")
_COLUMNS = ("item", "record", "answer")


@dataclass
class SheetReport:
    """What became of the items in a review sheet."""

    applied: int = 0
    merged: int = 0
    """Of those applied, the items whose records all became one."""
    unanswered: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    """By item, why its answers were not applied."""

    @property
    def summary(self) -> str:
        """Return the counts as a sentence."""
        outcomes = f"{self.merged:,} merged whole, {self.applied - self.merged:,} split"
        rest = f"{self.unanswered:,} had none, and {len(self.skipped):,} could not be used"
        return f"Applied the answers to {counted(self.applied, 'item')} ({outcomes}); {rest}."


class _NothingToSaveError(Exception):
    """Rolls back a sheet with no usable answer, so that the history gains no empty action."""


class Sheets:
    """Applies the answers that people gave in a review sheet."""

    def __init__(self, core: Core, entities: EntityService, spot_checks: SpotChecks) -> None:
        self._core, self._store = core, core.store
        self._entities, self._spot_checks = entities, spot_checks

    def apply(self, sheet: str | PathLike[str], note: str = "") -> SheetReport:
        """Apply a sheet's answers as one action, and return a report. If none can be used, nothing is logged.

        Within one item, records with equal answers are the same and the others differ. An item whose answers cannot be
        used is skipped. Items may be of any kind. Raise `StewardError` if the file cannot be read as a review sheet.
        """
        path = Path(sheet)
        items, report = _read_answers(path), SheetReport()
        with suppress(_NothingToSaveError), self._core.write(ActionType.SHEET, note) as action:
            kinds = {core.kind.name: self._of_kind(core) for core in self._core.each_kind()}
            open_checks = {frozenset(members) for each in kinds.values() for members in each._spot_checks.latest().open}
            touched: set[int] = set()
            for item, answers in items.items():
                if not any(answer for _, answer in answers):
                    report.unanswered += 1
                    continue
                try:
                    own = kinds[self._entities.kind_of(answers[0][0])]
                    groups = own._groups_from(answers, open_checks, touched)
                    judge_partition(own._store, own._entities, action, groups, {})
                except LockClashError:
                    report.skipped[item] = "Its locked values clash. Decide it in the window."
                except StewardError as error:
                    report.skipped[item] = str(error)
                else:
                    report.applied += 1
                    report.merged += len(groups) == 1
                    touched.update(records_in(groups))
            if not report.applied:
                raise _NothingToSaveError
            self._entities.rebuild_around(touched)
            self._core.finish(action, f"Applied the answers to {counted(report.applied, 'item')} from {path.name}.")
        return report

    def _of_kind(self, core: Core) -> "Sheets":
        return Sheets(core, self._entities.of_kind(core.kind.name), SpotChecks(core))

    def _groups_from(self, answers: list[tuple[str, str]], open_checks: set[frozenset[int]], taken: set[int]) -> Groups:
        """Return the groups that one item's (record, answer) rows make. Raise `StewardError` if they are unusable."""
        answer_of = {self._core.record_id(ref): answer for ref, answer in answers}
        if len(answer_of) < len(answers) or not taken.isdisjoint(answer_of):
            raise StewardError("A record appears twice.")
        entities = self._store.derived.entities_of(answer_of)
        items = {entity.item for entity in entities}
        is_whole = {record for entity in entities for record in entity.members} == answer_of.keys()
        if not is_whole or not (frozenset(answer_of) in open_checks or (len(items) == 1 and None not in items)):
            raise StewardError("It was decided or regrouped after the sheet was made.")
        groups = defaultdict(list)
        for record, answer in sorted(answer_of.items()):
            groups[answer].append(record)
        if groups.pop("", None) and sum(map(len, groups.values())) < 2:
            raise StewardError("Only one of its records has an answer.")
        for answer, group in groups.items():
            _check_is_a_group(answer, len(group))
        return tuple(map(tuple, groups.values()))


def _check_is_a_group(answer: str, records: int) -> None:
    """Raise unless an answer names a group or is a plain verdict. Two equal comments do not say "the same person"."""
    word = fold(answer) if "?" not in answer else ""
    if word in words("flags", "different"):
        if records > 1:
            raise StewardError(f"Several records say “{answer}”, which would merge them. {_HOW}")
    elif word in words("flags", "same"):
        if records == 1:
            raise StewardError(f"Only one record says “{answer}”, which would keep it apart. {_HOW}")
    elif not _GROUP_NAME.fullmatch(answer):
        raise StewardError(f"“{answer[:60]}” reads as a comment, not as a group. {_HOW}")


def _read_answers(path: Path) -> dict[str, list[tuple[str, str]]]:
    """Return, by item, each row's record and answer."""
    table = read_table(path)
    headers = [header.casefold() for header in table.headers]
    if missing := [name for name in _COLUMNS if name not in headers]:
        raise StewardError(f"{path.name} is not a review sheet: it has no “{missing[0]}” column.")
    if table.set_aside:
        raise StewardError(f"Line {table.set_aside[0].line} of {path.name} cannot be read: {table.set_aside[0].reason}")
    items = defaultdict(list)
    for row in table.rows:
        item, record, answer = (row[headers.index(name)].strip() for name in _COLUMNS)
        if answer and not item:
            raise StewardError(f"In {path.name}, the row for {record} has an answer but no item.")
        items[item].append((record, answer.casefold()))
    return items
