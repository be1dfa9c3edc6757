"""The rules for matching: a cascade of steps, and what it may look at."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from steward.rules.base import Model, Named

Share = Annotated[float, Field(gt=0, le=1)]
Method = Literal["exact", "soundex", "metaphone", "levenshtein", "hamming", "jaro_winkler", "token", "affine_gap"]
EQUALITY_METHODS = ("exact", "soundex", "metaphone")
DISTANCE_METHODS = ("levenshtein", "hamming", "affine_gap")


class Term(Model):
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
    """A term that two records must agree on, exactly or within a threshold."""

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
    """A term whose similarity counts towards a weighted score."""

    method: Method = "jaro_winkler"
    weight: Annotated[float, Field(gt=0)] = 1.0


class _Thresholds(Model):
    merge_at: Share
    review_at: Share

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.review_at > self.merge_at:
            raise ValueError("`review_at` cannot be above `merge_at`")
        return self


class LearnedStep(_Thresholds):
    """The step that scores pairs with the model fitted to the data."""

    type: Literal["learned"] = "learned"
    name: str = "Learned model"
    then: Literal["merge", "review"] = "merge"
    merge_at: Annotated[float, Field(ge=0.5, le=1)] = 0.9
    review_at: Annotated[float, Field(ge=0.01, le=1)] = 0.05


class ConditionsStep(Model):
    """A step that takes the pairs that meet all its conditions."""

    type: Literal["conditions"] = "conditions"
    name: str
    then: Literal["merge", "review"] = "merge"
    conditions: Annotated[list[Condition], Field(min_length=1)]


class WeightedStep(_Thresholds):
    """A step that scores pairs by the weighted similarity of some fields."""

    type: Literal["weighted"] = "weighted"
    name: str
    then: Literal["merge", "review"] = "merge"
    fields: Annotated[list[WeightedTerm], Field(min_length=1)]


Step = Annotated[LearnedStep | ConditionsStep | WeightedStep, Field(discriminator="type")]


class Matching(Model):
    """The matching steps in order, and the sources, fields and values that they may use."""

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
        """Return the learned step, if there is one."""
        return next((step for step in self.steps if isinstance(step, LearnedStep)), None)

    def named_fields(self) -> Named:
        """Return (key, field) for each field that these rules name."""
        keys = ("not_compared", "not_cleaned", "ignored_values", "trusted_values")
        named = [(key, field) for key in keys for field in getattr(self, key)]
        for number, step in enumerate(self.steps, 1):
            key = "fields" if isinstance(step, WeightedStep) else "conditions"
            named += [(f"steps[{number}].{key}[{n}].field", term.field) for n, term in enumerate(terms_of(step), 1)]
        return named

    def named_sources(self) -> Named:
        """Return (key, source) for each source that these rules name."""
        return [("duplicate_free_sources", source) for source in self.duplicate_free_sources]


def terms_of(step: Step) -> list[Term]:
    """Return a step's conditions or weighted fields. The learned step has none."""
    if isinstance(step, LearnedStep):
        return []
    return list(step.fields if isinstance(step, WeightedStep) else step.conditions)
