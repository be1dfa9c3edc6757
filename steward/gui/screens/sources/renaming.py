"""Asking for a source's new name."""

from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH
from steward.gui.widgets.text import Label, advice, shortened
from steward.support.errors import StewardError

_EFFECT = (
    "Only the name changes. Your rules, decisions and opt-outs follow it, and files of the old name still go to this "
    "source. Exports will have the new name."
)


def offer_renaming(screen: Screen, source: str) -> None:
    dialog = Dialog(screen, f"Rename “{shortened(source, 40)}”", "Rename")
    name, problem = TextBox("New name"), Label(role="danger", wrap=True)

    def follow_input() -> None:
        why, is_new = "", name.text().strip() not in ("", source)
        try:
            if is_new:
                screen.workspace.imports.names.check(source, name.text())
        except StewardError as error:
            why = str(error)
        problem.say(why)
        dialog.confirm.setEnabled(is_new and not why)
        dialog.fit()

    def rename() -> None:
        new = name.text()
        screen.backend.write(
            "Renaming",
            lambda workspace, progress: workspace.imports.names.rename(source, new, progress=progress),
            screen.backend.announce,
        )

    dialog.lay_out(name, problem, advice(_EFFECT), STRETCH)
    name.textChanged.connect(follow_input)
    name.setText(source)
    name.selectAll()
    dialog.ask(rename)
    name.setFocus()
