from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.screens.rules.accounts import AccountsTab
from steward.gui.screens.rules.goals.page import GoalsPage
from steward.gui.screens.rules.golden.best_record import BestRecordTab
from steward.gui.screens.rules.golden.draft import RulesDraft
from steward.gui.screens.rules.golden.policies import PoliciesTab
from steward.gui.screens.rules.golden.refresh import RefreshTab
from steward.gui.screens.rules.golden.source_of_truth import SourceOfTruthTab
from steward.gui.screens.rules.golden.survivorship import SurvivorshipTab
from steward.gui.screens.rules.matching.cascade import CascadeTab
from steward.gui.screens.rules.matching.scope import ScopeTab
from steward.gui.screens.rules.matching.shared_values import SharedValuesTab
from steward.gui.screens.rules.matching.thresholds import ThresholdsTab
from steward.gui.screens.rules.preview import PreviewDialog
from steward.gui.shared.screen import Routes, Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import PAGE_MARGINS, column, page_head, row
from steward.gui.widgets.scrolling import Stack, Tabs
from steward.gui.widgets.text import ElidedLabel
from steward.rules import Rules
from steward.rules.loading import loaded_over
from steward.support.errors import StewardError
from steward.workspace.core import Outcome
from steward.workspace.matcher import MatchReport
from steward.workspace.ruleset import RulesPreview

_VALUE_LISTS = ("ignored_values", "trusted_values")
_NEVER_COMPARED = ("updated_at", "created_at", "email_verified")


class RulesScreen(Screen):
    """The screen for editing the rules as a draft, then applying them. Three main choices come before the rest."""

    title = "Rules"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self._saved: Rules | None = None
        self._is_match_due = False
        self.draft = draft = RulesDraft(backend, self)
        """The matching forms keep their own state. The draft has everything else, and what they do not show."""
        self.survivorship, self.source_of_truth = SurvivorshipTab(draft), SourceOfTruthTab(draft)
        self.best_record, self.policies, self.refreshing = BestRecordTab(draft), PoliciesTab(draft), RefreshTab(draft)
        self.cascade, self.scope, self.shared_values = CascadeTab(), ScopeTab(), SharedValuesTab(backend)
        self.thresholds, self.accounts = ThresholdsTab(backend), AccountsTab(draft)
        self.tabs, self._state = Tabs(), ElidedLabel(role="muted")
        self.tabs.tabBar().setAccessibleName("Parts of the rules")
        for tab, name in (
            (self.cascade, "Matching steps"),
            (self.thresholds, "Thresholds"),
            (self.scope, "What is compared"),
            (self.shared_values, "Shared values"),
            (self.survivorship, "Which value wins"),
            (self.source_of_truth, "Source of truth"),
            (self.best_record, "Best record"),
            (self.policies, "Merge policies"),
            (self.refreshing, "Refresh and re-import"),
            (self.accounts, "Accounts"),
        ):
            self.tabs.addTab(tab, name)
        self.apply = button("Apply and match…", self._preview, "primary")
        self.discard = button("Discard changes", self._discard)
        self.load = button("Load from a file…", self._load, "quiet")
        self.save = button("Save to a file…", self._save, "quiet")
        self.goals, self._pages = GoalsPage(draft), Stack()
        self._pages.addWidget(self.goals)
        self._pages.addWidget(self.tabs)
        self.more = button("", lambda: self.show_tab(None if self.tabs.isVisible() else self.tabs.currentWidget()))
        says = "How Steward finds duplicates, and what it keeps. No rule ever overrides a decision of yours."
        head = page_head("Rules", says, self.more)
        foot = row(self.apply, self.discard, (self._state, 1), self.load, self.save)
        self.setLayout(column(head, (self._pages, 1), foot, spacing=10, margins=PAGE_MARGINS))
        self.goals.sureness.changed.connect(self.cascade.change_learned)
        self.cascade.changed.connect(self._follow_draft)
        self.thresholds.changed.connect(self.cascade.set_thresholds)
        self.scope.changed.connect(self._follow_draft)
        draft.changed.connect(self._follow_draft)
        self.policies.rules_wanted.connect(lambda: self.tabs.setCurrentWidget(self.survivorship))
        self.show_tab(None)

    def show_tab(self, tab: QWidget | None) -> None:
        """Show one of the tabs behind "More", or with None the main choices."""
        if tab:
            self.tabs.setCurrentWidget(tab)
        self._pages.setCurrentWidget(self.tabs if tab else self.goals)
        self.more.setText("Back to the main choices" if tab else "More rules…")
        self.first_focus = self.tabs.tabBar() if tab else self.goals.sureness.choice
        if self.isVisible():
            self.first_focus.setFocus()

    @property
    def has_changes(self) -> bool:
        return self._saved is not None and self._draft() != self._saved

    def refresh(self) -> None:
        saved = shown = self.workspace.rules()
        if self._saved and self.has_changes:
            shown = _carried_over(self._draft(), self._saved, saved)
        self._is_match_due = self.workspace.matcher.is_due()
        self._show(shown, saved)
        self.tabs.setTabVisible(self.tabs.indexOf(self.accounts), self.workspace.entities.links.is_in_use())
        self.shared_values.refresh()
        self.thresholds.refresh()

    def take_over(self, other: "RulesScreen") -> None:
        """Go on with another screen's unapplied changes."""
        if other._saved and other.has_changes:
            saved = self.workspace.rules()
            self._show(_carried_over(other._draft(), other._saved, saved), saved)

    def _show(self, rules: Rules, saved: Rules | None) -> None:
        # Until every form is filled, there is no draft to compare with the saved rules.
        workspace, self._saved = self.workspace, None
        in_use = {
            name: each for name, each in workspace.fields().items() if not each.is_derived
        } or workspace.kind.fields
        fields = {
            name: each.label for name, each in in_use.items() if not each.is_consent and name not in _NEVER_COMPARED
        }
        types = {name: each.type for name, each in in_use.items()}
        types |= {name: each for source in workspace.sources() for name, each in source.own_types().items()}
        weighed = {name: label for name, label in fields.items() if types[name] != "note"}
        self.scope.show_rules(rules.matching, weighed, [source.name for source in workspace.sources()])
        self.cascade.show_rules(rules, fields, set(workspace.kind.fields))
        self.draft.start_from(rules)
        self._saved = saved
        self._follow_draft()

    def _draft(self) -> Rules:
        base = self.draft.rules.model_dump(exclude_none=True)
        matching = base["matching"] | self.scope.settings() | {"steps": self.cascade.steps}
        return Rules.from_dict(base | {"matching": matching})

    def _follow_draft(self) -> None:
        if self._saved is None:
            return
        draft = self._draft()
        self.thresholds.show_step(draft.matching.learned)
        self.goals.sureness.show_rules(draft.matching)
        has_changes = draft != self._saved
        for each in (self.apply, self.discard):
            each.setEnabled(has_changes)
        will_match = self._is_match_due or (not draft.matches_like(self._saved) and bool(self.workspace.sources()))
        self.apply.setText("Apply and match…" if will_match else "Apply…")
        self._state.setText(
            "These changes are not applied yet. Apply first shows what they would do."
            if has_changes
            else "These are the saved rules."
        )

    def _discard(self) -> None:
        saved = self.workspace.rules()
        self._show(saved, saved)

    def _preview(self) -> None:
        rules = self._draft()

        def ask(preview: RulesPreview) -> None:
            PreviewDialog(self, preview, self.workspace.kind).ask(lambda: self._apply(rules, preview.revision))

        self.backend.write(
            "Trying the rules", lambda workspace, progress: workspace.ruleset.preview(rules, progress), ask
        )

    def _apply(self, rules: Rules, previewed: int) -> None:
        def done(result: MatchReport | Outcome) -> None:
            self._saved = None
            if isinstance(result, Outcome):
                self.backend.announce(result)
            else:
                self.routes.matched.emit(result)

        self.backend.write(
            "Applying the rules", lambda workspace, progress: workspace.ruleset.apply(rules, previewed, progress), done
        )

    def _load(self) -> None:
        if path := pickers.one_file(self, "Load rules", pickers.RULES):
            workspace = self.workspace
            try:
                rules = Rules.load(path)
                workspace.ruleset.check(rules)
            except StewardError as error:
                self.backend.failed.emit(str(error))
            else:
                self._show(_with_sending_of(self._draft(), rules), self._saved)
                self.backend.said.emit(f"Loaded {path.name}. Apply the rules to use them.", 0)

    def _save(self) -> None:
        rules = self._draft()
        if path := pickers.destination(self, "Save the rules", self.workspace.path.with_name("rules.toml")):
            self.backend.write(
                "",
                lambda workspace, _: workspace.ruleset.write_file(rules, path),
                lambda _: self.backend.said.emit(f"Saved the rules to {path.name}.", 0),
            )


def _with_sending_of(present: Rules, loaded: Rules) -> Rules:
    """Return loaded rules with the presets, segments, cleaning and shared rules that they lack. No tab shows those."""
    named = {part: getattr(present, part) | getattr(loaded, part) for part in ("exports", "segments", "cleaning")}
    return loaded_over(present, loaded, resets_shared=False).model_copy(update=named)


def _carried_over(draft: Rules, was_saved: Rules, saved: Rules) -> Rules:
    """Return the steward's changes on top of rules that an undo or another program has changed meanwhile."""
    changed = {name: part for name, part in draft if part != getattr(was_saved, name)}
    # The lists of values are saved as they are changed, so a draft must not put older ones back.
    lists = {name: getattr(saved.matching, name) for name in _VALUE_LISTS}
    newer = {name: each for name, each in lists.items() if each != getattr(was_saved.matching, name)}
    return saved.model_copy(update=changed).with_matching(**newer)
