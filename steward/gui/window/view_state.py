"""Where a steward was in a workspace. It is kept in the preferences, so it holds no imported or typed text."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from steward.gui.screens.records.arrangement import Arrangement
from steward.gui.screens.review.screen import Place
from steward.workspace import Workspace
from steward.workspace.review import QueueFilter

_DIGEST_LENGTH = 5
"""Enough to tell a workspace's sources, reasons and columns apart, and too little to identify a name."""


@dataclass(frozen=True)
class ViewState:
    """The screen, filters and review item that were showing when a workspace was closed."""

    screen: str
    review: Place
    table: Arrangement


def as_text(state: ViewState) -> str:
    """Return the state as JSON. A source, step or column can be named after a person, so only its digest is kept."""
    only = state.review.only
    review = replace(state.review, only=replace(only, source=_digest(only.source), reason=_digest(only.reason)))
    return json.dumps(asdict(replace(state, review=review, table=state.table.renamed(_digest))))


def from_text(text: str, workspace: Workspace) -> ViewState | None:
    """Return the state, or None if it is unusable. A source, reason or column that has gone is dropped."""
    try:
        kept = json.loads(text)
        columns = {_digest(name): name for name in workspace.table.rows.fields()}
        table = Arrangement(**kept["table"]).renamed(columns.get)
        only = QueueFilter(**kept["review"]["only"])
        source = _named(only.source, (each.name for each in workspace.sources()))
        reason = _named(only.reason, workspace.review.queue.reasons())
        review = Place(**kept["review"] | {"only": replace(only, source=source, reason=reason)})
        return ViewState(kept["screen"], review, table)
    except (ValueError, TypeError, KeyError, AttributeError):
        return None


def _digest(name: str | None) -> str | None:
    return None if name is None else hashlib.sha256(name.encode()).hexdigest()[:_DIGEST_LENGTH]


def _named(digest: str | None, names: Iterable[str]) -> str | None:
    return next((name for name in names if _digest(name) == digest), None)
