"""Which rows of the table are wanted. Facets, bulk edits and exports share it, and a segment is one with a name."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Self

from pydantic import Field, model_validator

from steward.rules.base import Model
from steward.rules.sending import Days
from steward.support.wording import ERASED, joined

STATUS, RECORDS, SUPPRESSED = "status", "record_count", "suppressed"
SOURCE, LOCKED, HEALTH = "in_source", "locked_field", "health_issue"
SEARCH = "any_value"
"""It takes only `words`, which are looked for as the search box does."""
TABLE_COLUMNS = {
    STATUS: "Status",
    RECORDS: "Records",
    SOURCE: "Source",
    SUPPRESSED: "Suppressed",
    LOCKED: "Locked",
    HEALTH: "Health",
}
"""The table's columns that are not golden values, with their labels."""
OF_THE_ACCOUNT = "account."
"""What starts the name of a person's column that is read from their account, as in "account.city"."""
ACCOUNT_NAME, ACCOUNT_LINK, ACCOUNT_ENTITY = "account.name", "account.link", "account.entity_id"
PARENT, ULTIMATE_PARENT, PEOPLE = "linked.parent", "linked.ultimate_parent", "linked.people"
"""A company's columns that come from its links."""


def is_linked(column: str) -> bool:
    """Return whether a column comes through links, and so cannot be edited."""
    return column.startswith(OF_THE_ACCOUNT) or column in (PARENT, ULTIMATE_PARENT, PEOPLE)


def account_column(name: str) -> str:
    """Return what one of a company's columns is called in the table of people."""
    return ACCOUNT_NAME if name == "company" else OF_THE_ACCOUNT + name.removeprefix("linked.")


class ColumnFilter(Model):
    """What a row must have in one column. Every part that is given must hold."""

    values: Annotated[list[str], Field(min_length=1)] | None = None
    """Any of these, as written. "" stands for an empty cell."""
    except_values: Annotated[list[str], Field(min_length=1)] | None = None
    words: str | None = None
    """These whole words, in this order, in any case."""
    filled: bool | None = None
    """A placeholder such as "n/a" counts as empty."""
    at_least: date | int | float | None = None
    at_most: date | int | float | None = None
    last_days: Days | None = None
    """A date that is today, or at most this many days before."""

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise ValueError("say what the column must have, as with `values`, `words` or `filled`")
        return self

    def in_words(self) -> str:
        """Return what it asks, to follow a column's label, as in "is CA or NY"."""
        parts = [
            f"is {_any_of(self.values)}" if self.values else "",
            f"is not {_any_of(self.except_values)}" if self.except_values else "",
            "" if self.words is None else f"has the words “{self.words}”",
            "" if self.filled is None else "is filled" if self.filled else "is empty",
            "" if self.at_least is None else f"is {_shown(self.at_least)} or {_after(self.at_least)}",
            "" if self.at_most is None else f"is {_shown(self.at_most)} or {_before(self.at_most)}",
            "" if self.last_days is None else f"is in the last {self.last_days:,} days",
        ]
        return joined(list(filter(None, parts)))

    def without_values(self, unwanted: Callable[[str], bool]) -> Self:
        """Return this filter with its `unwanted` texts finding nobody. One that was dropped would find everyone."""
        lists = {"values": self.values, "except_values": self.except_values}
        changes: dict[str, object] = {
            key: [ERASED if each and unwanted(each) else each for each in texts]
            for key, texts in lists.items()
            if texts
        }
        return self.model_copy(update=changes | ({"words": ERASED} if self.words and unwanted(self.words) else {}))


Filter = dict[str, ColumnFilter]
"""By column: a field's name, one of `TABLE_COLUMNS`, a linked one, or `SEARCH`. A row must pass them all."""


def _any_of(values: list[str]) -> str:
    named = [f"“{each}”" if each else "empty" for each in values]
    return " or ".join(named if len(named) <= 4 else [*named[:3], f"{len(named) - 3:,} more"])


def _shown(bound: date | float) -> str:
    return bound.isoformat() if isinstance(bound, date) else f"{bound:,.15g}"


def _after(bound: date | float) -> str:
    return "later" if isinstance(bound, date) else "more"


def _before(bound: date | float) -> str:
    return "earlier" if isinstance(bound, date) else "less"
