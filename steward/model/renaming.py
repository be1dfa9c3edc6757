"""Giving a source's new name to the suppression entries that came from its rows."""

from collections.abc import Mapping
from dataclasses import replace

from steward.model.entries import Entry


def origin_renamed(origin: str, names: Mapping[str, str]) -> str:
    """Return an origin such as "crm:C7" or "crm, line 4 (set aside)" with its source's new name.

    `names` has every source's, changed or not, since one name can be the start of another.
    """
    old = max((name for name in names if origin.startswith((f"{name}:", f"{name}, line "))), key=len, default=None)
    return origin if old is None else names[old] + origin.removeprefix(old)


def with_source_renamed(entry: Entry, names: Mapping[str, str]) -> Entry:
    """Return an entry that calls each source by its new name. `names` is as for `origin_renamed`."""
    return replace(
        entry,
        value=origin_renamed(entry.value, names) if entry.type == "entity" else entry.value,
        origin=origin_renamed(entry.origin, names),
        cells=tuple(cell._replace(source=names.get(cell.source, cell.source)) for cell in entry.cells),
    )
