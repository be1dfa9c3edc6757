"""The columns that bear on links although no field is read from them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from steward.fields.company import clean_company
from steward.fields.flags import word_key
from steward.fields.text import fold
from steward.files.vocabulary import phrases, without, words_of
from steward.golden.gone_records import GoneRecords
from steward.model.link_clues import Clue
from steward.model.records import Record
from steward.model.sources import Source

_MOST_NAMESAKES = 12


def is_deleted(record: Record) -> bool:
    """Return whether an account's source marks it as deleted. A "converted" company may be a new customer."""
    flags = deletion_fields(tuple(record.values))
    return bool(flags and GoneRecords(flags).among([record]))


@lru_cache(maxsize=1024)
def deletion_fields(names: tuple[str, ...]) -> list[str]:
    """Return those of some fields that may say that a record was deleted."""
    return [name for name in names if word_key(name).endswith("deleted")]


def headed_like_account_ids(people: Source, accounts: Sequence[Source]) -> list[int]:
    """Return the positions of the unread columns with the header of some accounts' ids, unless it is a bare "Id"."""
    headers = {words_of(each.id_column) for each in accounts if each.id_column}
    telling = {each for each in headers if without(without(without(each, "id"), "number"), "system")}
    return [position for position, header in _unread(people) if words_of(header) in telling]


def parent_name_positions(accounts: Source) -> list[int]:
    """Return the positions of the columns that give a parent company by its name."""
    return [
        position
        for position, header in _unread(accounts)
        if "".join(without(words_of(header), "filler", "references")) in phrases("references", "parent")
    ]


def parents_called(given: Mapping[int, str], accounts: Mapping[int, Clue]) -> Iterator[tuple[int, list[int]]]:
    """Yield each record with the others that have the name it gives: as written, or else with any legal form."""
    written, cleaned = defaultdict(list), defaultdict(list)
    for record, clue in sorted(accounts.items()) if given else ():
        if clue.name and not clue.retired:
            written[fold(clue.written)].append(record)
            cleaned[clue.name].append(record)
    for record, name in given.items():
        found = written.get(fold(name)) or cleaned.get(clean_company(name), [])
        yield record, [each for each in found[:_MOST_NAMESAKES] if each != record]


def _unread(source: Source) -> Iterator[tuple[int, str]]:
    """Yield the position and header of each column that is only kept, other than by a steward's choice."""
    for position, each in enumerate(source.columns):
        is_kept = each.target in ("note", "text", "identifier") and each.guessed in ("", each.target)
        if is_kept and each.header != source.id_column:
            yield position, each.header
