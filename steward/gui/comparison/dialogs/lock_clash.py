from collections.abc import Mapping

from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.text import Label, advice, caption, moment, shortened, tooltip
from steward.model.decisions import Lock
from steward.model.kinds import Field

_ABOUT_VALUES = "These records are locked to different values. The other value returns if they are split again."
_ABOUT_RECORDS = (
    "More than one of these records was chosen to survive, and a CRM keeps only one. "
    "The other choice returns if they are split again."
)


class ClashDialog(Dialog):
    """Asks which to keep of the locked values, or chosen survivors, that a merge would bring together."""

    def __init__(self, parent: QWidget, clashes: dict[str, list[Lock]], fields: Mapping[str, Field]) -> None:
        is_of_records = all(locks[0].is_choice for locks in clashes.values())
        title = "Which record should survive?" if is_of_records else "Which value should stay?"
        super().__init__(parent, title, "Keep and merge")
        self._clashes, self._groups = clashes, {name: QButtonGroup(self) for name in clashes}
        parts: list[QWidget] = [advice(_ABOUT_RECORDS if is_of_records else _ABOUT_VALUES)]
        for name, locks in clashes.items():
            is_choice = locks[0].is_choice
            heading, set_by = (f"The {name}", "chosen by") if is_choice else (fields[name].label, "locked by")
            parts.append(Label(heading, "heading", wrap=True))
            for number, lock in enumerate(locks):
                value = f"“{shortened(lock.value, 50)}”" if lock.value else "Empty"
                option = QRadioButton(caption(f"{value}, {set_by} {lock.author} on {moment(lock.at)}", 110))
                option.setToolTip(tooltip(lock.value))
                option.toggled.connect(self._follow_choices)
                self._groups[name].addButton(option, number)
                parts.append(option)
        self.confirm.setEnabled(False)
        # A radio button neither wraps nor elides its text.
        widest = max(each.sizeHint().width() for group in self._groups.values() for each in group.buttons())
        self.lay_out(*parts, width=max(560, widest + 48))

    def keep(self) -> dict[str, str]:
        return {name: self._clashes[name][group.checkedId()].value for name, group in self._groups.items()}

    def _follow_choices(self) -> None:
        self.confirm.setEnabled(all(group.checkedId() >= 0 for group in self._groups.values()))
