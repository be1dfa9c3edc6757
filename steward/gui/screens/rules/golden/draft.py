"""The rules for golden records while they are being edited, which several tabs share."""

from typing import Any, NamedTuple, get_args

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, policy_options
from steward.gui.widgets.text import labels_of
from steward.rules import Rules
from steward.rules.survivorship import USUAL_BEST_RECORD, BestRecord, FieldRule, Policy, Survivorship, ValueType

TYPE_NAMES = {
    "name": "names",
    "email": "emails",
    "phone": "phones",
    "profile": "profiles",
    "company": "companies",
    "domain": "websites",
    "address": "address parts",
    "date": "dates",
    "flag": "yes/no fields",
    "identifier": "identifiers",
    "text": "other text",
}


class Target(NamedTuple):
    """What a rule is set for: one field, a type of field, or with neither, all fields."""

    type: ValueType | None = None
    field: str | None = None

    @property
    def wider(self) -> "Target | None":
        return Target(self.type) if self.field else Target() if self.type else None


class RulesDraft(QObject):
    """The rules as edited and not yet applied, with the columns and sources that they can name."""

    changed = Signal()

    def __init__(self, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self.backend, self.rules = backend, Rules()
        self.policy: str | None = None
        """The policy whose rules are being edited."""
        self.columns: dict[str, str] = {}
        self.types: dict[str, ValueType] = {}
        self.sources: dict[str, str] = {}
        """Like `columns`, with labels. Both keep what the rules name and the workspace lacks, so it can be removed."""

    @property
    def edited(self) -> Survivorship | Policy:
        return self.rules.survivorship if self.policy is None else self.rules.policies[self.policy]

    @property
    def best_record(self) -> BestRecord:
        return self.edited.best_record or self.rules.survivorship.best_record or USUAL_BEST_RECORD

    def start_from(self, rules: Rules) -> None:
        workspace, self.rules = self.backend.workspace, rules
        self.policy = self.policy if self.policy in rules.policies else None
        self.columns = labels_of({name: each for name, each in workspace.fields().items() if not each.is_derived})
        self.types = workspace.ruleset.value_types()
        parts = (rules.survivorship, *rules.policies.values())
        named = [name for part in parts for _, name in part.named_fields()]
        for name in [*named, *(name for name in rules.refresh.every if name not in workspace.kind.fields)]:
            if name not in self.columns:
                self.columns[name], self.types[name] = _gone(name), "text"
        column = rules.survivorship.source_column
        self.offer_sources(workspace.ruleset.source_names(), are_all=column is None)
        if column:
            self.backend.read("", lambda workspace: workspace.ruleset.source_names(column), self.offer_sources)

    def offer_sources(self, names: list[str], are_all: bool = True) -> None:
        parts = (self.rules.survivorship, *self.rules.policies.values())
        named = [name for part in parts for _, name in part.named_sources() if name not in names]
        self.sources = {name: name for name in names} | {name: _gone(name) if are_all else name for name in named}
        self.changed.emit()

    def change(self, **sections: object) -> None:
        self.rules = self.rules.model_copy(update=sections)
        self.edit_policy(self.policy)

    def change_section(self, section: str, **settings: object) -> None:
        self.change(**{section: getattr(self.rules, section).model_copy(update=settings)})

    def change_edited(self, **settings: object) -> None:
        if self.policy is None:
            self.change_section("survivorship", **settings)
        else:
            self.change(policies=self.rules.policies | {self.policy: self.edited.model_copy(update=settings)})

    def edit_policy(self, name: str | None) -> None:
        self.policy = name if name in self.rules.policies else None
        self.changed.emit()

    def targets(self) -> list[Target]:
        """Return what a rule can be set for: all fields, then each type followed by its fields."""
        found = [Target()]
        for value_type in get_args(ValueType):
            fields = [Target(value_type, name) for name, each in self.types.items() if each == value_type]
            if fields or value_type in self.edited.types:
                found += [Target(value_type), *fields]
        return found

    def label(self, target: Target) -> str:
        if target.field:
            return self.columns[target.field]
        return f"All {TYPE_NAMES[target.type]}" if target.type else "All fields"

    def rules_set_in(self, policy: Policy) -> list[tuple[str, FieldRule]]:
        targets = [Target(), *map(Target, policy.types), *(Target(field=name) for name in policy.fields)]
        return [(self.label(each), rule) for each in targets if (rule := _set_in(policy, each))]

    def has_own_rule(self, target: Target) -> bool:
        return _set_in(self.edited, target) is not None

    def rule(self, target: Target) -> FieldRule:
        return _set_in(self.edited, target) or self.inherited(target)[0]

    def inherited(self, target: Target) -> tuple[FieldRule, str]:
        """Return the rule that holds if the target has none of its own, and where that comes from."""
        wider = target.wider
        while wider is not None:
            if rule := _set_in(self.edited, wider):
                return rule, f"As {self.label(wider).lower()}"
            wider = wider.wider
        wider = None if self.policy is None else target
        while wider is not None:
            if rule := _set_in(self.rules.survivorship, wider):
                return rule, "As the workspace"
            wider = wider.wider
        return FieldRule(), "Default"

    def change_rule(self, target: Target, **settings: object) -> None:
        """Change a target's rule. One that is put back as it was inherited goes on following the wider one."""
        rule = self.rule(target).model_copy(update=settings)
        self.set_rule(target, None if rule == self.inherited(target)[0] else rule)

    def set_rule(self, target: Target, rule: FieldRule | None) -> None:
        if target.field:
            self.change_edited(fields=with_entry(self.edited.fields, target.field, rule))
        elif target.type:
            self.change_edited(types=with_entry(self.edited.types, target.type, rule))
        else:
            self.change_edited(default=rule)


class DraftTab(QWidget):
    """A form that writes each change to the draft, and then shows the draft again."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__()
        self.draft = draft
        draft.changed.connect(self.show_draft)

    def show_draft(self) -> None:
        raise NotImplementedError


class PolicyChoice(Choice):
    """A drop-down that picks whose rules a tab edits: the workspace's or a policy's."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__("Whose rules to edit")
        self._draft = draft
        self.setFixedWidth(scaled(250))
        draft.changed.connect(self._show_draft)
        self.chosen.connect(lambda: draft.edit_policy(self.value))

    def _show_draft(self) -> None:
        self.set_options(policy_options(self._draft.rules.policies), self._draft.policy)
        self.setVisible(bool(self._draft.rules.policies))


def with_entry(entries: dict[Any, Any], key: str, value: object) -> dict[Any, Any]:
    """Return a copy with the key set, or without the key if the value is empty."""
    return entries | {key: value} if value else {name: each for name, each in entries.items() if name != key}


def _set_in(rules: Survivorship | Policy, target: Target) -> FieldRule | None:
    if target.field:
        return rules.fields.get(target.field)
    return rules.types.get(target.type) if target.type else rules.default


def _gone(name: str) -> str:
    return f"{name} (not in the workspace)"
