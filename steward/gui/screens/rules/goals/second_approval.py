from steward.gui.screens.rules.goals.answer import Answer
from steward.gui.screens.rules.golden.draft import RulesDraft

_OFF = "off"
_TITLES = {
    _OFF: "None (the default)",
    "customers": "Those that touch a customer",
    "crm": "Those that go to a CRM",
    "crm customers": "Those that touch a customer or go to a CRM",
    "all": "All",
}
_ONE_IS_ENOUGH = "One steward's decision is enough. Choose otherwise only if several of you work on this list."
_WAITS = "Until someone else agrees, they are not approved and go to no CRM. Earlier ones wait too."


class SecondApprovalGoal(Answer):
    """Which decisions need a second steward."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__("Which decisions need a second approval")
        self._draft = draft
        draft.changed.connect(self._show_draft)

    def take(self, name: str) -> None:
        self._draft.change_section("team", second_approval=[] if name == _OFF else name.split())

    def _show_draft(self) -> None:
        checked = set(self._draft.rules.team.second_approval)
        self.offer(_TITLES, "all" if "all" in checked else " ".join(sorted(checked)) or _OFF, "")
        self.meaning.setText(_WAITS if checked else _ONE_IS_ENOUGH)
