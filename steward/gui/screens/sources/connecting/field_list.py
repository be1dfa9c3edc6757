"""Choosing whether, where and with which fields one type of object is pulled."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidgetItem, QWidget

from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, TextBox, check_box
from steward.gui.widgets.layouts import column, framed, row
from steward.gui.widgets.tables import text_list
from steward.gui.widgets.text import Label, advice, one_line
from steward.workspace.connectors import ObjectChoice

_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class FieldList(QWidget):
    """One type of object: a tick, its source, and the CRM's own fields to search and tick. It changes `choice`."""

    changed = Signal()

    def __init__(self, choice: ObjectChoice, is_wanted: bool) -> None:
        super().__init__()
        self.choice, what = choice, choice.title.lower()
        self.wanted = check_box(f"Pull {what} into the source", is_wanted, self._show_state)
        names = dict.fromkeys([*choice.same_records, choice.new_name])
        self.source = Choice(f"Source for {what}", ((name, name) for name in names), choice.source)
        self.source.allow_typing()
        self.source.setEnabled(choice.feed is None)
        self.search, self.fields = TextBox(f"Search the fields of {what}"), text_list(f"Fields of {what}")
        self.fields.setMinimumHeight(scaled(200))
        self._effect, self._count = advice(), Label(role="muted")
        self._caution = Label(role="caution", wrap=True)
        self.moves = check_box(f"Move these {what} to this organisation, with every decision", False, self._show_state)
        search = row((self.search, 1), self._count)
        self._rest = framed(column(self._caution, self.moves, self._effect, search, (self.fields, 1)))
        self.moves.setVisible(bool(choice.came_from))
        self.setLayout(column(row(self.wanted, (self.source, 1)), (self._rest, 1), margins=(0, 10, 0, 0)))
        self._fill()
        self.source.editTextChanged.connect(self._take_source)
        self.search.textChanged.connect(self._narrow)
        self.search.left.connect(self._go_to_list)
        self.fields.itemChanged.connect(self._take_tick)

    def _fill(self) -> None:
        choice, pulled = self.choice, set(self.choice.pulled)
        self._listed = sorted(choice.fields, key=lambda n: (n not in pulled, n.is_required, n.label.casefold()))
        self.fields.clear()
        for field in self._listed:
            is_plain = field.label.replace(" ", "").casefold() == field.name.casefold()
            named = field.label if is_plain else f"{field.label} ({field.name})"
            item = QListWidgetItem(one_line(named) + ", always pulled" * field.is_required)
            item.setCheckState(_TICKS[field in pulled])
            if field.is_required:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            self.fields.addItem(item)
        self._narrow()
        self._show_state()

    def _narrow(self) -> None:
        words = self.search.text().casefold().split()
        for position, field in enumerate(self._listed):
            text = f"{field.label} {field.name}".casefold()
            self.fields.setRowHidden(position, not all(word in text for word in words))

    def _go_to_list(self) -> None:
        shown = (n for n, each in enumerate(self._listed) if not (each.is_required or self.fields.isRowHidden(n)))
        if (first := next(shown, None)) is not None:
            self.fields.setCurrentRow(first)
            self.fields.setFocus()

    def _take_tick(self, item: QListWidgetItem) -> None:
        name = self._listed[self.fields.row(item)].name
        (self.choice.chosen.add if item.checkState() == Qt.CheckState.Checked else self.choice.chosen.discard)(name)
        self._show_state()

    def _take_source(self, name: str) -> None:
        if self.choice.same_records.keys().isdisjoint((self.choice.source, name.strip())):
            self.choice.source = name.strip()  # only a new source's name changes, so the ticks stay
        else:
            self.choice.go_to(name)
            self._fill()

    def _show_state(self) -> None:
        choice, what = self.choice, self.choice.title.lower()
        if choice.feed:
            effect = "If you change the fields, every record is read again. A dropped field keeps its last values."
        elif choice.source in choice.same_records:
            effect = (
                f"“{choice.source}” has these {what} already. It is updated, and keeps your decisions and opt-outs."
            )
        elif other := next(iter(choice.same_records), None):
            effect = f"“{other}” has these {what} already, so a new source would hold them a second time."
        else:
            effect = "The usual fields are ticked. Tick any other that says who may be mailed or called."
        choice.moves = self.moves.isChecked()
        self._caution.say(choice.other_organisation)
        self._effect.setText(effect)
        self._count.setText(f"{len(choice.pulled):,} of {len(choice.fields):,} ticked")
        self._rest.setEnabled(self.wanted.isChecked())
        self.changed.emit()
