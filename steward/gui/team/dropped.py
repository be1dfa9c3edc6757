"""Telling hand-outs from the other files that are dropped on the window."""

from collections.abc import Sequence
from pathlib import Path

from steward.gui.backend import Backend
from steward.workspace.exchange import is_hand_out


def are_for_handing_in(backend: Backend, files: Sequence[Path]) -> bool:
    """Return whether files go to the open workspace's hand-in, which refuses by name any that does not belong."""
    if not backend.is_open or backend.in_hand_out:
        return False
    # A damaged hand-out can only be known by its name.
    names = {Path(each.path).name for each in backend.workspace.exchange.hand_outs()}
    return any(each.name in names or is_hand_out(each) for each in files)


def refusal_of(backend: Backend, files: Sequence[Path]) -> str:
    """Return why files can neither be opened, handed in nor imported now, or "" if they can be imported."""
    if any(each.suffix.lower() == ".steward" for each in files):
        return "Steward opens one workspace at a time. To hand files in, first open the workspace that they came from."
    if files and backend.in_hand_out:
        return "A hand-out takes no more files. To import them, choose File, New workspace, or open another workspace."
    return ""
