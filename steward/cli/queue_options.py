"""The options that narrow the review queue."""

from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import stacked
from steward.support.errors import StewardError

if TYPE_CHECKING:
    from steward.workspace import Workspace

_PERCENT, _SIZE = click.IntRange(0, 100), click.IntRange(1, 1_000_000)
queue_options = stacked(
    click.option("--search", default="", help="Only items with these words."),
    click.option("--min-percent", "lowest_percent", type=_PERCENT, help="Only items at least this likely."),
    click.option("--max-percent", "highest_percent", type=_PERCENT, help="Only items at most this likely."),
    click.option("--min-records", "fewest_records", type=_SIZE, help="Only items of at least this many records."),
    click.option("--max-records", "most_records", type=_SIZE, help="Only items of at most this many records."),
    click.option("--source", help="Only items with a record from this source."),
    click.option("--reason", help="Only items with exactly this reason."),
)


def chosen_items(workspace: "Workspace", search: str, order: str = "useful", **bounds: Any) -> list[int]:
    """Return the ids of the items that pass `queue_options`. Raise `StewardError` for an unknown source or order."""
    from steward.workspace.review import QUEUE_ORDERS, QueueFilter

    only, sources = QueueFilter(**bounds), [source.name for source in workspace.sources()]
    if only.source not in (None, *sources):
        raise StewardError(f"There is no source “{only.source}”. Choose from {', '.join(sources) or 'none yet'}.")
    if order not in QUEUE_ORDERS:
        raise StewardError(f"There is no order “{order}”. Choose from {', '.join(QUEUE_ORDERS)}.")
    return workspace.review.queue.ids(search, order, only)
