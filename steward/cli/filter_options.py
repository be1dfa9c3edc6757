"""The options that choose rows of the table."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from math import isfinite
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import assignments, show_progress, stacked
from steward.support.errors import StewardError

if TYPE_CHECKING:
    from steward.rules.filters import Filter
    from steward.workspace import Workspace
    from steward.workspace.table import View

_ON_A_COLUMN = stacked(
    click.option("--where", metavar="FIELD=WORDS", multiple=True, help="The column has these words."),
    click.option("--is", "is_", metavar="FIELD=VALUE", multiple=True, help="It is this, or any of these, exactly."),
    click.option("--not", "not_", metavar="FIELD=VALUE", multiple=True, help="It is anything but this."),
    click.option("--empty", metavar="FIELD", multiple=True, help="It has no value."),
    click.option("--filled", metavar="FIELD", multiple=True, help="It has a value."),
    click.option("--from", "from_", metavar="FIELD=LOWEST", multiple=True, help="A number, or a day as 2026-01-31."),
)
_HIGHEST = click.option("--to", metavar="FIELD=HIGHEST", multiple=True, help="A number, or a day.")
_OTHERS = stacked(
    click.option("--last-days", metavar="FIELD=DAYS", multiple=True, help="The date is in the last so many days."),
    click.option("--search", help="Any value that they have or had starts with each of these words."),
)
filter_options = stacked(_ON_A_COLUMN, _HIGHEST, _OTHERS)
filters_but_highest = stacked(_ON_A_COLUMN, _OTHERS)
"""For a command in which --to names a person."""
view_options = stacked(filter_options, click.option("--segment", help="They are in this saved segment."))


def chosen_filter(workspace: "Workspace", **given: Any) -> "Filter":
    """Return the filter that `filter_options` give. Raise `StewardError` if they cannot all be met as written."""
    from steward.rules.filters import SEARCH, ColumnFilter

    name_of, columns = workspace.table.rows.name_of, defaultdict[str, dict[str, Any]](dict)

    def pairs(key: str) -> list[tuple[str, str]]:
        option = "--" + key.strip("_").replace("_", "-")
        return [(name_of(name), value) for text in given[key] for name, value in assignments([text], option).items()]

    def set_once(part: str, values: Sequence[tuple[str, object]]) -> None:
        for name, value in values:
            if columns[name].setdefault(part, value) != value:
                raise StewardError(f"Two options ask different things of {name}. For any of several values, use --is.")

    for part, key in (("values", "is_"), ("except_values", "not_")):
        for name, value in pairs(key):
            columns[name].setdefault(part, []).append(value.strip())
    set_once("words", pairs("where") + ([(SEARCH, given["search"])] if given["search"] else []))
    set_once("filled", [(name_of(name), key == "filled") for key in ("empty", "filled") for name in given[key]])
    set_once("at_least", [(name, _bound(value)) for name, value in pairs("from_")])
    set_once("at_most", [(name, _bound(value)) for name, value in pairs("to")])
    set_once("last_days", [(name, _days(value)) for name, value in pairs("last_days")])
    return {name: ColumnFilter(**parts) for name, parts in columns.items()}


def chosen_view(workspace: "Workspace", given: dict[str, Any], **how: Any) -> "View":
    """Return the rows that `view_options` give. `how` has further arguments for `TableReader.view`."""
    table = workspace.table
    among = None if given["segment"] is None else table.rows.entities(table.segments.get(given["segment"]))
    return table.rows.view(wanted=chosen_filter(workspace, **given), among=among, progress=show_progress, **how)


def _bound(text: str) -> date | float:
    # 20260131 would pass for a date too.
    for read in (float, date.fromisoformat):
        try:
            bound = read(text.strip())
        except ValueError:
            continue
        if isinstance(bound, date) or isfinite(bound):
            return bound
    raise StewardError(f"“{text}” is neither a number nor a day. Write a day as year-month-day, such as 2026-01-31.")


def _days(text: str) -> int:
    if not (text.isdecimal() and len(text) < 5):
        raise StewardError(f"“{text}” is not a number of days, from 0 to 9999.")
    return int(text)
