"""Taking back one change to the rules, or bringing it back, while the later ones stand."""

from functools import cache

from steward.model.kinds import KIND_NAMES
from steward.rules import KindRules, Rules
from steward.rules.changes import Settings, carried_over, changed_places
from steward.store import Store
from steward.support.errors import StewardError


def _in_full(toml: str) -> Settings:
    """Return rules with every default, even a kind's that has none of its own, so that only real changes differ."""
    settings = Rules.from_toml(toml).model_dump(exclude_none=True)
    return settings | {
        "kinds": dict.fromkeys(KIND_NAMES, KindRules().model_dump(exclude_none=True)) | settings["kinds"]
    }


class RuleChanges:
    """The history of the rules. Each action stored them whole, so its change is the difference from those it found."""

    def __init__(self, store: Store) -> None:
        self._log = store.log
        self._texts = store.log.rule_versions()
        self._settings = cache(_in_full)
        self._found: dict[int, str] = {}
        """By action, the rules that were in force when it began."""
        self._undone: set[int] = set()
        switches = store.log.switches_of_rules()
        stored: list[int] = []
        for action in sorted({*self._texts, *switches}):
            if action in switches:
                self._undone ^= {switches[action]}
            else:
                self._found[action] = next((self._texts[n] for n in reversed(stored) if n not in self._undone), "")
            stored += [action] * (action in self._texts)

    def reversed(self, target: int) -> Rules:
        """Return the rules as they are to be once an action is undone, or redone if it is undone now.

        Raise `StewardError` if its change cannot be parted from a later one.
        """
        now = self._settings(self._log.rules())
        first = min({target, *self._undone})
        before, after = (self._replayed(first, undone) for undone in (self._undone, self._undone ^ {target}))
        try:
            return Rules.from_dict(carried_over(before, after, now))
        except StewardError as error:
            raise StewardError(
                f"Action {target} cannot be undone or redone alone, since another change to the rules depends on it. "
                f"{error}"
            ) from error

    def later_on_the_same(self, target: int) -> list[int]:
        """Return the later actions in force that changed any of the same settings."""
        later = [each for each in self._found if each > target and each not in self._undone]
        places = set(changed_places(*self._change(target)))
        return [each for each in later if not places.isdisjoint(changed_places(*self._change(each)))]

    def _change(self, action: int) -> tuple[Settings, Settings]:
        return self._settings(self._found[action]), self._settings(self._texts[action])

    def _replayed(self, first: int, undone: set[int]) -> Settings:
        """Return what the changes from one action on would come to without the `undone` ones."""
        settings = self._settings(self._found[first])
        for action in (each for each in self._found if each >= first and each not in undone):
            settings = carried_over(*self._change(action), settings)
        return settings
