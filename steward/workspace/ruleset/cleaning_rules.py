"""The cleaning rules one by one, as they are listed, worded and removed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from steward.model.kinds import Field
from steward.rules import Rules
from steward.rules.cleaning import PICKLIST, FieldCleaning, replacement_key
from steward.standardise.cleaner import DERIVED
from steward.standardise.standards import SENIORITY_AND_DEPARTMENT
from steward.support.errors import StewardError
from steward.support.wording import counted, joined

_MOST_QUOTED = 4


@dataclass(frozen=True)
class CleaningRule:
    """One replacement, or one standard."""

    field: str
    label: str
    says: str
    """What it does, as a phrase."""
    old: str = ""
    new: str = ""
    standard: str = ""
    """The standard's name, or "" for a replacement."""


def rules_listed(rules: Rules, fields: Mapping[str, Field]) -> Iterator[CleaningRule]:
    """Yield each field's replacements and then its standards."""
    for name, each in rules.cleaning.items():
        label = fields[name].label if name in fields else name
        for old, new in each.replace.items():
            yield CleaningRule(name, label, f"replace “{old}” with {_or_nothing(new)}", old, new)
        if standard := each.standard_in_force:
            yield CleaningRule(name, label, standard_worded(each), standard=standard)
        if each.seniority_and_department:
            yield CleaningRule(name, label, f"work out {SENIORITY_AND_DEPARTMENT}", standard=SENIORITY_AND_DEPARTMENT)


def without_rule(rules: Rules, rule: CleaningRule) -> Rules:
    """Return the rules less one. Raise `StewardError` if it is not among them."""
    if (rule.field, rule.old, rule.standard) not in {(x.field, x.old, x.standard) for x in rules_listed(rules, {})}:
        raise StewardError(f"{rule.label} no longer has that rule.")
    own, changes = rules.cleaning[rule.field], dict[str, FieldCleaning]()
    if rule.standard == SENIORITY_AND_DEPARTMENT:
        own = own.model_copy(update={"seniority_and_department": False})
        changes = dict.fromkeys(DERIVED, FieldCleaning())
    elif rule.standard:
        own = own.model_copy(update={"standard": None, "picklist": [], "country": None})
    else:
        key = replacement_key(rule.field, rule.old)
        kept = {old: new for old, new in own.replace.items() if replacement_key(rule.field, old) != key}
        own = own.model_copy(update={"replace": kept})
    return rules.with_cleaning(changes | {rule.field: own})


def standard_worded(rules: FieldCleaning) -> str:
    """Return what a field's standard does, as a phrase."""
    if rules.standard_in_force == PICKLIST:
        return f"follow the picklist {_quoted(rules.picklist)}"
    return f"follow the standard “{rules.standard}”" + f", assuming {rules.country} where a row has no country" * bool(
        rules.country
    )


def replacements_worded(field: Field, replacements: Mapping[str, str]) -> str:
    """Return the history's sentence on some replacements."""
    by_new = defaultdict(list)
    for old, new in replacements.items():
        by_new[new].append(old)
    if len(by_new) > 1:
        return f"Replaced {counted(len(replacements), 'value')} in {field.label}, with {_quoted(list(by_new))}."
    ((new, olds),) = by_new.items()
    return f"Replaced {_quoted(olds)} with {_or_nothing(new)} in {field.label}."


def _quoted(values: list[str]) -> str:
    return joined(list(map(_or_nothing, values)), _MOST_QUOTED)


def _or_nothing(value: str) -> str:
    return f"“{value}”" if value else "nothing"
