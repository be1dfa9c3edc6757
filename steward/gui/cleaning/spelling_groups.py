"""Going through the suggested groups of spellings, and choosing the form to keep for each."""

from PySide6.QtWidgets import QHeaderView, QWidget

from steward.gui.backend import Backend
from steward.gui.cleaning.previewing import CleaningDialog, cleanable, count_heading, share_width
from steward.gui.cleaning.ticked_rows import TickedRows, ticked_table
from steward.gui.widgets.controls import Choice, button
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.layouts import form, row
from steward.gui.widgets.text import ElidedLabel, advice
from steward.model.kinds import Field
from steward.support.wording import counted
from steward.workspace.ruleset import SpellingGroup

_WHY = {
    "fingerprint": "Same letters",
    "same meaning": "Same meaning",
    "word order": "Same words",
    "phonetic": "Sound alike",
    "near": "Nearly the same",
}


def offer_spelling_groups(parent: QWidget, backend: Backend, field: Field | str) -> None:
    """Suggest which of a field's values are one, and let a steward replace them as one action."""
    if not (target := cleanable(backend, field)):
        return

    def show(groups: list[SpellingGroup]) -> None:
        if groups:
            SpellingGroupsDialog(parent, backend, target, groups).open()
        else:
            tell(parent, f"Spellings in {target.label}", "No two values look like spellings of one thing.")

    backend.read_in_steps(
        "Comparing spellings",
        lambda workspace, progress: workspace.ruleset.cleaning.spelling_groups(target.name, progress),
        show,
    )


class SpellingGroupsDialog(CleaningDialog):
    """The groups to tick, and below them a box for the current group's form."""

    def __init__(self, parent: QWidget, backend: Backend, field: Field, groups: list[SpellingGroup]) -> None:
        super().__init__(parent, backend, f"Spellings in {field.label}")
        self._field, self._groups, self._kept = field, groups, [each.keep for each in groups]
        sure = (position for position, each in enumerate(groups) if each.is_sure)
        headings = ("Spellings", "Keep", "Why", count_heading(backend))
        self.rows = TickedRows(headings, len(groups), self._cells_at, sure)
        self.table = ticked_table(self.rows, "Groups of spellings")
        share_width(self.table, narrow=3)
        for position, width in ((1, 220), (2, 130)):
            self.table.horizontalHeader().setSectionResizeMode(position, QHeaderView.ResizeMode.Fixed)
            self.table.setColumnWidth(position, width)
        self.keep, self._state = Choice("The form to keep for this group"), ElidedLabel(role="muted")
        self.keep.allow_typing()
        untick = button("Untick all", lambda: self.rows.tick(self.rows.shown, False))
        tick_all = button("Tick all", lambda: self.rows.tick(self.rows.shown, True))
        self.lay_out(
            advice(
                "Tick each group that is one thing. Those that differ only in capitals, spacing or punctuation are "
                "ticked already. Check the others: two names that look alike can both be right."
            ),
            (self.table, 1),
            form(("Keep for this group", self.keep)),
            row((self._state, 1), tick_all, untick),
            self.fault,
            width=900,
        )
        self.table.selectionModel().currentRowChanged.connect(self._show_group)
        self.keep.chosen.connect(self._keep_typed)
        if box := self.keep.lineEdit():
            box.textEdited.connect(self._keep_typed)
        self.rows.ticks_changed.connect(self._follow)
        self.table.selectRow(0)
        self.table.setFocus()
        self._follow()

    def accept(self) -> None:
        if not self.confirm.isEnabled():
            return
        name, replacements = self._field.name, dict[str, str]()
        for position in sorted(self.rows.ticked):
            keep = self._kept[position]
            for value, _ in self._groups[position].spellings:
                # A form that one group keeps and another replaces is replaced, and takes its own group along.
                if value != keep:
                    replacements[value] = keep
        self.preview(
            f"Replace these spellings in {self._field.label}?",
            lambda workspace, progress: workspace.ruleset.cleaning.preview_replace(name, replacements, progress),
            lambda workspace, note, progress: workspace.ruleset.cleaning.replace(name, replacements, note, progress),
        )

    def _cells_at(self, position: int) -> tuple[str, ...]:
        group = self._groups[position]
        spellings = "  ·  ".join(f"{value} ({count:,})" for value, count in group.spellings)
        return spellings, self._kept[position], _WHY[group.method], f"{group.count:,}"

    def _show_group(self) -> None:
        if (position := self.table.currentIndex().row()) >= 0:
            self.keep.set_options(
                ((value, value) for value, _ in self._groups[position].spellings), self._kept[position]
            )
            self.keep.setEditText(self._kept[position])

    def _keep_typed(self) -> None:
        if (position := self.table.currentIndex().row()) >= 0:
            self._kept[position] = self.keep.currentText().strip()
            self.rows.tick([position], True)

    def _follow(self) -> None:
        ticked = self.rows.ticked
        is_complete = all(self._kept[each] for each in ticked)
        state = f"{len(ticked):,} of {counted(len(self._groups), 'group')} ticked."
        self._state.setText(state if is_complete else "A ticked group has no form to keep.")
        self.confirm.setEnabled(bool(ticked) and is_complete)
