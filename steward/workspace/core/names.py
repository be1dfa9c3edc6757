"""Who is working in a workspace, and who else has."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from steward.fields.text import fold
from steward.model.actions import Action
from steward.model.stewards import NameChange, Stewards, checked_name
from steward.store import Store
from steward.support.errors import StewardError
from steward.workspace.core.own_name import OwnName, login_name

_VARIABLE = "STEWARD_NAME"


class _Identity(NamedTuple):
    name: str
    is_stated: bool
    changes: Sequence[NameChange] = ()
    """Those that this computer knows of, and the workspace may not."""


class Names:
    """Gives the name under which actions are logged.

    It is the first of: the `author` that the workspace was opened with, STEWARD_NAME, a hand-out's own, the one that
    was stated on this computer, and the login name. It is read each time, so that every open window follows a change.
    Without a store, only this computer's name is known.
    """

    def __init__(self, store: Store | None = None, author: str | None = None) -> None:
        self._store, self._author = store, author

    @property
    def own(self) -> str:
        """Return the name of whoever is working now."""
        return self._identity().name

    @property
    def is_stated(self) -> bool:
        """Return whether that name was chosen, and is not just the login name."""
        return self._identity().is_stated

    def seems_someone_else(self, name: str) -> bool:
        """Return whether a new name is likely a colleague's: hand-outs get passed on, and it shares no word."""
        recipient = self._of_the_hand_out()
        return bool(recipient) and set(fold(recipient).split()).isdisjoint(fold(name).split())

    def state(self, name: str, is_someone_else: bool | None = None) -> str:
        """Work under a name from now on, and return it. Work under the last one stays yours, unless `is_someone_else`.

        Left out, that is as it `seems_someone_else`.
        Raise `StewardError` if the name is blank or too long, or a script has set the name.
        """
        name, before = checked_name(name), self.own
        if self._fixed():
            raise StewardError(f"The name “{before}” was set by a script or by {_VARIABLE}, so change it there.")
        is_someone_else = self.seems_someone_else(name) if is_someone_else is None else is_someone_else
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        changes = [] if is_someone_else or name == before else [NameChange(before, name, now)]
        if self._store and self._of_the_hand_out():
            with self._store.connection.writing():
                self._store.names.set_own(name)
                self._store.names.add_changes(changes)
        else:
            OwnName(name=name, changes=[*OwnName.load().changes, *changes]).save()
        return name

    def stewards(self) -> Stewards:
        """Return what tells whose an action is."""
        name, _, changes = self._identity()
        return Stewards(name, [*changes, *(self._store.names.changes() if self._store else ())])

    def everyone(self) -> list[str]:
        """Return the present names of all who have worked here, in alphabetical order."""
        stewards, authors = self.stewards(), self._store.names.authors() if self._store else ()
        return sorted({stewards.today(*each) for each in authors}, key=str.casefold)

    def others(self) -> list[str]:
        """Return `everyone` but whoever is working now."""
        own = self.own
        return [each for each in self.everyone() if each != own]

    def only_by(self, name: str | None, actions: list[Action]) -> list[Action]:
        """Return one steward's among some actions, or all for None. Raise `StewardError` for an unknown name."""
        if name is None:
            return actions
        stewards, known = self.stewards(), self.everyone()
        wanted = next((each for each in known if each.casefold() == name.strip().casefold()), None)
        wanted = (wanted or stewards.today(name.strip())).casefold()
        if wanted not in map(str.casefold, known):
            raise StewardError(f"Nobody called “{name}” has worked here (stewards: {', '.join(known) or 'none yet'}).")
        return [each for each in actions if stewards.behind(each).casefold() == wanted]

    def sign(self) -> str:
        """Return the name for an action that is being written, and let colleagues know of any change to it."""
        name, _, changes = self._identity()
        if changes and self._store:
            self._store.names.add_changes(changes)
        return name

    def _fixed(self) -> str:
        given = os.environ.get(_VARIABLE, "").strip()
        return self._author or (given and checked_name(given))

    def _of_the_hand_out(self) -> str:
        if self._store and (label := self._store.own_hand_out.label):
            return self._store.names.own() or label.to
        return ""

    def _identity(self) -> _Identity:
        given, saved = self._fixed() or self._of_the_hand_out(), OwnName.load()
        if given and given.casefold() != saved.name.casefold():
            return _Identity(given, True)
        return _Identity(given or saved.name or login_name(), bool(saved.name), saved.changes)
