from collections import Counter
from collections.abc import Sequence
from functools import partial

from steward.gui.comparison.panel import Purpose
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.screens.review.queue import Queue
from steward.gui.screens.review.waiting_hand_out import HAND_TO_A_COLLEAGUE, offer_waiting_hand_out
from steward.gui.shared.own_name import with_name
from steward.gui.team.recipient import say_what_is_next
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import confirm
from steward.gui.widgets.layouts import column
from steward.gui.widgets.paged_list import ListRow
from steward.gui.widgets.text import advice, one_line, shortened
from steward.model.actions import Action
from steward.support.errors import StewardError
from steward.support.wording import counted
from steward.workspace.review import Waiting, WaitingList

_PURPOSE = (
    "Your team's rules ask for a second steward's approval of some decisions. Those that others make wait here, and "
    "until you agree they go to no CRM."
)


class SecondApproval(Queue):
    """Other stewards' decisions that count as approved only once this one agrees."""

    is_searchable = False

    def __init__(self, screen: ComparisonScreen) -> None:
        super().__init__(screen, "second-approval", "Second approval")
        self._listed: WaitingList | None = None
        self._shown: dict[int, Waiting] = {}
        self._refusal, self._own = "", ""
        self._sizes = Counter[int]()
        """By action, how many of the rows it decided."""
        self._selected: Action | None = None
        self._all = button("Agree with them all…", self._offer_all, "link")
        self._is_main, self._hand_out = self.workspace.exchange.label is None, partial(offer_waiting_hand_out, screen)
        links = [self._all, button(HAND_TO_A_COLLEAGUE, self._hand_out, "link")] if self._is_main else [self._all]
        self.notes.setLayout(column(advice("Y agrees. To overturn, decide otherwise."), *links, spacing=4))

    @property
    def is_offered(self) -> bool:
        return self.workspace.review.second.is_required

    def count(self) -> int | None:
        rows = self._for_me()
        return None if self._listed is None else len(rows)

    def fill(self, wanted: Sequence[int]) -> None:
        self._shown = self._for_me()
        self._sizes = Counter(each.open_to(self._own)[0].action.id for each in self._shown.values())
        self._list_all(list(self._shown), self._rows, wanted)
        self.notes.setVisible(bool(self._shown))

    def show_row(self, key: int) -> None:
        self._selected = action = self._shown[key].open_to(self._own)[0].action
        self._all.setText(f"Agree with all {self._sizes[action.id]:,}…")
        self._all.setVisible(self._sizes[action.id] > 1)
        self.screen.show_comparison(self.workspace.browse.cluster(self._shown[key].entities), Purpose.SECOND_APPROVAL)

    def show_without_row(self) -> None:
        screen, refusal, self._refusal = self.screen, self._refusal, ""
        if refusal:
            screen.show_empty("There is no list", refusal, ("Try again", self.restarted.emit))
        elif self._listed is None:
            screen.show_empty(self.title, _PURPOSE)
            self.backend.read_in_steps(
                "Making the list", lambda workspace, step: workspace.review.second.read(step), self._take, self._refuse
            )
        elif not self._is_main:
            say_what_is_next(screen, screen.show_empty)
        else:
            own = len(self._listed.rows) - len(self._shown)
            yours = f" {counted(own, 'decision')} of yours {'waits' if own == 1 else 'wait'} for someone else."
            steps = [(HAND_TO_A_COLLEAGUE, self._hand_out)] if own else []
            screen.show_empty("Nothing waits for your approval", _PURPOSE + yours * bool(own), *steps)

    def rows_of(self, records: list[int]) -> list[int]:
        own = self.workspace.history.author
        return [each.entities[0] for each in self.workspace.review.second.waiting(records) if each.open_to(own)]

    def _for_me(self) -> dict[int, Waiting]:
        self._own = self.workspace.history.author
        self._listed = self._listed and self.workspace.review.second.updated(self._listed)
        return {key: each for key, each in self._listed.rows.items() if each.open_to(self._own)} if self._listed else {}

    def _take(self, listed: WaitingList) -> None:
        self._listed = listed
        self.arrived.emit()

    def _refuse(self, error: StewardError) -> bool:
        self._refusal = str(error)
        self.arrived.emit()
        return True

    def _rows(self, keys: Sequence[int]) -> dict[int, ListRow]:
        labels = {each.entity.id: each.label for each in self.workspace.entities.remaining(keys)}
        firsts = {key: self._shown[key].open_to(self._own)[0] for key in keys if key in labels}
        return {key: ListRow(labels[key], "", one_line(f"{each.by} {each.what}")) for key, each in firsts.items()}

    def _offer_all(self) -> None:
        def agree(number: int) -> None:
            self.backend.write(
                "Agreeing",
                lambda workspace, _: workspace.review.second.agree_with_action(number),
                self.backend.announce,
            )

        if action := self._selected:
            says = (
                f"{action.author}: {shortened(action.summary, 300)}\n\nYou would stand behind all of it, including "
                "what you have not looked at. What you have overturned stays overturned."
            )
            then = partial(with_name, self.screen, self.backend, partial(agree, action.id))
            confirm(self.screen, "Agree with all of this action?", says, "Agree with all", then)
