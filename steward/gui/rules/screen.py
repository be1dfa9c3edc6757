"""Editing the matching rules as a draft, then applying them."""

from PySide6.QtWidgets import QTabWidget

from steward.errors import StewardError
from steward.gui.backend import Backend
from steward.gui.rules.cascade import Cascade
from steward.gui.rules.scope import Scope
from steward.gui.rules.shared_values import SharedValues
from steward.gui.screen import Routes, Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import PAGE_MARGINS, column, page_head, row
from steward.gui.widgets.text import ElidedLabel
from steward.progress import Progress
from steward.rules import Rules
from steward.workspace import MatchReport, Workspace

_VALUE_LISTS = ("ignored_values", "trusted_values")
_NEVER_COMPARED = ("updated_at", "created_at", "email_verified")


class RulesScreen(Screen):
    title = "Rules"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self._saved: Rules | None = None
        self._base = Rules()
        """What the forms were filled from. It supplies whatever they do not show."""
        self.cascade, self.scope, self.shared_values = Cascade(), Scope(), SharedValues(backend)
        self.tabs, self._state = QTabWidget(), ElidedLabel(role="muted")
        self.tabs.tabBar().setAccessibleName("Parts of the rules")
        self.tabs.addTab(self.cascade, "Steps")
        self.tabs.addTab(self.scope, "Fields and sources")
        self.tabs.addTab(self.shared_values, "Shared values")
        self.apply, self.discard = (
            button("Apply and match", self._apply, "primary"),
            button("Discard changes", self._discard),
        )
        self.load, self.save = button("Load from a file…", self._load), button("Save to a file…", self._save)
        head = page_head(
            "Rules", "How Steward finds duplicates. No rule ever overrides a decision of yours.", self.load, self.save
        )
        foot = row(self.apply, self.discard, (self._state, 1))
        self.setLayout(column(head, (self.tabs, 1), foot, spacing=10, margins=PAGE_MARGINS))
        self.cascade.changed.connect(self._follow_draft)
        self.scope.changed.connect(self._follow_draft)
        self.starts_at = self.tabs.tabBar()

    @property
    def has_changes(self) -> bool:
        return self._saved is not None and self._draft() != self._saved

    def refresh(self) -> None:
        saved, draft = self.workspace.rules(), self._draft() if self.has_changes else None
        if draft and self._saved:
            # The lists of values are saved as they are changed, so a draft must not put older ones back.
            now = {name: getattr(saved.matching, name) for name in _VALUE_LISTS}
            draft = draft.with_matching(
                **{n: each for n, each in now.items() if each != getattr(self._saved.matching, n)}
            )
        self._saved = saved
        self._show(draft or saved)
        self.shared_values.refresh()

    def _show(self, rules: Rules) -> None:
        workspace, self._base = self.workspace, rules
        in_use = workspace.fields() or workspace.kind.fields
        fields = {
            name: each.label for name, each in in_use.items() if not each.is_consent and name not in _NEVER_COMPARED
        }
        types = {name: each.type for name, each in in_use.items()}
        types |= {name: each for source in workspace.sources() for name, each in source.own_types().items()}
        weighed = {name: label for name, label in fields.items() if types[name] != "note"}
        self.scope.show_rules(rules.matching, weighed, [source.name for source in workspace.sources()])
        self.cascade.show_rules(rules, fields, set(workspace.kind.fields))

    def _draft(self) -> Rules:
        base = self._base.model_dump(exclude_none=True)
        matching = base["matching"] | self.scope.settings() | {"steps": self.cascade.steps}
        return Rules.from_dict(base | {"matching": matching})

    def _follow_draft(self) -> None:
        for each in (self.apply, self.discard):
            each.setEnabled(self.has_changes)
        self._state.setText("These changes are not applied yet." if self.has_changes else "These are the saved rules.")

    def _discard(self) -> None:
        self._show(self.workspace.rules())

    def _apply(self) -> None:
        rules = self._draft()

        def work(workspace: Workspace, progress: Progress) -> MatchReport:
            with workspace.together():
                workspace.set_rules(rules)
                return workspace.match(progress=progress)

        def done(report: MatchReport) -> None:
            self._saved = None
            self.routes.matched.emit(report)

        self.backend.write("Applying the rules", work, done)

    def _load(self) -> None:
        if path := pickers.one_file(self, "Load rules", pickers.RULES):
            workspace = self.workspace
            try:
                rules = Rules.load(path)
                workspace.check_rules(rules)
            except StewardError as error:
                self.backend.failed.emit(str(error))
            else:
                self._show(rules)
                self.backend.said.emit(f"Loaded {path.name}. Apply the rules to use them.", 0)

    def _save(self) -> None:
        rules = self._draft()
        if path := pickers.destination(self, "Save the rules", self.workspace.path.with_name("rules.toml")):
            self.backend.write(
                "",
                lambda workspace, _: workspace.write_rules(rules, path),
                lambda _: self.backend.said.emit(f"Saved the rules to {path.name}.", 0),
            )
