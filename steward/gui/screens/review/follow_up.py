from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from steward.gui.comparison.panel import Purpose
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.screens.review.queue import Queue
from steward.gui.shared.exporting import save_export
from steward.gui.widgets.layouts import column
from steward.gui.widgets.menus import Entry, Groups
from steward.gui.widgets.paged_list import ListRow
from steward.gui.widgets.text import Label, advice, day, first_lines, shortened
from steward.model.records import entity_id
from steward.support.errors import StewardError
from steward.workspace.review import FollowUpList, FollowUpRow


class _Words(NamedTuple):
    title: str
    to_do: str
    none: str
    purpose: str


FOLLOW_UPS = {
    "disputes": _Words(
        "Disputed locks",
        "Y keeps your value. C takes the new one.",
        "No lock is disputed",
        "A value that you correct is locked, and no import changes it. If a newer file says something else, you "
        "choose between the two here.",
    ),
    "due": _Words(
        "Due for refresh",
        "Check each value, then press E to lock the right one.",
        "Nothing is due",
        "Emails, phones and employers go stale. Those that nothing has confirmed for a while are listed here, to be "
        "checked again. How long they last is set under Rules.",
    ),
    "job-changes": _Words(
        "Job changes",
        "These are for your information, and need no answer.",
        "No job change has been seen",
        "When a newer file gives someone another employer or a higher title, they are listed here, the latest first.",
    ),
}


class FollowUp(Queue):
    """Those with a disputed lock, a stale value or a job change, one row each."""

    def __init__(self, screen: ComparisonScreen, name: str) -> None:
        self._words = FOLLOW_UPS[name]
        super().__init__(screen, name, self._words.title)
        self._listed: FollowUpList | None = None
        self._shown: Mapping[int, FollowUpRow] = {}
        """The rows as they were last listed, which counting must not change."""
        self._refusal = ""
        self.notes.setLayout(column(advice(self._words.to_do)))
        self.foot = Label(role="info", wrap=True)
        """The selected row's reasons in full."""

    @property
    def is_offered(self) -> bool:
        return not self.backend.in_hand_out

    def count(self) -> int | None:
        listed = self._up_to_date()
        return len(listed.rows) if listed else None

    def read(self, title: str, then: Callable[[], object]) -> None:
        """Make the list off the window's thread. With no title, nothing shows that it is being made."""

        def take(listed: FollowUpList) -> None:
            self._listed = listed
            then()

        def refuse(error: StewardError) -> bool:
            if title:
                self._refusal = str(error)
                then()
            return True

        self.backend.read_in_steps(
            title, lambda workspace, progress: workspace.review.follow_ups.read(self.name, progress), take, refuse
        )

    def fill(self, wanted: Sequence[int]) -> None:
        listed = self._up_to_date()
        self._shown = listed.rows if listed else {}
        self._list_all(listed.search(self.screen.search.text()) if listed else [], self._rows, wanted)
        self.notes.setVisible(bool(self.list.ids))

    def show_row(self, key: int) -> None:
        reasons = self._shown[key].reasons
        self.foot.say(first_lines([f"{shortened(each.says, 70)} ({day(each.day)})" for each in reasons], 3))
        self.screen.show_comparison(self.workspace.browse.cluster([key]), Purpose.RECORDS)
        self.screen.comparison.commands.field_to_edit = reasons[0].field

    def show_without_row(self) -> None:
        screen, refusal, self._refusal = self.screen, self._refusal, ""
        self.foot.hide()
        if refusal:
            screen.show_empty("There is no list", refusal, ("Try again", self.restarted.emit))
        elif self._listed is None:
            screen.show_empty(self.title, self._words.purpose)
            self.read("Making the list", self.arrived.emit)
        elif self.list.ids:
            screen.show_empty("Choose from the list", "Select a row to see its records side by side.")
        elif self._listed.rows:
            screen.show_empty("No row has all of those words", "The search looks at names and at the reasons.")
        else:
            others = [(name, words.title) for name, words in FOLLOW_UPS.items() if name != self.name]
            steps = ((f"See {title.lower()}", partial(screen.routes.queue.emit, name)) for name, title in others)
            screen.show_empty(self._words.none, self._words.purpose, *steps)

    def rows_of(self, records: list[int]) -> list[int]:
        now = self._up_to_date()
        ids = [each.entity.id for each in self.workspace.entities.remaining(records)]
        return [key for key in ids if key in self._shown or (now and key in now.rows)]

    def menu(self) -> Groups:
        export = partial(save_export, self.screen, self.name, f"{self.name}.csv")
        in_table = Entry("Show them under Records", self._show_in_table, bool(self.list.ids))
        return [[Entry("Export the whole list…", export), in_table]]

    def hide(self) -> None:
        super().hide()
        self.foot.hide()

    def _up_to_date(self) -> FollowUpList | None:
        self._listed = self._listed and self.workspace.review.follow_ups.updated(self._listed)
        return self._listed

    def _rows(self, ids: Sequence[int]) -> dict[int, ListRow]:
        return {
            key: ListRow(row.label, f"+{len(row.reasons) - 1}" if row.reasons[1:] else "", row.reasons[0].says)
            for key in ids
            if (row := self._shown.get(key))
        }

    def _show_in_table(self) -> None:
        title = f"Only those listed under “{self.title}”"
        self.screen.routes.entity_list.emit(title, list(map(entity_id, self.list.ids)))
