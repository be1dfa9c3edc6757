"""The options that narrow the review queue."""

from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import stacked
from steward.support.errors import StewardError

if TYPE_CHECKING:
    from steward.workspace import Workspace

_PERCENT, _SIZE = click.IntRange(0, 100), click.IntRange(1, 1_000_000)
holder_option = click.option(
    "--held-by", "holder", metavar="NAME", help="Those handed to this person, not the free ones."
)
queue_options = stacked(
    click.option("--search", default="", help="Only items with these words."),
    click.option("--min-percent", "lowest_percent", type=_PERCENT, help="Only items at least this likely."),
    click.option("--max-percent", "highest_percent", type=_PERCENT, help="Only items at most this likely."),
    click.option("--min-records", "fewest_records", type=_SIZE, help="Only items of at least this many records."),
    click.option("--max-records", "most_records", type=_SIZE, help="Only items of at most this many records."),
    click.option("--source", help="Only items with a record from this source."),
    click.option("--reason", help="Only items with exactly this reason."),
    holder_option,
)


def chosen_holder(workspace: "Workspace", name: str | None) -> str | None:
    """Return the recipient that `holder_option` names, in any case. Raise `StewardError` if nobody is called so."""
    if name is None:
        return None
    names = list(dict.fromkeys(each.to for each in workspace.exchange.hand_outs()))
    if found := [each for each in (name, *names) if each in names and each.casefold() == name.strip().casefold()]:
        return found[0]
    raise StewardError(f"Nothing was handed to “{name}”. Choose from {', '.join(names) or 'nobody yet'}.")


def handed_out(count: int) -> list[str]:
    """Return a line on the items that are left out of a list because someone holds them, if there are any."""
    return [f"Handed out: {count:,}. See them with --held-by NAME."] * bool(count)


def chosen_items(workspace: "Workspace", search: str, order: str = "useful", **bounds: Any) -> list[int]:
    """Return the ids of the items that pass `queue_options`. Raise `StewardError` for an unknown source or order."""
    from steward.workspace.review import QUEUE_ORDERS, QueueFilter

    bounds["holder"] = chosen_holder(workspace, bounds["holder"])
    only, sources = QueueFilter(**bounds), [source.name for source in workspace.sources()]
    if only.source not in (None, *sources):
        raise StewardError(f"There is no source “{only.source}”. Choose from {', '.join(sources) or 'none yet'}.")
    if order not in QUEUE_ORDERS:
        raise StewardError(f"There is no order “{order}”. Choose from {', '.join(QUEUE_ORDERS)}.")
    return workspace.review.queue.ids(search, order, only)
