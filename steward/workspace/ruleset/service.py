"""Changing the rules, and the list of values that give no evidence."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from steward.fields.values import clean_values
from steward.golden.survivorship import value_type
from steward.golden.values import ABOUT_THE_EMAIL
from steward.model.actions import ActionType
from steward.model.records import Record
from steward.rules import Matching, Rules, terms_of
from steward.rules.survivorship import ValueType
from steward.standardise.cleaner import derived_fields
from steward.support.atomic_files import cause_of, draft_beside, publish
from steward.support.errors import StewardError
from steward.support.progress import Progress, silent
from steward.support.wording import joined
from steward.workspace.core.core import Core, Outcome
from steward.workspace.core.linked_fields import linked_fields
from steward.workspace.entities.service import EntityService
from steward.workspace.matcher.report import MatchReport
from steward.workspace.matcher.service import MatchService
from steward.workspace.ruleset.cleaning import CleaningService
from steward.workspace.ruleset.previewing import RulesPreview, measure_changes
from steward.workspace.ruleset.survivors import SurvivorRules

_IGNORABLE = (
    "first_name",
    "last_name",
    "email",
    "phone",
    "linkedin_url",
    "company",
    "domain",
    "title",
    "city",
    "postcode",
    "national_id",
)


@dataclass(frozen=True)
class SharedValue:
    """A value that many records share or that a steward listed, and whether the matcher ignores it."""

    field: str
    value: str
    holders: int
    """How many different people or businesses were found with it, counted up to 50; 0 if a steward listed it."""
    ignored: bool

    @property
    def origin(self) -> str:
        """Return why it is listed, as a phrase."""
        return f"shared by {self.holders} or more" if self.holders else "listed by a steward"


class RulesetService:
    """Checks, previews and saves the workspace's rules."""

    def __init__(self, core: Core, entities: EntityService, matcher: MatchService) -> None:
        self._core, self._store = core, core.store
        self._entities, self._matcher = entities, matcher
        self.cleaning = CleaningService(core, entities)
        self.survivors = SurvivorRules(core)

    def save(self, rules: Rules, note: str = "", progress: Progress = silent) -> Outcome:
        """Save the rules, and return the outcome. Raise `StewardError` as `check` does.

        Matching rules take effect at the next match, and the others at once.
        """
        with self._core.write(ActionType.RULES, note) as action:
            before = self._core.rules()
            self._save_rules(action, rules)
            if self._core.rules().matching == before.matching:  # otherwise the next match does it
                self._entities.table.catch_up(progress)
            changed = [name for name, part in self._core.rules() if part != getattr(before, name)]
            message = f"Changed the rules: {joined(changed)}." if changed else "Saved the rules, unchanged."
            return self._core.finish(action, message)

    def apply(self, rules: Rules, previewed: int | None = None, progress: Progress = silent) -> MatchReport | Outcome:
        """Save the rules, and match if that is due. Return the match's report, or else the outcome of saving.

        Raise `StewardError` as `save` does, or if the workspace has changed since `previewed`, a preview's `revision`.
        """
        with self._core.together():
            if previewed not in (None, self._core.revision()):
                raise StewardError("The workspace changed after the preview, so nothing was applied. Preview again.")
            outcome = self.save(rules, progress=progress)
            return self._matcher.run(progress=progress) if self._matcher.is_due() else outcome

    def preview(self, rules: Rules, progress: Progress = silent) -> RulesPreview:
        """Return what `apply` would do, or raise what it would. It takes as long, and changes nothing."""
        with self._core.dry_run():
            return measure_changes(self._core, self._entities, partial(self.apply, rules, None), rules, progress)

    def preview_ignored(self, field: str, value: str, ignored: bool, progress: Progress = silent) -> RulesPreview:
        """Return what `set_ignored` would do at the next match, or raise what it would."""
        with self._core.dry_run():
            self.set_ignored(field, value, ignored)
            rules = self._core.rules()
        return self.preview(rules, progress)

    def source_names(self, column: str | None = None) -> list[str]:
        """Return what survivorship can name as a source: the files' sources, then the values of a source column."""
        records = self._store.facts.records().values() if column else ()
        values = {record.values[column] for record in records if column in record.values}
        return list(dict.fromkeys([*(source.name for source in self._core.sources()), *sorted(values)]))

    def common_values(self, field: str, most: int = 30) -> list[str]:
        """Return a field's commonest values, the commonest first. It reads every record."""
        records = self._store.facts.records().values()
        counts = Counter(record.values[field] for record in records if field in record.values)
        return [value for value, _ in counts.most_common(most)]

    def value_types(self) -> dict[str, ValueType]:
        """Return, for each field whose survivor a rule can choose, the type under which that rule can be set."""
        return {
            name: value_type(each)
            for name, each in self._core.fields().items()
            if not (each.is_consent or each.is_derived) and name not in ABOUT_THE_EMAIL
        }

    def shared_values(self) -> list[SharedValue]:
        """Return the values that a steward listed, then those found to be shared by many, the most shared first."""
        from steward.matching.features import field_of

        with self._store.connection.reading():
            model, rules = self._core.model(), self._core.rules().matching
        holders = {
            (field, value): 0
            for listed in (rules.ignored_values, rules.trusted_values)
            for field, values in listed.items()
            for value in values
        }
        for feature, values in (model.shared_values if model else {}).items():
            holders |= {(field_of(feature), value): count for value, count in values.items()}
        found = [
            SharedValue(field, value, count, value not in rules.trusted_values.get(field, ()))
            for (field, value), count in holders.items()
        ]
        return sorted(found, key=lambda each: (each.holders != 0, -each.holders, each.field, each.value))

    def ignorable_fields(self) -> dict[str, str]:
        """Return, by name, the labels of the fields whose values can be ignored."""
        identifiers = [name for name, each in self._core.own_types().items() if each == "identifier"]
        names = [name for name in _IGNORABLE if name != "domain" or not self._core.kind.is_of_people]
        return {name: field.label for name, field in self._core.fields().items() if name in (*names, *identifiers)}

    def set_ignored(self, field: str, value: str, ignored: bool) -> Outcome:
        """Make a value give no evidence, or give evidence again, from the next match on. Return the outcome.

        Raise `StewardError` if the value is blank, or the field is not one of `ignorable_fields`.
        """
        with self._core.write(ActionType.RULES) as action:
            if field not in (ignorable := self.ignorable_fields()):
                raise StewardError(f"Values of “{field}” cannot be listed. Choose from {', '.join(ignorable)}.")
            rules = self._core.rules()
            key, lists = self._as_compared(field, value, rules.matching), {}
            for name, belongs in (("ignored_values", ignored), ("trusted_values", not ignored)):
                by_field = getattr(rules.matching, name)
                values = set(by_field.get(field, ())) - {key} | ({key} if belongs else set())
                lists[name] = {each: listed for each, listed in (by_field | {field: sorted(values)}).items() if listed}
            self._save_rules(action, rules.with_matching(**lists))
            effect = "gives no evidence" if ignored else "gives evidence"
            return self._core.finish(action, f"“{key}” {effect} from the next match on.")

    def write_file(self, rules: Rules, path: str | PathLike[str]) -> None:
        """Write rules to a TOML file, without putting them in force. Raise `StewardError` if it cannot be written."""
        self._core.check_destination(path)
        try:
            with draft_beside(Path(path)) as draft:
                draft.write_text(rules.to_toml(), "utf-8")
                publish(draft, Path(path))
        except OSError as error:
            raise StewardError(f"{Path(path).name} could not be saved: {cause_of(error)}.") from error

    def check(self, rules: Rules) -> None:
        """Raise `StewardError` if the rules do not fit this workspace, as when they name an unknown field."""
        main = self._store.scope.main
        for name in rules.kinds:
            if name == main or self._core.kind.name != main:
                where = "at the top of the file" if name == main else f"only among the rules of the main kind, {main}"
                raise StewardError(f"The rules are not valid at kinds.{name}: those settings belong {where}.")
            self._of_kind(name).check(rules.for_kind(name))
        matching = rules.matching
        in_use = self._core.kind.fields | self._core.fields()
        fields = {name: each for name, each in in_use.items() if not each.is_derived}
        origins, derived = self.source_names(rules.survivorship.source_column), derived_fields(rules.cleaning, ())
        _less_columns(rules, linked_fields(self._core, in_use_only=False)).check_names(
            fields, self.source_names(), origins, derived
        )
        self.cleaning.check(rules)
        for each in (rules.survivorship, *rules.policies.values()):
            if fixed := [name for name in each.fields if fields[name].is_consent or name in ABOUT_THE_EMAIL]:
                raise StewardError(
                    f"The rules are not valid at fields.{fixed[0]}: no rule can change it. The strictest consent "
                    "always wins, and facts about an email go with that email."
                )
        for step in matching.steps:
            if unwanted := [term.field for term in terms_of(step) if term.field in matching.not_compared]:
                raise StewardError(
                    f"The rules are not valid at matching.not_compared: the step “{step.name}” compares {unwanted[0]}."
                )

    def _save_rules(self, action: int, rules: Rules) -> None:
        self.check(rules)
        for name in rules.kinds:
            rules = rules.with_kind(name, self._of_kind(name)._as_stored(rules.for_kind(name)))
        self._core.set_rules(action, self._as_stored(rules))

    def _of_kind(self, name: str) -> "RulesetService":
        entities = self._entities.of_kind(name)
        return RulesetService(self._core.of_kind(name), entities, MatchService(self._core.of_kind(name), entities))

    def _as_stored(self, rules: Rules) -> Rules:
        """Return the rules with each listed value as the matcher sees it."""
        matching = rules.matching
        lists = {
            name: {
                field: sorted({self._as_compared(field, each, matching) for each in values})
                for field, values in getattr(matching, name).items()
            }
            for name in ("ignored_values", "trusted_values")
        }
        return rules.with_matching(**lists)

    def _as_compared(self, field: str, value: str, matching: Matching) -> str:
        """Return a value as the matcher sees it after cleaning."""
        value = value.strip()
        if not value:
            raise StewardError("A blank never gives evidence, so it need not be listed.")
        if field in matching.not_cleaned:
            return value
        context = Record(0, "", "", {}, region=self._core.usual_region())
        known = self._core.kind.fields.get(field)
        field_type = known.type if known else self._core.own_types().get(field, "text")
        cleaned = clean_values(field, field_type, value, context, not matching.subdomains_are_one_account)
        return next(filter(None, cleaned), value)


def _less_columns(rules: Rules, columns: Collection[str]) -> Rules:
    """Return the rules without what their segments ask of some columns."""
    segments = {
        name: {column: each for column, each in wanted.items() if column not in columns}
        for name, wanted in rules.segments.items()
    }
    return rules.model_copy(update={"segments": segments})
