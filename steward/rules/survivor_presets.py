"""The ready answers to "which record survives?"."""

from functools import cache
from typing import NamedTuple

from steward.rules.survivorship import USUAL_BEST_RECORD, BestRecord, Criterion, Order
from steward.support.data_files import resource_toml
from steward.support.errors import StewardError


class SurvivorPreset(NamedTuple):
    """Some criteria that go before the usual ones."""

    title: str
    meaning: str
    first: list[Order]

    @property
    def order(self) -> list[Order]:
        """Return all its criteria."""
        return list(dict.fromkeys([*self.first, *(each.by for each in USUAL_BEST_RECORD.order)]))

    def applied_to(self, best: BestRecord) -> BestRecord:
        """Return `best` with this order. Its points stay, and so do the columns that a steward named."""
        named = {each.by: each for each in best.order}
        return best.model_copy(update={"order": [named.get(by) or Criterion(by=by) for by in self.order]})


@cache
def survivor_presets() -> dict[str, SurvivorPreset]:
    """Return the presets by name."""
    return {name: SurvivorPreset(**entry) for name, entry in resource_toml("presets/survivors").items()}


def survivor_preset(name: str) -> SurvivorPreset:
    """Return a preset. Raise `StewardError` if there is none of that name."""
    if name not in survivor_presets():
        raise StewardError(f"There is no survivor preset called “{name}”. Choose {', '.join(survivor_presets())}.")
    return survivor_presets()[name]


def preset_name_of(best: BestRecord) -> str | None:
    """Return the name of the preset that has this order, or None."""
    order = [each.by for each in best.order]
    return next((name for name, each in survivor_presets().items() if each.order == order), None)
