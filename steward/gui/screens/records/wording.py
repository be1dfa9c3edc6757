"""The table's values, marks and filters in a steward's words."""

from collections.abc import Mapping

from steward.gui.comparison.wording import STATUSES
from steward.gui.screens.records.query import Query
from steward.gui.shared.entry_wording import name_of
from steward.gui.widgets.text import day, moment, sentence_case
from steward.model.entities import Status
from steward.model.kinds import Field
from steward.rules.filters import HEALTH, LOCKED, SEARCH, STATUS, SUPPRESSED, ColumnFilter
from steward.workspace.entities import GoldenEntity
from steward.workspace.table import RETIRED, View

CATCHING_UP = "The table is still catching up, so nothing was done. Try again in a moment."
CHECKING = "checking…"
NOTHING_FOUND = "Nothing found", "Try fewer words or filters. A search looks in earlier values and retired ids too."
_STATUSES = {status.value: name for status, name in STATUSES.items()} | {RETIRED: "no longer in any source"}
_BLANKS = {SUPPRESSED: "Not suppressed", LOCKED: "Nothing locked", HEALTH: "No issue"}


def value_label(name: str, value: str, fields: Mapping[str, Field]) -> str:
    """Return what a column's value is called. Golden values are shown as they are."""
    if not value:
        return _BLANKS.get(name, "(empty)")
    if name == SUPPRESSED:
        return name_of(value)
    if name == LOCKED:
        return fields[value].label if value in fields else value
    if name == STATUS:
        return sentence_case(_STATUSES.get(value, value))
    return sentence_case(value) if name == HEALTH else value


def cell_text(view: View, position: int, name: str) -> str:
    """Return a cell as it is shown. What is not known yet says so, since a blank would mean that all is well."""
    table = view.table
    if name == HEALTH and not table.has_health:
        return CHECKING
    text = ", ".join(value_label(name, each, table.fields) for each in view.names(position, name))
    return text or (CHECKING if name == SUPPRESSED and not table.is_checked else "")


def is_in_review(view: View, position: int) -> bool:
    return view.cell(position, STATUS) == Status.REVIEW


def marks_in_words(view: View, position: int) -> str:
    """Return what a row's marks mean, or "" if it has none."""
    reasons, locked = (cell_text(view, position, name) for name in (SUPPRESSED, LOCKED))
    sentences = [
        "Checking the suppression lists." if reasons == CHECKING else reasons and f"Suppressed: {reasons}.",
        "Has an open question in Review." if is_in_review(view, position) else "",
        locked and f"Locked: {locked}.",
    ]
    return " ".join(filter(None, sentences))


def reason_for(entity: GoldenEntity, field: Field) -> str:
    """Return why a golden value is what it is."""
    if not (golden := entity.golden.get(field.name)):
        return f"{field.label}: no record has one."
    if lock := golden.lock:
        return f"{field.label}: locked by {lock.author} on {moment(lock.at)}. {lock.note}".strip()
    origin = f", from {golden.record.source}, {day(golden.date)}" if golden.record else ""
    return f"{field.label}: {golden.rule}{origin}."


def query_in_words(query: Query, fields: Mapping[str, Field]) -> dict[str | None, str]:
    """Return what narrows the rows, by column. None stands for a list that another screen asked for."""
    listed: dict[str | None, str] = {None: query.among.title} if query.among else {}
    return listed | {name: _filter_in_words(name, each, fields) for name, each in query.wanted.items()}


def _filter_in_words(name: str, condition: ColumnFilter, fields: Mapping[str, Field]) -> str:
    """Return one column's filter, as in "Country is “DE”"."""
    if name == SEARCH:
        return f"Search for “{condition.words}”"
    if name in _BLANKS and condition in (ColumnFilter(values=[""]), ColumnFilter(filled=False)):
        return _BLANKS[name]
    labelled = {
        key: [each and value_label(name, each, fields) for each in values]
        for key, values in (("values", condition.values), ("except_values", condition.except_values))
        if values
    }
    return f"{fields[name].label if name in fields else name} {condition.model_copy(update=labelled).in_words()}"
