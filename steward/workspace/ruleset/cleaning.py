"""Changing the lasting cleaning rules. Each change has a preview, and is one action."""

from collections.abc import Iterable, Mapping
from functools import cache

from steward.fields.address import country_code
from steward.model.actions import ActionType
from steward.model.kinds import Field
from steward.rules import Rules
from steward.rules.cleaning import PICKLIST, FieldCleaning, replacement_key
from steward.standardise.cleaner import derived_fields
from steward.standardise.spelling_groups import SpellingGroup, spelling_groups
from steward.standardise.standards import SENIORITY_AND_DEPARTMENT
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, part_of, silent
from steward.workspace.core.core import Core, Outcome
from steward.workspace.entities.service import EntityService
from steward.workspace.ruleset.cleaned_segments import with_all_segments_following
from steward.workspace.ruleset.cleaning_checks import check_fits, check_not_consent, check_suits
from steward.workspace.ruleset.cleaning_previews import CleaningPreview, CleaningPreviews, ValueCount, commonest_first
from steward.workspace.ruleset.cleaning_rules import (
    CleaningRule,
    replacements_worded,
    rules_listed,
    standard_worded,
    without_rule,
)
from steward.workspace.ruleset.shown_values import with_values_behind


class CleaningService:
    """Replaces values and sets standards, for today's records and every later import.

    A field is given by its name or label. Each method raises `StewardError` for one that is unknown, and each change
    or preview for one that `check_can_be_cleaned` refuses.
    """

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store
        self._entities, self._previews = entities, CleaningPreviews(core, entities)

    def check_can_be_cleaned(self, field: str) -> Field:
        """Return a field, or raise `StewardError` if it bears on who may be contacted.

        Those are consent fields, columns read for consent, and facts about an email.
        """
        found = self._core.field(field)
        check_not_consent(self._core, found)
        return found

    def check(self, rules: Rules) -> None:
        """Raise `StewardError` if the rules add cleaning that a field cannot have. What is in force may stay or go."""
        fields = self._core.kind.fields | self._core.fields() | derived_fields(rules.cleaning, ())
        in_force = set(rules_listed(self._core.rules(), {}))
        for name in dict.fromkeys(each.field for each in rules_listed(rules, {}) if each not in in_force):
            check_not_consent(self._core, fields[name])
            check_fits(fields[name], rules.cleaning[name])

    def rules(self, field: str | None = None) -> list[CleaningRule]:
        """Return the rules in force, of one field or of all."""
        listed = list(rules_listed(self._core.rules(), self._core.kind.fields | self._core.fields()))
        if field is None:
            return listed
        # A rule outlasts its column, should the import that brought that be undone.
        name = field if any(each.field == field for each in listed) else self._core.field(field).name
        return [each for each in listed if each.field == name]

    def rule(self, field: str, name: str) -> CleaningRule:
        """Return a field's replacement of a value, or its standard of that name. Raise `StewardError` if neither."""
        for each in self.rules(field):
            if (
                each.standard == _named(name) != ""
                or replacement_key(each.field, each.old) == replacement_key(each.field, name) != ""
            ):
                return each
        raise StewardError(f"“{name}” is neither replaced in {field} nor its standard.")

    def counts(self, field: str, progress: Progress = silent) -> list[ValueCount]:
        """Return a field's golden values, each with the number of entities that have it, the commonest first."""
        return commonest_first(self._entities.table.value_counts(self._core.field(field).name, progress))

    def spelling_groups(self, field: str, progress: Progress = silent) -> list[SpellingGroup]:
        """Return the groups of golden values that may be spellings of one thing, the sure ones first."""
        target = self.check_can_be_cleaned(field)
        counts = self._entities.table.value_counts(target.name, part_of(progress, 0, 0.4))
        return spelling_groups(target, counts, part_of(progress, 0.4, 1))

    def unread(self, field: str, progress: Progress = silent) -> list[ValueCount]:
        """Return the golden values that a field's standard cannot read, and leaves as they are."""
        with self._store.connection.reading():
            return self._previews.unread(self._core.field(field), progress)

    def preview_replace(
        self, field: str, replacements: Mapping[str, str], progress: Progress = silent
    ) -> CleaningPreview:
        """Return what `replace` would do, or raise what it would."""
        with self._store.connection.reading():
            return self._previews.of_rules(*self._with_replacements(field, replacements), progress)

    def replace(
        self, field: str, replacements: Mapping[str, str], note: str = "", progress: Progress = silent
    ) -> Outcome:
        """Replace each old value with its new one, or with "" take it away, and return the outcome.

        Case and spacing do not count in an old value. Raise `StewardError` if one is blank, or if a new value does not
        fit the field.
        """
        with self._core.write(ActionType.RULES, note) as action:
            target, rules = self._with_replacements(field, replacements)
            trimmed = {old.strip(): new.strip() for old, new in replacements.items()}
            return self._save(action, target, rules, replacements_worded(target, trimmed), progress)

    def preview_standard(
        self, field: str, standard: str, picklist: Iterable[str] = (), country: str = "", progress: Progress = silent
    ) -> CleaningPreview:
        """Return what `standardise` would do, or raise what it would."""
        with self._store.connection.reading():
            target, rules = self._with_standard(field, standard, picklist, country)
            of_titles = _named(standard) == SENIORITY_AND_DEPARTMENT
            return (self._previews.of_titles if of_titles else self._previews.of_rules)(target, rules, progress)

    def standardise(
        self,
        field: str,
        standard: str,
        picklist: Iterable[str] = (),
        country: str = "",
        note: str = "",
        progress: Progress = silent,
    ) -> Outcome:
        """Give a field one of `standards_suiting`, in place of any that it has, and return the outcome.

        `picklist` has the forms for that standard. `country` is assumed for a state whose row names none. Raise
        `StewardError` if the standard does not suit the field, or lacks what it needs.
        """
        with self._core.write(ActionType.RULES, note) as action:
            target, rules = self._with_standard(field, standard, picklist, country)
            if _named(standard) == SENIORITY_AND_DEPARTMENT:
                return self._save(
                    action, target, rules, f"Added {SENIORITY_AND_DEPARTMENT}, from {target.label}.", progress
                )
            return self._save(
                action, target, rules, f"Made {target.label} {standard_worded(rules.cleaning[target.name])}.", progress
            )

    def preview_removal(self, *rules: CleaningRule, progress: Progress = silent) -> CleaningPreview:
        """Return what `remove` would do to the first rule's field, or raise what it would."""
        with self._store.connection.reading():
            without, name = self._without(rules), rules[0].field
            if rules[0].standard == SENIORITY_AND_DEPARTMENT:
                name = next(iter(derived_fields(self._core.rules().cleaning, ())))
            return self._previews.of_rules(Field(name, name, "note"), without, progress)

    def remove(self, *rules: CleaningRule, note: str = "", progress: Progress = silent) -> Outcome:
        """Remove some of `rules()`, and return the outcome. Raise `StewardError` if one is no longer in force."""
        with self._core.write(ActionType.RULES, note) as action:
            without, first = self._without(rules), rules[0]
            what = f"a rule from {first.label}: {first.says}" if len(rules) == 1 else f"{len(rules):,} cleaning rules"
            return self._save(action, Field(first.field, first.label, "note"), without, f"Removed {what}.", progress)

    def _save(self, action: int, field: Field, rules: Rules, message: str, progress: Progress) -> Outcome:
        changes = cache(lambda: self._previews.of_rules(field, rules, part_of(progress, 0, 0.5)).changes)
        whole, about_segments = with_all_segments_following(self._core, rules, field.name, changes)
        with self._entities.table.following_rules(part_of(progress, 0.5 * changes.cache_info().currsize, 1)):
            self._core.whole.set_rules(action, whole)
        return self._core.finish(action, message + about_segments)

    def _without(self, unwanted: Iterable[CleaningRule]) -> Rules:
        before = rules = self._core.rules()
        # The fields that come from the title take their own rules with them, so they go last.
        for rule in sorted(unwanted, key=lambda each: each.standard == SENIORITY_AND_DEPARTMENT):
            rules = without_rule(rules, rule)
        if rules is before:
            raise StewardError("Name a rule to remove.")
        return rules

    def _with_replacements(self, field: str, replacements: Mapping[str, str]) -> tuple[Field, Rules]:
        target, rules = self.check_can_be_cleaned(field), self._core.rules()
        if not replacements or not all(replacement_key(target.name, old) for old in replacements):
            raise StewardError("Name the values to replace. A blank cannot be replaced.")
        added = with_values_behind(self._store, self._entities.golden_builder(), target, replacements)
        own = rules.cleaning.get(target.name, FieldCleaning()).with_replacements(target.name, added)
        check_fits(target, own)
        return target, rules.with_cleaning({target.name: own})

    def _with_standard(self, field: str, standard: str, picklist: Iterable[str], country: str) -> tuple[Field, Rules]:
        target, rules, standard = self.check_can_be_cleaned(field), self._core.rules(), _named(standard)
        check_suits(target, standard)
        forms = list(dict.fromkeys(filter(None, map(str.strip, picklist))))
        if standard == PICKLIST and not forms:
            raise StewardError("A picklist needs its values.", Setting("value"), Setting("values_from"))
        if forms and standard != PICKLIST:
            raise StewardError("Only a picklist takes values.")
        if country and not standard.startswith("state"):
            raise StewardError("Only a standard for states takes a country.")
        if country and not country_code(country):
            raise StewardError(f"There is no country called “{country}”.")
        changes: dict[str, object] = {"seniority_and_department": True}
        if standard != SENIORITY_AND_DEPARTMENT:
            changes = {"standard": standard, "picklist": forms, "country": country_code(country) or None}
        own = rules.cleaning.get(target.name, FieldCleaning()).model_copy(update=changes)
        return target, rules.with_cleaning({target.name: own})


def _named(standard: str) -> str:
    """Return a standard's name as the rules have it, given as in "State-Code" or "E.164"."""
    return " ".join(standard.lower().replace(".", "").replace("-", " ").replace("_", " ").split())
