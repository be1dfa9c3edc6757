"""Stewards' names, and which of them are one person. A name is stated, never proven."""

from collections.abc import Iterable
from typing import NamedTuple

from steward.model.actions import Action
from steward.support.errors import StewardError

_LONGEST_NAME = 80


class NameChange(NamedTuple):
    """Whoever was called `former` until a moment is called `name` since."""

    former: str
    name: str
    at: str
    """UTC, in ISO form."""


def checked_name(text: str) -> str:
    """Return a name without stray spaces. Raise `StewardError` if it is blank, too long or not plain text."""
    name = " ".join(text.split())
    if not name or len(name) > _LONGEST_NAME or not name.replace("\u200c", "").isprintable():
        raise StewardError(f"Give a name of 1 to {_LONGEST_NAME} ordinary characters.")
    return name


class Stewards:
    """Tells who is behind a name, through changes of name and whatever its case."""

    def __init__(self, own: str, changes: Iterable[NameChange] = ()) -> None:
        self.own = own
        """The name of whoever is working now."""
        self._changes = sorted(set(changes), key=lambda each: (each.at, each))
        self._spellings = {own.casefold(): own}

    def today(self, name: str, at: str = "") -> str:
        """Return what the steward who had a name at some moment is called now. One steward always gets equal text."""
        for change in self._changes:
            if change.at >= at and change.former.casefold() == name.casefold():
                name = change.name
        return self._spellings.setdefault(name.casefold(), name)

    def behind(self, action: Action) -> str:
        """Return the present name of an action's author."""
        return self.today(action.author, action.at)

    def is_own(self, action: Action) -> bool:
        """Return whether whoever is working now made an action."""
        return self.behind(action) == self.own
