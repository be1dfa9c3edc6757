"""The rules for which value survives, and the policies that vary them."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from steward.rules.base import Model, Named

RULES = {
    "current": (
        "Current, best spelling",
        "The newest value, in its best spelling. A person's own email and phone beat shared ones.",
    ),
    "newest": ("Newest", "Just as it is written, by the source's own date, not the day of the import."),
    "oldest": ("Oldest", "By the source's own date. A record with no date comes last."),
    "most_frequent": ("Most frequent", "The value that most records have, however they spell it."),
    "longest": ("Longest", "The value with the most characters."),
    "minimum": ("Minimum", "The lowest number, the earliest date, No before Yes, or the first in the alphabet."),
    "maximum": ("Maximum", "The highest number, the latest date, Yes before No, or the last in the alphabet."),
    "best_record": ("From the best record", "From the record that survives, or the next best that has a value."),
    "all": ("All distinct values", "Every different value is kept, side by side."),
    "append": ("Append, with dates", "For events: each is kept with its date, and is never replaced or doubled."),
}
"""By its name in the TOML, each rule's title and meaning in the window. `golden/sort_keys.py` ranks by it."""
RuleName: TypeAlias = Literal[tuple(RULES)]  # type: ignore[valid-type]
ValueType = Literal[
    "name", "email", "phone", "profile", "company", "domain", "address", "date", "flag", "identifier", "text"
]
Order = Literal[
    "values", "score", "newest", "oldest", "lowest_id", "highest_id", "fullest",
    "active", "deal", "owner", "contact", "activity", "created",
]  # fmt: skip
CLUES: dict[Order, str] = {
    "active": "the status",
    "deal": "deals",
    "owner": "the owner",
    "contact": "lead or contact",
    "activity": "the last activity",
    "created": "the date of creation",
}
"""The criteria that find their own columns in each source, with what those columns hold."""


class FieldRule(Model):
    """How the value of a field is chosen and written."""

    rule: RuleName = "current"
    sources: list[str] = []
    """In order of precedence. The rule chooses among the values of the first source that has any."""
    prefer_verified: bool = True
    verified_by: str | None = None
    """A column that says whether, or when, the value was verified. Emails have theirs unasked."""
    dated_by: str | None = None
    """For `append`, the column with each event's date, if it is not the record's own."""
    standardise: bool = False


class Criterion(Model):
    """One way to tell which of two records is better."""

    by: Order
    field: str | None = None
    """For one of `CLUES`: the column to read in the sources that have it, in place of those that would be found."""
    values: list[str] = []
    """For `values`: the best first. Any other value comes last."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.by in CLUES and not self.values:
            return self
        if (self.by == "values") != bool(self.field) or bool(self.field) != bool(self.values):
            raise ValueError('`field` and `values` go together, and only with by = "values"')
        return self


class BestRecord(Model):
    """How an entity's best record is found."""

    order: Annotated[list[Criterion], Field(min_length=1)] = [Criterion(by="score")]
    """Each criterion only breaks the ties of those before it."""
    points: dict[str, dict[str, float]] = {}
    """By field and value, what a record adds to its score."""
    points_lost_per_day: Annotated[float, Field(ge=0)] = 1.0

    def reading(self, by: Order, field: str | None) -> Self:
        """Return this rule with a column named for one of its criteria, or with None to have it found."""
        order = [Criterion(by=by, field=field) if each.by == by else each for each in self.order]
        return self.model_copy(update={"order": order})


_USUAL_ORDER: list[Order] = ["active", "deal", "owner", "contact", "fullest", "newest"]
USUAL_BEST_RECORD = BestRecord(order=[Criterion(by=each) for each in _USUAL_ORDER])
"""What holds where the rules have no `best_record`. One that gives points but no order goes by its score."""


class _RuleSet(Model):
    default: FieldRule | None = None
    types: dict[ValueType, FieldRule] = {}
    fields: dict[str, FieldRule] = {}
    best_record: BestRecord | None = None

    def rules(self) -> dict[str, FieldRule]:
        """Return every rule that is given, by its TOML key."""
        by_type = {f"types.{name}": each for name, each in self.types.items()}
        by_field = {f"fields.{name}": each for name, each in self.fields.items()}
        return ({"default": self.default} if self.default else {}) | by_type | by_field

    def own_rule(self, field: str, value_type: ValueType) -> FieldRule | None:
        """Return the rule of a field, or else of its type, or else the default, or None if none is given."""
        return self.fields.get(field) or self.types.get(value_type) or self.default

    def named_fields(self) -> Named:
        """Return the fields that these rules name."""
        named = [("fields", name) for name in self.fields]
        for key, rule in self.rules().items():
            named += [(f"{key}.{part}", name) for part in ("verified_by", "dated_by") if (name := getattr(rule, part))]
        if best := self.best_record:
            named += [("best_record.points", name) for name in best.points]
            named += [
                (f"best_record.order[{n}].field", each.field) for n, each in enumerate(best.order, 1) if each.field
            ]
        return named

    def named_sources(self) -> Named:
        """Return the sources that these rules name."""
        return [(f"{key}.sources", source) for key, rule in self.rules().items() for source in rule.sources]


class Survivorship(_RuleSet):
    """The workspace's own rules."""

    source_column: str | None = None
    """A column whose values can be named as sources, besides the files' own."""
    human_entered: dict[str, list[str]] = {}
    """By field, the sources in which people type it. No other source overrides those."""

    def with_best_record(self, best: BestRecord) -> Self:
        """Return these rules with another way to find the best record. The usual way is not written down."""
        return self.model_copy(update={"best_record": None if best == USUAL_BEST_RECORD else best})

    def best_record_under(self, policy: "Policy") -> BestRecord:
        """Return how the best record is found under a policy."""
        return policy.best_record or self.best_record or USUAL_BEST_RECORD

    def named_fields(self) -> Named:
        """Return the fields that these rules name."""
        column = [("source_column", self.source_column)] if self.source_column else []
        return super().named_fields() + [("human_entered", name) for name in self.human_entered] + column

    def named_sources(self) -> Named:
        """Return the sources that these rules name."""
        entered = [(f"human_entered.{name}", source) for name, each in self.human_entered.items() for source in each]
        return super().named_sources() + entered


class Policy(_RuleSet):
    """One team's view of the same entities. Whatever it has no rule for is as in the workspace's own rules."""

    sources: list[str] = []
    """The sources whose values count. None named means all."""

    def named_sources(self) -> Named:
        """Return the sources that these rules name."""
        return super().named_sources() + [("sources", source) for source in self.sources]
