"""Which kind of record a file is taken to hold, given what the workspace holds already."""

from collections.abc import Collection

from steward.files.columns.kind import KindGuess


def kind_of_file(guess: KindGuess, usual: str | None, held: Collection[str]) -> str:
    """Return the kind for a new source. `usual` is the workspace's main kind, if it has one yet.

    Organisations join those that are there, since two lists of one kind can be matched and two kinds cannot.
    """
    if usual and not guess.is_clear:
        return usual
    if guess.name == "person":
        return guess.name
    return next((kind for kind in ("place", "company") if kind in held or kind == usual), guess.name)
