"""The text by which records are found."""

import re
from collections.abc import Collection, Iterable, Sequence

from steward.fields.text import fold
from steward.sources import Source
from steward.store import Store


def index(store: Store, source: Source, rows: Sequence[tuple[int, str, list[str]]]) -> None:
    """`rows` are (record, key, cells)."""
    phones = [position for position, name in enumerate(source.field_names) if name == "phone"]
    store.derived.add_search_text(
        (record, _search_text([source.name, key, *cells], (cells[n] for n in phones if n < len(cells))))
        for record, key, cells in rows
    )


def index_again(store: Store, records: Collection[int]) -> None:
    """Make the search text from the versions that the records have now."""
    store.derived.clear_search_text(records)
    store.derived.add_search_text(
        (
            record.id,
            _search_text([record.source, record.source_id, *each.values.values()], [each.values.get("phone", "")]),
        )
        for record in store.facts.records(records, with_earlier=True).values()
        for each in record.versions
    )


def _search_text(cells: list[str], phones: Iterable[str]) -> str:
    return fold(" ".join([*cells, *(re.sub(r"\D+", "", phone) for phone in phones)]))
