"""A workspace's rules: one validated model, kept in the workspace and saved or loaded as TOML."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from steward.errors import StewardError
from steward.shipped import resource_path, resource_toml

Share = Annotated[float, Field(gt=0, le=1)]
Method = Literal["exact", "soundex", "metaphone", "levenshtein", "hamming", "jaro_winkler", "token", "affine_gap"]
EQUALITY_METHODS = ("exact", "soundex", "metaphone")
DISTANCE_METHODS = ("levenshtein", "hamming", "affine_gap")


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class Term(_Model):
    """A field, or a part of it, and how two of its values are compared."""

    field: str
    method: Method = "exact"
    first: Annotated[int, Field(ge=1)] | None = None
    last: Annotated[int, Field(ge=1)] | None = None
    part: Literal["mailbox", "domain"] | None = None
    verified: bool = False

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.first and self.last:
            raise ValueError("give `first` or `last`, not both")
        if (self.part or self.verified) and self.field != "email":
            raise ValueError("`part` and `verified` apply only to email")
        return self


class Condition(Term):
    max_distance: Annotated[float, Field(ge=0)] | None = None
    min_similarity: Share | None = None

    @model_validator(mode="after")
    def _threshold_fits(self) -> Self:
        given = (self.max_distance is not None) + (self.min_similarity is not None)
        if self.method in EQUALITY_METHODS:
            if given:
                raise ValueError(f"{self.method} takes no threshold")
        elif self.method not in DISTANCE_METHODS and (self.min_similarity is None or given > 1):
            raise ValueError(f"{self.method} needs `min_similarity`, and no `max_distance`")
        elif given != 1:
            raise ValueError(f"{self.method} needs either `max_distance` or `min_similarity`")
        return self


class WeightedTerm(Term):
    method: Method = "jaro_winkler"
    weight: Annotated[float, Field(gt=0)] = 1.0


class _Thresholds(_Model):
    merge_at: Share
    review_at: Share

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.review_at > self.merge_at:
            raise ValueError("`review_at` cannot be above `merge_at`")
        return self


class LearnedStep(_Thresholds):
    type: Literal["learned"] = "learned"
    name: str = "Learned model"
    then: Literal["merge", "review"] = "merge"
    merge_at: Annotated[float, Field(ge=0.5, le=1)] = 0.9
    review_at: Annotated[float, Field(ge=0.01, le=1)] = 0.05


class ConditionsStep(_Model):
    type: Literal["conditions"] = "conditions"
    name: str
    then: Literal["merge", "review"] = "merge"
    conditions: Annotated[list[Condition], Field(min_length=1)]


class WeightedStep(_Thresholds):
    type: Literal["weighted"] = "weighted"
    name: str
    then: Literal["merge", "review"] = "merge"
    fields: Annotated[list[WeightedTerm], Field(min_length=1)]


Step = Annotated[LearnedStep | ConditionsStep | WeightedStep, Field(discriminator="type")]


class Matching(_Model):
    across_sources_only: bool = False
    duplicate_free_sources: list[str] = []
    subdomains_are_one_account: bool = True
    not_compared: list[str] = []
    not_cleaned: list[str] = []
    ignored_values: dict[str, list[str]] = {}
    """By field, values that give no evidence, beyond those found from the data."""
    trusted_values: dict[str, list[str]] = {}
    """By field, values that give evidence although many records share them."""
    steps: Annotated[list[Step], Field(min_length=1)] = [LearnedStep()]

    @model_validator(mode="after")
    def _learns_once(self) -> Self:
        if sum(isinstance(step, LearnedStep) for step in self.steps) > 1:
            raise ValueError("only one of the steps can be the learned model")
        return self

    @property
    def learned(self) -> LearnedStep | None:
        return next((step for step in self.steps if isinstance(step, LearnedStep)), None)


class Rules(_Model):
    matching: Matching = Matching()

    @classmethod
    def load(cls, path: Path) -> "Rules":
        try:
            return cls.from_toml(path.read_text("utf-8-sig"))
        except OSError as error:
            raise StewardError(f"Cannot read {path}: {error.strerror}.") from error
        except UnicodeDecodeError as error:
            raise StewardError(f"Cannot read {path.name}: save it as UTF-8 text.") from error

    @classmethod
    def from_toml(cls, text: str) -> "Rules":
        try:
            return cls.from_dict(tomllib.loads(text))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise StewardError(f"The rules are not valid TOML: {error}.") from error

    @classmethod
    def from_dict(cls, content: dict[str, object]) -> "Rules":
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            raise StewardError(_first_fault(error)) from error

    def with_preset(self, name: str) -> "Rules":
        """These rules with a preset's steps."""
        if name not in preset_titles():
            raise StewardError(f"There is no preset called “{name}”. Choose {', '.join(preset_titles())}.")
        steps = Rules.load(resource_path(f"presets/{name}.toml")).matching.steps
        return self.with_matching(steps=steps)

    def with_matching(self, **changes: object) -> "Rules":
        return self.model_copy(update={"matching": self.matching.model_copy(update=changes)})

    def to_toml(self) -> str:
        return tomli_w.dumps(self.model_dump(exclude_none=True))

    def check_names(self, fields: Collection[str], sources: Collection[str]) -> None:
        """Refuse a field or source that the workspace lacks: a misspelt rule would silently never apply."""
        matching = self.matching
        named = [
            (key, field)
            for key in ("not_compared", "not_cleaned", "ignored_values", "trusted_values")
            for field in getattr(matching, key)
        ]
        for number, step in enumerate(matching.steps, 1):
            key = "fields" if isinstance(step, WeightedStep) else "conditions"
            named += [(f"steps[{number}].{key}[{n}].field", term.field) for n, term in enumerate(terms_of(step), 1)]
        for key, field in named:
            if field not in fields:
                raise StewardError(f"The rules are not valid at matching.{key}: there is no field called “{field}”.")
        for source in matching.duplicate_free_sources:
            if source not in sources:
                raise StewardError(
                    f"The rules are not valid at matching.duplicate_free_sources: there is no source called “{source}”."
                )


def terms_of(step: Step) -> list[Term]:
    if isinstance(step, LearnedStep):
        return []
    return list(step.fields if isinstance(step, WeightedStep) else step.conditions)


def preset_titles() -> dict[str, str]:
    return dict(resource_toml("presets/index"))


def _first_fault(error: ValidationError) -> str:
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
