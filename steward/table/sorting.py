"""Putting rows in the order of one column."""

import re

import numpy as np
from anyascii import anyascii

from steward.model.memberships import Numbers
from steward.table.columns import DistinctTexts
from steward.table.scales import measures, scale_of
from steward.table.table import Table

_SORTED_BY = "S64"
"""Texts that agree in so many characters count as equal."""
_FIRST_NUMBER, _DIGITS = re.compile(r"[0-9]+(?:,[0-9]{3}(?![0-9]))*"), 16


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
    plain = (text if text.isascii() else anyascii(text)).lower()
    if plain[:1].isdigit() and (first := _FIRST_NUMBER.match(plain)):  # so that 51-200 comes before 201-500
        return first[0].replace(",", "").zfill(_DIGITS) + plain[first.end() :]
    return plain
