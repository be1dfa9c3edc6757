"""The screens of an open workspace, of which each kind of record has its own."""

from typing import TypeVar, cast

from steward.gui.backend import Backend
from steward.gui.screens.rules.screen import RulesScreen
from steward.gui.shared.screen import Routes, Screen

S = TypeVar("S", bound=Screen)


class Screens:
    """Makes each screen when it is first wanted, since making them all would hold up the window."""

    def __init__(self, backend: Backend, routes: Routes) -> None:
        self._backend, self._routes = backend, routes
        self._made: dict[tuple[type[Screen], str], Screen] = {}

    def get(self, screen: type[S]) -> S:
        """Return a screen for the kind that the window works on."""
        key = screen, "" if screen.shows_every_kind else self._backend.kind
        if key not in self._made:
            self._made[key] = screen(self._backend, self._routes)
            self._routes.screens.addWidget(self._made[key])
        return cast(S, self._made[key])

    def changed_rules(self) -> dict[str, RulesScreen]:
        """Return, by kind, the Rules screens that have changes which are not applied."""
        return {
            kind: each for (_, kind), each in self._made.items() if isinstance(each, RulesScreen) and each.has_changes
        }

    def take_over_rules(self, other: "Screens") -> None:
        """Go on with every kind's unapplied changes to the rules."""
        present = self._backend.kind
        for kind, rules in other.changed_rules().items():
            self._backend.work_on(kind)
            self.get(RulesScreen).take_over(rules)
        self._backend.work_on(present)
