"""Where a steward was in a workspace. It is kept in the preferences, so it holds no imported or typed text."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from steward.gui.screens.records.arrangement import Arrangement
from steward.gui.screens.review.screen import Place
from steward.workspace import Workspace
from steward.workspace.review import QueueFilter

_DIGEST_LENGTH = 5
"""Enough to tell a workspace's sources, reasons and columns apart, and too little to identify a name."""


@dataclass(frozen=True)
class KindState:
    """The filters, review item and table that were showing for one kind."""

    review: Place
    table: Arrangement


@dataclass(frozen=True)
class ViewState:
    """What was showing when a workspace was closed."""

    screen: str
    kind: str
    kinds: dict[str, KindState]


def as_text(state: ViewState) -> str:
    """Return the state as JSON. A source, step or column can be named after a person, so only its digest is kept."""
    return json.dumps(asdict(replace(state, kinds={name: _digested(each) for name, each in state.kinds.items()})))


def from_text(text: str, workspace: Workspace) -> ViewState | None:
    """Return the state, or None if it is unusable. A kind, source, reason or column that has gone is dropped."""
    try:
        kept, held = json.loads(text), [each.name for each in workspace.imports.kinds()]
        kinds = {name: _read(each, workspace.of_kind(name)) for name, each in kept["kinds"].items() if name in held}
        return ViewState(kept["screen"], kept["kind"] if kept["kind"] in held else held[0], kinds)
    except (ValueError, TypeError, KeyError, AttributeError):
        return None


def _digested(state: KindState) -> KindState:
    only = state.review.only
    review = replace(state.review, only=replace(only, source=_digest(only.source), reason=_digest(only.reason)))
    return KindState(review, state.table.renamed(_digest))


def _read(kept: dict[str, Any], workspace: Workspace) -> KindState:
    columns = {_digest(name): name for name in workspace.table.rows.fields()}
    table = Arrangement(**kept["table"]).renamed(columns.get)
    only = QueueFilter(**kept["review"]["only"])
    source = _named(only.source, (each.name for each in workspace.sources()))
    reason = _named(only.reason, workspace.review.queue.reasons())
    return KindState(Place(**kept["review"] | {"only": replace(only, source=source, reason=reason)}), table)


def _digest(name: str | None) -> str | None:
    return None if name is None else hashlib.sha256(name.encode()).hexdigest()[:_DIGEST_LENGTH]


def _named(digest: str | None, names: Iterable[str]) -> str | None:
    return next((name for name in names if _digest(name) == digest), None)
