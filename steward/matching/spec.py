"""The shipped description of a kind's comparisons, related classes and cautions."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from steward.matching.features import OWN
from steward.model.pairs import Caution
from steward.support.data_files import resource_toml

LevelNames = dict[str, list[str]]
"""Some levels of some comparisons, by the comparison's type."""
_UNLISTED_RATE = 0.0005
"""The chance of a level that a related class's `rates` leave out."""


@dataclass(frozen=True)
class Level:
    """One way in which two values can compare. resources/comparisons.toml explains the attributes."""

    name: str
    m: float
    u: float
    says: str
    reason: str = ""
    rarity: Sequence[str] = ()
    unseen: float = 0.5
    near: bool = False
    given: bool = False
    neutral: bool = False


@dataclass(frozen=True)
class Comparison:
    """How one aspect of two records is compared. Its levels run from the most alike to the least."""

    name: str
    type: str
    """The same as `name`, except for a column that keeps its own header."""
    label: str
    fields: tuple[str, ...]
    levels: tuple[Level, ...]

    @cached_property
    def index(self) -> dict[str, int]:
        """Return each level's position, by its name."""
        return {level.name: position for position, level in enumerate(self.levels)}


@dataclass(frozen=True)
class RelatedClass:
    """A way in which two entities have much in common. resources/kinds/person.toml explains the attributes."""

    name: str
    says: str
    shares: dict[str, float]
    fixed: dict[str, float] = field(default_factory=dict)
    anchor: LevelNames = field(default_factory=dict)
    per_record: float = 0.1
    rates: dict[str, dict[str, float]] = field(default_factory=dict)

    def rates_of(self, comparison: Comparison) -> list[float]:
        """Return the shipped chance of each level of a comparison, among such pairs."""
        return [self.rates[comparison.name].get(level.name, _UNLISTED_RATE) for level in comparison.levels]


@dataclass(frozen=True)
class CautionRule:
    """When a pair may not merge unseen. resources/kinds/person.toml explains the attributes."""

    caution: Caution
    when: LevelNames = field(default_factory=dict)
    only_with: LevelNames = field(default_factory=dict)
    unless: LevelNames = field(default_factory=dict)
    unless_all: LevelNames = field(default_factory=dict)
    settled_by: LevelNames = field(default_factory=dict)
    grave: LevelNames = field(default_factory=dict)
    about: str = ""
    waived_at: float = math.inf
    waived_with: LevelNames = field(default_factory=dict)
    reason: str = ""


@dataclass(frozen=True)
class ImplausibleFit:
    """A fit in which more than the share `over` of the matches show these levels."""

    comparison: str
    levels: list[str]
    over: float
    spoils: list[str] = field(default_factory=list)
    """The other comparisons that cannot be trusted then."""


def comparisons_of(kind: str, own_columns: Mapping[str, str]) -> list[Comparison]:
    """Return a kind's comparisons, then one for each own column."""
    shipped = [_comparison(kind, name) for name in resource_toml(f"kinds/{kind}")["comparisons"]]
    return shipped + [_own_comparison(kind, header, column_type) for header, column_type in own_columns.items()]


@cache
def related_classes(kind: str) -> list[RelatedClass]:
    """Return a kind's related classes."""
    return [RelatedClass(name, **entry) for name, entry in resource_toml(f"kinds/{kind}")["related"].items()]


@cache
def caution_rules(kind: str) -> list[CautionRule]:
    """Return a kind's caution rules, the gravest first."""
    rules = resource_toml(f"kinds/{kind}")["cautions"]
    return [CautionRule(**rule | {"caution": Caution[rule["caution"].upper()]}) for rule in rules]


def implausible_fits(kind: str) -> list[ImplausibleFit]:
    """Return the signs that a fit has taken related pairs of this kind for matches."""
    return [ImplausibleFit(**entry) for entry in resource_toml(f"kinds/{kind}").get("implausible", ())]


@cache
def fingerprint(kind: str) -> str:
    """Return a hash of the data files that describe how a kind is matched."""
    described = json.dumps([resource_toml("comparisons"), resource_toml(f"kinds/{kind}")])
    return hashlib.sha256(described.encode()).hexdigest()


@cache
def _comparison(kind: str, name: str) -> Comparison:
    entry = resource_toml("comparisons")[name]
    changes = resource_toml(f"kinds/{kind}").get("level_changes", {}).get(name, {})
    levels = tuple(Level(level, **values | changes.get(level, {})) for level, values in entry["levels"].items())
    return Comparison(name, name, entry.get("label", ""), tuple(entry.get("fields", ())), levels)


def _own_comparison(kind: str, header: str, column_type: str) -> Comparison:
    levels = _comparison(kind, column_type).levels
    levels = tuple(replace(level, rarity=(OWN + header,)) if level.rarity else level for level in levels)
    return Comparison(OWN + header, column_type, header, (header,), levels)
