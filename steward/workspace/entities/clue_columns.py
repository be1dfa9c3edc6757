"""Finding, by their headers, the columns that say which record is worth keeping."""

from collections.abc import Sequence
from functools import lru_cache

from steward.files.vocabulary import spans, words_of
from steward.golden.clues import ClueColumn, ClueColumns
from steward.model.sources import Source
from steward.rules.survivorship import CLUES, BestRecord, Criterion
from steward.support.data_files import words


def clue_columns(sources: Sequence[Source], best: BestRecord) -> ClueColumns:
    """Return the columns that each criterion reads in each source. If one is given twice, both read all of them."""
    found: dict[str, dict[str, list[ClueColumn]]] = {}
    for criterion in (each for each in best.order if each.by in CLUES):
        for source in sources:
            found.setdefault(criterion.by, {}).setdefault(source.name, []).extend(_columns_for(criterion, source))
    return found


def _columns_for(criterion: Criterion, source: Source) -> list[ClueColumn]:
    """Return the column that the criterion names or, in a source that lacks it, those with a likely header."""
    columns = [ClueColumn(each.header, name) for each, name in zip(source.columns, source.field_names, strict=True)]
    if named := [each for each in columns if each.field == criterion.field]:
        return named
    if criterion.by == "created":
        return [each for each in columns if each.field == "created_at"]
    # A date of last activity is often the only date, and is then the record's own.
    own = [
        each for each in columns if each.field == "updated_at" or (each.field and each.field not in source.kind.fields)
    ]
    found = [each for each in own if _tells(each.header, criterion.by)]
    if source.kind.is_of_people:
        found = [each for each in found if not _mentions(each.header, "of_a_company")] or found
    return found + [each for each in columns if criterion.by == "contact" and each.header == source.id_column]


def _tells(header: str, by: str) -> bool:
    return _mentions(header, by) and not _mentions(header, f"not_{by}")


@lru_cache(maxsize=8192)
def _mentions(header: str, name: str) -> bool:
    return any(spans(words_of(header), words("survivors", name)))
