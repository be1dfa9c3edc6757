"""What a command needs in order to reach beyond one kind of record."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from steward.workspace import Workspace
    from steward.workspace.core import Outcome


def in_other_kinds(workspace: "Workspace", count: Callable[["Workspace"], int]) -> list[str]:
    """Return a line for each other kind in which something is counted, with the option that shows it."""
    others = [each for each in workspace.imports.kinds() if each != workspace.kind]
    counts = [(each, count(workspace.of_kind(each.name))) for each in others]
    return [f"And {number:,} among the {kind.plural} (--kind {kind.name})." for kind, number in counts if number]


def for_each_kind(
    workspace: "Workspace", refs: Sequence[str], act: Callable[["Workspace", list[str]], "Outcome"]
) -> "Outcome":
    """Act on the records of each kind in turn, on all or none. Return the last action, with every message."""
    by_kind: dict[str, list[str]] = {}
    with workspace.together():
        for ref in refs:
            by_kind.setdefault(workspace.entities.kind_of(ref), []).append(ref)
        outcomes = [act(workspace.of_kind(kind), own) for kind, own in by_kind.items()]
    return replace(outcomes[-1], message=" ".join(each.message for each in outcomes))
