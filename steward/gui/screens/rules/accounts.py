"""The rules that choose a person's account where Steward would otherwise ask."""

from steward.gui.screens.rules.golden.draft import DraftTab, RulesDraft
from steward.gui.screens.rules.golden.ordered_list import OrderedList
from steward.gui.widgets.controls import Choice, check_box
from steward.gui.widgets.layouts import STRETCH, card, row
from steward.gui.widgets.text import Label, advice
from steward.rules.links import TieBreak

_TIE_BREAKS: dict[TieBreak, str] = {
    "country": "The account in the person's country",
    "customer": "The account that is a customer",
    "opportunity": "The account with an open deal",
    "parent": "The parent of the others",
}


class AccountsTab(DraftTab):
    """The tab for the tie-breaks between accounts, and for linking by a name alone."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__(draft)
        self.order = OrderedList[TieBreak](
            "Tie-breaks", _TIE_BREAKS.__getitem__, lambda order: draft.change_section("links", tie_breaks=order)
        )
        self.add = Choice("Add a tie-break")
        self.add.chosen.connect(self._add)
        self.name_alone = check_box(
            "Link by a name that only one account has",
            False,
            lambda: draft.change_section("links", name_alone=self.name_alone.isChecked()),
        )
        ties = advice("Steward tries these in order. If none singles out an account, it asks under Review.")
        names = advice("With no domain or place to confirm it, the account may be another firm of the same name.")
        self.setLayout(
            row(
                (card(Label("When several accounts fit", "heading"), ties, (self.order, 1), self.add, margins=14), 1),
                (card(Label("When only the name fits", "heading"), self.name_alone, names, STRETCH, margins=14), 1),
                spacing=10,
            )
        )

    def _add(self) -> None:
        if self.add.value:
            self.order.add(self.add.value)

    def show_draft(self) -> None:
        links = self.draft.rules.links
        self.order.show_entries(links.tie_breaks)
        unused = [(name, label) for name, label in _TIE_BREAKS.items() if name not in links.tie_breaks]
        self.add.set_options([(None, "Add a tie-break…"), *unused], None)
        self.add.setEnabled(bool(unused))
        self.name_alone.setChecked(links.name_alone)
