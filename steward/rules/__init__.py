"""A workspace's rules: one validated model, kept in the workspace and saved or loaded as TOML."""

import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache, reduce
from itertools import count, filterfalse
from pathlib import Path
from typing import Annotated

import tomli_w
from pydantic import Field, ValidationError, field_validator

from steward.model.kinds import KIND_NAMES, OTHERS
from steward.rules.base import Model
from steward.rules.cleaning import FieldCleaning, final_replacements
from steward.rules.filters import SEARCH, TABLE_COLUMNS, Filter
from steward.rules.links import Links
from steward.rules.matching import (
    DISTANCE_METHODS,
    EQUALITY_METHODS,
    Condition,
    ConditionsStep,
    LearnedStep,
    Matching,
    Method,
    Step,
    Term,
    WeightedStep,
    terms_of,
)
from steward.rules.refresh import Refresh
from steward.rules.sending import ExportPreset, Sending
from steward.rules.survivorship import Policy, Survivorship
from steward.rules.team import Team
from steward.support.data_files import resource_path, resource_toml
from steward.support.errors import StewardError
from steward.support.named_files import read_text
from steward.support.wording import ERASED

__all__ = [
    "DISTANCE_METHODS",
    "EQUALITY_METHODS",
    "Condition",
    "ConditionsStep",
    "Importing",
    "KindRules",
    "LearnedStep",
    "Matching",
    "Method",
    "Rules",
    "Step",
    "Term",
    "WeightedStep",
    "preset_titles",
    "terms_of",
]


class Importing(Model):
    """The rules for telling a changed row from another person's."""

    same_person_when_email_changes: bool = True


class KindRules(Model):
    """The rules that each kind of record has for itself. Each attribute is a table of the TOML file."""

    matching: Matching = Matching()
    importing: Importing = Importing()
    cleaning: dict[str, FieldCleaning] = {}
    survivorship: Survivorship = Survivorship()
    policies: dict[Annotated[str, Field(pattern=r"\S")], Policy] = {}
    refresh: Refresh = Refresh()
    segments: dict[Annotated[str, Field(pattern=r"\S")], Annotated[Filter, Field(min_length=1)]] = {}
    exports: dict[Annotated[str, Field(pattern=r"\S")], ExportPreset] = {}

    @field_validator("cleaning")
    @classmethod
    def _can_be_followed(cls, cleaning: dict[str, FieldCleaning]) -> dict[str, FieldCleaning]:
        for name, each in cleaning.items():
            final_replacements(name, each.replace)
        return {name: each for name, each in cleaning.items() if each != FieldCleaning()}


class Rules(KindRules):
    """All of a workspace's rules: its main kind's, those for sending, links and the team, and its other kinds'."""

    sending: Sending = Sending()
    links: Links = Links()
    team: Team = Team()
    kinds: dict[str, KindRules] = {}

    @field_validator("kinds")
    @classmethod
    def _without_defaults(cls, kinds: dict[str, KindRules]) -> dict[str, KindRules]:
        if unknown := kinds.keys() - KIND_NAMES:
            raise ValueError(f"there is no kind called “{min(unknown)}”; choose {', '.join(KIND_NAMES)}")
        return {name: each for name, each in kinds.items() if each != KindRules()}

    def for_kind(self, name: str) -> "Rules":
        """Return the rules as they would be in a workspace that held only one of the other kinds."""
        own = dict(self.kinds.get(name) or KindRules())
        return Rules.model_construct(**own, sending=self.sending, links=self.links, team=self.team, kinds={})

    def with_kind(self, name: str, rules: "Rules") -> "Rules":
        """Return these rules with one of the other kinds' replaced by what `for_kind` is then to give."""
        own = KindRules.model_construct(**{key: getattr(rules, key) for key in KindRules.model_fields})
        kinds = self._without_defaults({**self.kinds, name: own})
        return self.model_copy(
            update={"kinds": kinds, "sending": rules.sending, "links": rules.links, "team": rules.team}
        )

    def for_each_kind(self, changed: Callable[["Rules"], "Rules"]) -> "Rules":
        """Return these rules with a change made to every kind's."""
        return reduce(
            lambda rules, name: rules.with_kind(name, changed(rules.for_kind(name))), self.kinds, changed(self)
        )

    @classmethod
    def load(cls, path: Path) -> "Rules":
        """Return the rules in a TOML file. Raise `StewardError` if it cannot be read or they are not valid."""
        return cls.from_toml(read_text(path))

    @classmethod
    @lru_cache(maxsize=8)
    def from_toml(cls, text: str) -> "Rules":
        """Return the rules in a TOML text. Raise `StewardError` if they are not valid."""
        try:
            return cls.from_dict(tomllib.loads(text))
        except (ValueError, RecursionError) as error:
            raise StewardError(f"The rules are not valid TOML: {error}.") from error

    @classmethod
    def from_dict(cls, content: dict[str, object]) -> "Rules":
        """Return the rules in parsed TOML. Raise `StewardError`, naming the key, if they are not valid."""
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            raise StewardError(_describe_first_error(error)) from error

    def with_preset(self, name: str) -> "Rules":
        """Return these rules with a preset's matching steps. Raise `StewardError` if there is no such preset."""
        if name not in preset_titles():
            raise StewardError(f"There is no preset called “{name}”. Choose {', '.join(preset_titles())}.")
        steps = Rules.load(resource_path(f"presets/{name}.toml")).matching.steps
        return self.with_matching(steps=steps)

    def with_matching(self, **changes: object) -> "Rules":
        """Return these rules with some of the matching settings changed. The changes are not validated."""
        return self.model_copy(update={"matching": self.matching.model_copy(update=changes)})

    def with_cleaning(self, changes: Mapping[str, FieldCleaning]) -> "Rules":
        """Return these rules with some fields' cleaning changed. Raise `StewardError` if that is not valid."""
        cleaning = {name: each.model_dump() for name, each in {**self.cleaning, **changes}.items()}
        return self.model_copy(update={"cleaning": Rules.from_dict({"cleaning": cleaning}).cleaning})

    def matches_like(self, other: "Rules") -> bool:
        """Return whether the matcher would do the same under the other rules."""
        ours, theirs = (
            {name: each.replace for name, each in rules.cleaning.items() if each.replace} for rules in (self, other)
        )
        return self.matching == other.matching and ours == theirs and self.links == other.links

    def without_values(self, unwanted: Callable[[str], bool], replaced: Collection[str] = ()) -> "Rules":
        """Return these rules less the `unwanted` values that they quote, and the replacements of or with `replaced`."""
        cleaning = {
            name: each.without_values(lambda value: value in replaced or unwanted(value), unwanted)
            for name, each in self.cleaning.items()
        }
        content = self.with_cleaning(cleaning).model_dump(exclude_none=True)
        for name in ("ignored_values", "trusted_values"):
            for values in content["matching"][name].values():
                values[:] = filterfalse(unwanted, values)
        for choices in (content["survivorship"], *content["policies"].values()):
            best = choices.get("best_record", {})
            for points in best.get("points", {}).values():
                for value in list(filter(unwanted, points)):
                    del points[value]
            for criterion in best.get("order", ()):
                criterion["values"] = [ERASED if unwanted(value) else value for value in criterion["values"]]
        return Rules.from_dict(content)

    def with_presets_cleared(self, unwanted: Callable[[str], bool], reworded: Callable[[str], str]) -> "Rules":
        """Return these rules with presets' and segments' names `reworded`, and `unwanted` filters finding nobody."""
        segments = _free_names(self.segments, reworded)
        presets: dict[str, ExportPreset] = {}
        for name, new_name in _free_names(self.exports, reworded).items():
            preset = self.exports[name]
            changes: dict[str, object] = {
                key: reworded(text) for key in ("owner", "snapshot", "since") if (text := getattr(preset, key))
            }
            if preset.segment:
                changes["segment"] = segments.get(preset.segment) or reworded(preset.segment)
            if preset.where:
                # A filter that was simply dropped would let everyone through.
                changes["where"] = {key: ERASED if unwanted(words) else words for key, words in preset.where.items()}
            presets[new_name] = preset.model_copy(update=changes)
        cleared = {
            segments[name]: {column: each.without_values(unwanted) for column, each in wanted.items()}
            for name, wanted in self.segments.items()
        }
        return self.model_copy(update={"exports": presets, "segments": cleared})

    def to_toml(self) -> str:
        """Return the rules as the text of a TOML file."""
        usual = {"kinds": {}, "links": Links(), "team": Team()}
        unused = {name for name, default in usual.items() if getattr(self, name) == default}
        return tomli_w.dumps(self.model_dump(exclude_none=True, exclude=unused))

    @property
    def appends(self) -> bool:
        """Return whether any field, under any policy, collects its values from earlier versions too."""
        return any(
            rule.rule == "append"
            for each in (self.survivorship, *self.policies.values())
            for rule in each.rules().values()
        )

    def policy(self, name: str | None) -> Policy:
        """Return a policy, or for None the workspace's own rules. Raise `StewardError` if there is no such policy."""
        if name is not None and name not in self.policies:
            choices = f"Choose {', '.join(self.policies)}." if self.policies else "The rules have none yet."
            raise StewardError(f"There is no policy called “{name}”. {choices}")
        return Policy() if name is None else self.policies[name]

    def check_names(
        self, fields: Collection[str], sources: Collection[str], origins: Collection[str], derived: Collection[str] = ()
    ) -> None:
        """Raise `StewardError` for a field or source that the workspace lacks: a misspelt rule would never apply.

        `origins` are the values of the source column, which only survivorship can name. Only cleaning and
        segments can name the `derived` fields.
        """
        choosing = {"survivorship": self.survivorship} | {
            f"policies.{name}": each for name, each in self.policies.items()
        }
        filtered = [(key, name) for key, wanted in self.segments.items() for name in wanted]
        checks = [
            ("matching", self.matching.named_fields(), "field", fields),
            ("matching", self.matching.named_sources(), "source", sources),
            ("segments", filtered, "column", {*fields, *derived, *OTHERS.values(), *TABLE_COLUMNS, SEARCH}),
            ("cleaning", [(name, name) for name in self.cleaning if name not in derived], "field", fields),
            ("refresh", self.refresh.named_fields(), "field", fields),
            *((key, each.named_fields(), "field", fields) for key, each in choosing.items()),
            *((key, each.named_sources(), "source", {*sources, *origins}) for key, each in choosing.items()),
        ]
        for section, named, noun, known in checks:
            for key, name in named:
                if name not in known:
                    raise StewardError(
                        f"The rules are not valid at {section}.{key}: there is no {noun} called “{name}”."
                    )


def preset_titles() -> dict[str, str]:
    """Return the title of each shipped matching preset, by its name."""
    return dict(resource_toml("presets/index"))


def _free_names(names: Iterable[str], reworded: Callable[[str], str]) -> dict[str, str]:
    """Return each name reworded, with a number added where two would become one."""
    new: dict[str, str] = {}
    for name in names:
        numbered = (reworded(name) + f" {number}" * (number > 1) for number in count(1))
        new[name] = next(each for each in numbered if each not in new.values())
    return new


def _describe_first_error(error: ValidationError) -> str:
    fault = error.errors()[0]
    key = ""
    place = fault["loc"]
    for position, part in enumerate(place):
        if isinstance(part, int):
            key += f"[{part + 1}]"
        elif position < 2 or place[position - 2] != "steps":  # pydantic puts the step's type after its number
            key += f".{part}"
    reasons = {
        "extra_forbidden": "there is no such setting",
        "missing": "this setting is needed",
        "union_tag_not_found": "`type` is needed: learned, conditions or weighted",
        "union_tag_invalid": "`type` should be learned, conditions or weighted",
    }
    reason = reasons.get(fault["type"], fault["msg"].removeprefix("Value error, ").replace("Input should", "it should"))
    return f"The rules are not valid at {key.lstrip('.')}: {reason}."
