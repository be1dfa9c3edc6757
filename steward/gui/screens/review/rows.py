"""Review items as rows of the list, in everyday words."""

from collections.abc import Sequence

from steward.gui.comparison.wording import measured_probability
from steward.gui.team.holders import in_brief
from steward.gui.widgets.paged_list import ListRow
from steward.gui.widgets.text import sentence_case
from steward.workspace import Workspace
from steward.workspace.review import how_likely

_PLAINER = {
    "": "nothing speaks against it",
    "a letter apart, and nothing personal": "names a letter apart",
    "a nickname, and nothing personal": "only a nickname fits",
    "approved separately": "each was approved alone",
    "changed since it was handed out": "changed while handed out",
    "fits more than one": "fits several others",
    "initial only": "only an initial fits",
    "little more than a name": "only the name fits",
    "locked values clash": "your corrections differ",
    "name only": "only the name fits",
    "numbered apart": "names differ by a number",
    "numbered emails": "emails differ by a number",
    "one domain, two names": "one website, two names",
    "one name says more": "one name has extra words",
    "scored elsewhere": "found by another tool",
    "two emails at one domain": "two emails at one firm",
}
"""For the reasons that make sense only to someone who knows the matcher. Filters and exports keep the stored ones."""


def plain_reason(reason: str) -> str:
    return sentence_case(_PLAINER.get(reason, reason))


def item_rows(workspace: Workspace, items: Sequence[int]) -> dict[int, ListRow]:
    rules, holders = workspace.rules(), workspace.exchange.holders(items)
    return {
        key: ListRow(
            each.label,
            "Later" if each.item.postponed else how_likely(measured_probability(each.item, rules)),
            in_brief(holders[key]) if key in holders else plain_reason(each.item.reason),
        )
        for key, each in workspace.review.queue.rows(items).items()
    }
