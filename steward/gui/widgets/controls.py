"""Buttons, actions and inputs, each with an accessible name."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QEvent, QRect, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QPushButton, QStyledItemDelegate, QWidget

from steward.gui.theme import colours, font_like, scaled
from steward.gui.widgets.text import caption, one_line
from steward.gui.widgets.timers import timer

NO_POLICY = "The workspace's own rules"
_TYPING_PAUSE_MS = 120


class _Button(QPushButton):
    """A button that Enter presses while it has the keyboard, as Space does."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    made = _Button(caption(text))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    # A click leaves the keyboard where it was, so that arrows and letters go on working.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: clicked())
    if role in ("link", "quiet"):
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def action(
    owner: QWidget, text: str, triggered: Callable[[], object], keys: str | QKeySequence.StandardKey = ""
) -> QAction:
    """Make an action whose keys work while `owner` is in view. Holding them down triggers it once."""
    made = QAction(text, owner)
    if isinstance(keys, str):
        made.setShortcut(QKeySequence(keys))
    else:
        made.setShortcuts(keys)
    made.setAutoRepeat(False)
    made.triggered.connect(lambda: triggered())
    owner.addAction(made)
    return made


def check_box(text: str, checked: bool, toggled: Callable[[], object]) -> QCheckBox:
    made = QCheckBox(caption(text))
    made.setChecked(checked)
    made.clicked.connect(lambda: toggled())
    return made


def policy_options(names: Iterable[str]) -> list[tuple[str | None, str]]:
    return [(None, NO_POLICY), *((name, f"Policy: {name}") for name in names)]


def paint_key_cap(painter: QPainter, area: QRect, text: str, ink: str, fill: str, edge: str) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(edge))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    painter.setPen(QColor(ink))
    painter.setFont(font_like(painter.font(), 0.85, bold=True))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


class KeyButton(_Button):
    """A button that stands for an action, and shows its key."""

    def __init__(self, command: QAction, role: str = "") -> None:
        super().__init__()
        self._command = command
        self.setProperty("role", role)
        self.setProperty("keyed", True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(command.trigger)
        command.changed.connect(self._follow_action)
        self._follow_action()

    def set_role(self, role: str) -> None:
        if role != self.property("role"):
            self.setProperty("role", role)
            self.style().polish(self)

    def _follow_action(self) -> None:
        self.setText(self._command.text())
        self.setEnabled(self._command.isEnabled())
        self.setAccessibleDescription(f"Key: {self._command.shortcut().toString()}")
        if self.parent():
            self.setVisible(self._command.isVisible())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        theme = colours()
        cap = QRect(self.width() - 11 - scaled(19), (self.height() - scaled(17)) // 2, scaled(19), scaled(17))
        ink = theme.muted if self.isEnabled() else theme.faint
        with QPainter(self) as painter:
            paint_key_cap(painter, cap, self._command.shortcut().toString(), ink, theme.surface, theme.control)


class Choice(QComboBox):
    """A drop-down of values with labels."""

    chosen = Signal()
    """By a person, not by the program."""

    def __init__(self, name: str, options: Iterable[tuple[Any, str]] = (), value: Any = None) -> None:
        super().__init__()
        self._values: list[Any] = []
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(16)
        self.set_options(options, value)
        self.activated.connect(self.chosen)

    def setAccessibleName(self, name: str) -> None:
        """Describe it by its name too, since on Linux and macOS Qt gives a screen reader the value for a name."""
        super().setAccessibleName(name)
        self.setAccessibleDescription(name)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_options(self, options: Iterable[tuple[Any, str]], value: Any = None) -> None:
        labels = dict(options)
        texts = [one_line(label) for label in labels.values()]
        if texts != [self.itemText(position) for position in range(self.count())]:
            self.clear()
            self.addItems(texts)
        self._values = list(labels)
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    def set_value(self, value: Any) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    def allow_typing(self, completes: bool = False) -> None:
        """Let a person type any other value, which is not added to the options."""
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if not completes:
            self.setCompleter(None)  # type: ignore[arg-type]  # it would finish "crm" as "crm-old"

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 520))
        super().showPopup()

    def event(self, event: QEvent) -> bool:
        # Letters find an entry here, so they must not also decide an item.
        if event.type() == QEvent.Type.ShortcutOverride and _is_typing(event):
            event.accept()
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore the wheel, since scrolling a form must not change it."""
        event.ignore()


class Number(QDoubleSpinBox):
    """A box for a number, which the mouse wheel does not change."""

    def __init__(self, name: str, value: float, low: float, high: float, decimals: int = 0, suffix: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSuffix(suffix)
        self.setValue(value)

    def show_value(self, value: float) -> None:
        """Set the value without a signal. An equal one is left alone, or the cursor of someone typing would move."""
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return f"{value:.12g}".replace(".", self.locale().decimalPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TextBox(QLineEdit):
    """A box for one line of text, which signals when typing pauses or ends."""

    settled = Signal()
    """Typing has paused."""
    left = Signal()
    """Enter, Down or Escape asked for the keyboard to go back to the work."""

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder or name)
        self._pause = timer(self, _TYPING_PAUSE_MS, self.settled.emit)
        self.textEdited.connect(lambda: self._pause.start())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down, Qt.Key.Key_Escape):
            if self._pause.isActive():
                self._pause.stop()
                self.settled.emit()
            self.left.emit()


def _is_typing(event: QEvent) -> bool:
    commands = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
    return isinstance(event, QKeyEvent) and event.text().isalnum() and not event.modifiers() & commands
