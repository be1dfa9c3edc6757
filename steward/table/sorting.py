"""Putting rows in the order of one column."""

import numpy as np
from anyascii import anyascii

from steward.model.memberships import Numbers
from steward.table.columns import DistinctTexts
from steward.table.scales import measures, scale_of
from steward.table.table import Table

_SORTED_BY = "S64"
"""Texts that agree in so many characters count as equal."""


def sorted_rows(table: Table, rows: Numbers, name: str, descending: bool = False) -> Numbers:
    """Return rows in order of date, of number, or of the alphabet. Empty cells come last, and ties keep their order."""
    column = table.column(name)
    keys = column.distinct.of_all(_alphabetical_places)[column.codes[rows]]
    keys = -keys if descending else keys
    if scale := scale_of(table, name):
        # What cannot be read comes after the rest, and one day's rows are in the order of their text.
        order = np.argsort(keys, kind="stable")
        read = measures(table, name, scale)[rows[order]]
        rows = rows[order[np.argsort(-read if descending else read, kind="stable")]]
    else:
        rows = rows[np.argsort(keys * len(table.ids) + np.arange(len(rows)))]
    is_empty = column.empty()[rows]
    return np.concatenate([rows[~is_empty], rows[is_empty]])


def _alphabetical_places(distinct: DistinctTexts) -> Numbers:
    """Return each text's place in the alphabet, whatever its case and accents."""
    places = np.empty(len(distinct.texts), np.int64)
    places[np.argsort(distinct.each(_plain, _SORTED_BY), kind="stable")] = np.arange(len(places))
    return places


def _plain(text: str) -> str:
    return (text if text.isascii() else anyascii(text)).lower()
