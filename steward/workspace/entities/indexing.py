"""The text by which records are found."""

import re
from collections.abc import Collection, Iterable, Sequence

from steward.fields.text import fold
from steward.model.sources import Source
from steward.store import Store

_MOST_TERMS = 20
_NOT_DIGITS = re.compile(r"[^0-9;]+")
_START_OF_A_LINK = (" https ", " http ", " www ", " linkedin com in ")
_APART = r" \g<0> "
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")


def index(store: Store, source: Source, rows: Sequence[tuple[int, str, list[str]]]) -> None:
    """Add to the texts of stored records."""
    store.search.extend(search_texts(source, rows))


def search_texts(source: Source, rows: Sequence[tuple[int, str, list[str]]]) -> list[tuple[int, str]]:
    """Return (record, search text) for rows of (record, key, cells)."""
    phones = [position for position, name in enumerate(source.field_names) if name == "phone"]
    return [
        (record, _search_text([source.name, key, *cells], [cells[n] for n in phones if n < len(cells) and cells[n]]))
        for record, key, cells in rows
    ]


def index_again(store: Store, records: Collection[int]) -> None:
    """Make the search text from the versions that the records have now."""
    store.search.clear(records)
    texts = []
    for record in store.facts.records(records, with_earlier=True).values():
        cells = dict.fromkeys(cell for each in record.versions for cell in each.values.values())
        phones = {each.values.get("phone", "") for each in record.versions}
        texts.append((record.id, _search_text([record.source, record.source_id, *cells], sorted(phones))))
    store.search.add(texts)


def search_words(text: str) -> str:
    """Return text as the words of the search index.

    Ideographs are written without spaces, so each counts as a word. What every link begins with is no word.
    """
    words = f" {fold(text if text.isascii() else _IDEOGRAPH.sub(_APART, text))} "
    for part in _START_OF_A_LINK if "/" in text else ():
        words = words.replace(part, " ")
    return words.strip()


def search_terms(search: str) -> list[str]:
    """Return the words to look up for what a steward typed."""
    # Punctuation alone is in no search text, so it finds nothing rather than everything.
    return search_words(search).split()[:_MOST_TERMS] or search.split()[:1]


def _search_text(cells: list[str], phones: Iterable[str]) -> str:
    for cell in phones:
        for digits in _NOT_DIGITS.sub("", cell).split(";"):
            # A number is looked for with or without its country and area codes, or by its last group.
            cells += digits, digits[-10:], digits[-7:], digits[-4:]
    return search_words(" ".join(cells))
