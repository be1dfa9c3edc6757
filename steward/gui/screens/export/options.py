from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from steward.gui.backend import Backend
from steward.gui.screens.export.crm_steps import CrmSteps
from steward.gui.screens.export.dialogs import ColumnsDialog, FilterDialog
from steward.gui.screens.export.fold import Fold
from steward.gui.screens.export.goals import GOALS, UPDATE_THE_CRM
from steward.gui.screens.export.limits import SendingLimits
from steward.gui.shared.campaign_options import CampaignOptions
from steward.gui.shared.exporting import preview_of
from steward.gui.widgets.controls import Choice, Number, button, check_box, policy_options
from steward.gui.widgets.layouts import STRETCH, column, framed, row, scrolled
from steward.gui.widgets.text import ElidedLabel, Label, advice, labels_of, moment
from steward.support.wording import counted
from steward.workspace.exports import CRMS, EXPORTS, ExportTable, Options

_PENDING = {"hold": "Hold back those in review", "apart": "Include those in review, unmerged"}
_HASHES = {None: "Plain, with reasons and dates", "sha256": "Hashed with SHA-256", "md5": "Hashed with MD5"}
_OVERWRITE = {"changes": "Fill blanks, and real changes", "never": "Only fill blanks", "always": "Every golden value"}
_OF_ONE_EXPORT = ("columns", "since", "mark_contacted", "limit")
"""The other options stay when another export is chosen, so that the excluded rows are those of the send list."""
_USUAL = {
    "send-list": ("segment", "include_customers", "mark_contacted", "columns"),
    "golden": ("segment", "pending", "columns"),
    "crm-updates": ("source", "crm", "accounts"),
    "missing-companies": ("segment", "crm"),
    "merge-plan": ("source",),
    "changes": ("since", "snapshot"),
}
"""The options that are in view without unfolding the rest."""
_USUAL_OTHERWISE = ("segment", "since", "list_name", "hashed")
_NO_LIMIT, _MOST_ROWS = 0, 2**31 - 1


class ExportOptions(QFrame):
    """The options that the chosen export takes. Those that few need are folded away."""

    changed = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend, self.what = backend, GOALS[0].exports[0]
        self._where: dict[str, str] = {}
        self._columns: list[str] = []
        self._own_options: dict[str, dict[str, Any]] = {}
        """By export: its `_OF_ONE_EXPORT` options when it was left, for the way back."""
        self._title, self._purpose, self.steps = Label(role="heading", wrap=True), advice(), CrmSteps()
        self.since, self.snapshot = Choice("Compare with"), Choice("Which day's values")
        self.policy, self.pending = Choice("Merge policy"), Choice("Those in review", _PENDING.items())
        self.source, self.list_name = Choice("Which CRM's records"), Choice("Suppression list")
        crms = [(None, "As in the imported file"), *((name, f"Headers for {title}") for name, title in CRMS.items())]
        self.crm, self.hashed = Choice("Column headers", crms), Choice("Plain or hashed", _HASHES.items())
        self.overwrite, self.segment = Choice("What to overwrite", _OVERWRITE.items()), Choice("Who")
        self.accounts = Choice("Accounts of the same CRM")
        self._choices = {
            "segment": self.segment,
            "since": self.since,
            "source": self.source,
            "crm": self.crm,
            "accounts": self.accounts,
            "overwrite": self.overwrite,
            "list_name": self.list_name,
            "hashed": self.hashed,
            "snapshot": self.snapshot,
            "policy": self.policy,
            "pending": self.pending,
        }
        self.approved = check_box("Only those that a person approved", False, self.changed.emit)
        self.mark_contacted = check_box("Mark these rows as contacted", False, self.changed.emit)
        self.campaign = CampaignOptions(customers_apart=True)
        self.limits = SendingLimits(self)
        self._filter_says, self._columns_say = advice(), ElidedLabel(role="muted")
        self.limit = Number("At most this many", _NO_LIMIT, _NO_LIMIT, _MOST_ROWS)
        self.limit.setSpecialValueText("No limit")
        self._parts: dict[str, QWidget] = {
            **{name: _labelled(choice) for name, choice in self._choices.items()},
            "approved": self.approved,
            "include_customers": self.campaign.customers,
            "owner": self.campaign,
            "per_account": _labelled(self.limits.per_account),
            "one_per_household": self.limits.one_per_household,
            "repeat_addresses": self.limits.repeat_addresses,
            "mark_contacted": self.mark_contacted,
            "where": framed(row((self._filter_says, 1), button("Filter…", self._ask_for_filter, "link"))),
            "columns": framed(row((self._columns_say, 1), button("Columns…", self._read_headers, "link"))),
            "limit": _labelled(self.limit),
        }
        self.fold = Fold(list(self._parts.values()))
        area = scrolled(
            "Export options", column(self._title, self._purpose, self.steps, self.fold, STRETCH, margins=(0, 0, 8, 0))
        )
        self.setProperty("role", "card")
        self.setLayout(column(area, margins=(14, 12, 6, 6)))
        self.campaign.changed.connect(self.changed)
        self.limits.changed.connect(self.changed)
        self.limit.valueChanged.connect(self.changed)
        for choice in self._choices.values():
            choice.chosen.connect(self.changed)

    def offer(self) -> None:
        """Show the options that apply, with what the workspace has today."""
        workspace, export = self._backend.workspace, EXPORTS[self.what]
        self._offer_segments(self.segment.value)
        for choice, options in self._alternatives().items():
            choice.set_options(options.items(), choice.value)
        self.campaign.offer(workspace)
        is_a_step = self.what in UPDATE_THE_CRM.exports
        self._title.setText("Two files, in this order" if is_a_step else export.title)
        self._purpose.say("" if is_a_step else export.purpose.format(kind=workspace.kind.name))
        self.steps.mark(self.what, self.accounts.count() > 1)
        self.crm.setItemText(0, "As in the imported file" if is_a_step else "Plain headers")
        usual, folded = ([self._parts[name] for name in names] for names in self._offered())
        self.fold.arrange(usual, folded, self._folded_in_use())
        self.pending.setEnabled(not self.approved.isChecked())
        labels = labels_of(workspace.fields())
        conditions = [f"{labels.get(name, name)} has “{words}”" for name, words in self._where.items()]
        self._filter_says.setText("\n".join(conditions) or "No filter")
        self._columns_say.setText(counted(len(self._columns), "column") if self._columns else "All columns")

    def switch_to(self, what: str) -> None:
        if what != self.what:
            values = self._values()
            self._own_options[self.what] = {name: values.pop(name) for name in _OF_ONE_EXPORT}
            self.choose(what, values | self._own_options.get(what, {}))

    def choose(self, what: str, settings: Mapping[str, Any]) -> list[str]:
        """Show an export with these options and the usual others. Return the given values that no longer exist."""
        self.what = what
        self.offer()
        self._offer_segments(settings.get("segment"))
        for name, choice in self._choices.items():
            choice.setCurrentIndex(0)
            choice.set_value(settings.get(name))
        self.approved.setChecked(settings.get("approved", False))
        self.mark_contacted.setChecked(settings.get("mark_contacted", False))
        self.campaign.choose(settings)
        self.limits.choose(settings)
        self.limit.show_value(settings.get("limit") or _NO_LIMIT)
        self._where, self._columns = dict(settings.get("where") or {}), list(settings.get("columns") or ())
        self.fold.is_open = bool(self._folded_in_use())  # so that nothing changes the file unseen
        return [settings[name] for name, each in self._choices.items() if settings.get(name) not in (None, each.value)]

    def settings(self) -> dict[str, Any]:
        taken = {name: value for name, value in self._values().items() if name in self._taken()}
        return taken | {"policy": None} if taken.get("snapshot") else taken

    def _taken(self) -> set[str]:
        export = EXPORTS[self.what]
        return {*export.options, *["segment"] * export.takes_a_segment, "limit"}

    def _offered(self) -> tuple[list[str], list[str]]:
        """Return the usual options and the folded ones, less those with nothing to choose from."""
        idle = {name for name, each in self._choices.items() if each.count() < 2 and each.value is None}
        idle |= self.limits.idle(self._backend.workspace)
        # A snapshot keeps the policy that it was taken with.
        idle |= {"policy"} if self.settings().get("snapshot") else set()
        offered = [name for name in self._parts if name in self._taken() - idle]
        usual = _USUAL.get(self.what, _USUAL_OTHERWISE)
        return [name for name in offered if name in usual], [name for name in offered if name not in usual]

    def _folded_in_use(self) -> int:
        settings, names = self.settings(), self._offered()[1]
        names += ["contacted_days"] if "owner" in names else []
        return sum(settings[name] != getattr(Options, name) for name in names)

    def _offer_segments(self, chosen: str | None) -> None:
        """List the segments. One that has gone stays chosen, so that the export is refused and is not of everyone."""
        saved = self._backend.workspace.rules().segments
        options: dict[str | None, str] = {None: "The whole list"}
        options |= {name: f"Segment: {name}" for name in saved}
        if chosen is not None:
            is_there = chosen.strip().casefold() in map(str.casefold, saved)
            options.setdefault(chosen, f"Segment: {chosen}" if is_there else f"Deleted segment: {chosen}")
        self.segment.set_options(options.items(), chosen)

    def _values(self) -> dict[str, Any]:
        return {
            **{name: choice.value for name, choice in self._choices.items()},
            **self.campaign.settings(),
            **self.limits.settings(),
            "approved": self.approved.isChecked(),
            "mark_contacted": self.mark_contacted.isChecked(),
            "limit": None if self.limit.value() == _NO_LIMIT else round(self.limit.value()),
            "where": self._where or None,
            "columns": self._columns or None,
        }

    def _alternatives(self) -> dict[Choice, dict[str | None, str]]:
        workspace = self._backend.workspace
        snapshots = [each.name for each in reversed(workspace.exports.snapshots.taken())]
        policies = dict(policy_options(workspace.rules().policies))
        sources: dict[str | None, str] = {None: "Every source"} if self.what == "merge-plan" else {}
        of_accounts = [each for each in workspace.imports.sources() if each.id_column and not each.kind.is_of_people]
        accounts: dict[str | None, str] = {
            each.name: f"Source: {each.name}" for each in of_accounts if workspace.kind.is_of_people
        }
        earlier: dict[str | None, str]
        if self.what == "changes":
            now, verb, earlier = "To now", "To", {name: f"The frozen copy {name}" for name in snapshots}
            policies[None] = "Under the frozen copy's own policy"
        else:
            now, verb, earlier = "As they are now", "As in", {None: "Since the latest export"}
            for each in workspace.exports.comparable():
                earlier[str(each.action)] = f"Since {Path(each.path).name}, {moment(each.at)} (action {each.action})"
        return {
            self.since: earlier,
            self.snapshot: {None: now, **{name: f"{verb} the frozen copy {name}" for name in snapshots}},
            self.policy: policies,
            self.source: sources
            | {each.name: f"Source: {each.name}" for each in workspace.sources() if each.id_column},
            self.accounts: {None: "Tell by their ids and names", **accounts},
            self.list_name: {None: "All lists", **{name: f"List: {name}" for name in workspace.lists.sizes()}},
        }

    def _ask_for_filter(self) -> None:
        dialog = FilterDialog(self, labels_of(self._backend.workspace.fields()), self._where)

        def take() -> None:
            self._where = dialog.where()
            self.changed.emit()

        dialog.ask(take)

    def _read_headers(self) -> None:
        what, options = self.what, self.settings()
        options["columns"] = None
        self._backend.read_in_steps("Finding the columns", preview_of(what, 0, **options), self._ask_for_columns)

    def _ask_for_columns(self, whole: ExportTable) -> None:
        dialog = ColumnsDialog(self, whole.headers, self._columns, whole.on_request)

        def take() -> None:
            self._columns = dialog.columns()
            self.changed.emit()

        # Finding the columns may have taken the place of a preview that was on its way.
        dialog.rejected.connect(self.changed)
        dialog.ask(take)


def _labelled(control: QWidget) -> QWidget:
    return framed(column(Label(control.accessibleName(), "muted"), control, spacing=2))
