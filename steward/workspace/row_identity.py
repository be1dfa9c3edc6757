"""Which stored record each row of a file is a version of."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from rapidfuzz import fuzz

from steward.fields.email import clean_emails
from steward.fields.text import fold
from steward.fields.values import clean_values
from steward.records import Record
from steward.sources import Source
from steward.store.facts import StoredRow

_CONTACT_DETAILS = ("email", "linkedin_url", "phone", "domain")
_MADE_UP_KEY = re.compile(r"row-[0-9a-f]{8}(#\d+)?")
_REPEAT = re.compile(r"#\d+$")
_SAME_NAME_MISTYPED = 80

Cells = list[str]


def pair_up(
    source: Source, rows: Sequence[Cells], ids: Sequence[str], stored: Sequence[StoredRow], compared: Sequence[int]
) -> dict[int, StoredRow]:
    """By row number, the record that it is.

    Rows with no id, or with a repeated one, are known by their content in the `compared` columns. Failing that, by
    uniquely keeping a name and a contact detail.
    """
    incoming, candidates = defaultdict(list), defaultdict(list)
    for number, row_id in enumerate(ids):
        incoming[row_id].append(number)
    for row in stored:
        is_plain = row.key in incoming
        candidates[row.key if is_plain else "" if _MADE_UP_KEY.fullmatch(row.key) else _REPEAT.sub("", row.key)].append(
            row
        )

    def content(cells: Cells) -> list[Hashable]:
        return [tuple(cells[position].strip() if position < len(cells) else "" for position in compared)]

    def name_and_detail(cells: Cells) -> list[Hashable]:
        name, details = _identity(source, cells)
        return [(name, detail) for detail in sorted(details)] if name else []

    paired: dict[int, StoredRow] = {}
    for row_id, numbers in incoming.items():
        free = candidates[row_id]
        if not row_id or len(numbers) > 1 or len(free) > 1:
            for keys_of, only_if_unique in ((content, False), (name_and_detail, True)):
                if found := _pair_by(keys_of, only_if_unique, {n: rows[n] for n in numbers} if free else {}, free):
                    paired |= found
                    taken = {row.id for row in found.values()}
                    numbers = [number for number in numbers if number not in found]
                    free = [row for row in free if row.id not in taken]
        if row_id:
            paired.update(zip(numbers, free, strict=False))
    return paired


def keys_for_new(rows: Iterable[tuple[str, Cells]], taken: set[str]) -> list[tuple[str, Cells]]:
    """A key for each new (id, cells), in an order that does not depend on the file's."""
    based = sorted((row_id or made_up_key(cells), cells) for row_id, cells in rows)
    reserved = {base for base, _ in based}
    repeats: dict[str, int] = defaultdict(lambda: 1)
    keyed = []
    for base, cells in based:
        key = base
        while key in taken or (key != base and key in reserved):
            repeats[base] += 1
            key = f"{base}#{repeats[base]}"
        taken.add(key)
        keyed.append((key, cells))
    return keyed


def is_someone_else(source: Source, old: Cells, new: Cells) -> bool:
    """Whether the name and the contact details have all changed."""
    names = [_name(source, source.values(cells)).split() for cells in (old, new)]
    if not all(names):
        return False
    # Two businesses often share a word of their names, and two people seldom do.
    parts = names if "first_name" in source.kind.fields else [[" ".join(name)] for name in names]
    if any(fuzz.token_set_ratio(one, other) >= _SAME_NAME_MISTYPED for one in parts[0] for other in parts[1]):
        return False
    return _identity(source, old)[1].isdisjoint(_identity(source, new)[1])


def has_another_email(source: Source, old: Cells, new: Cells) -> bool:
    before, after = (clean_emails(source.values(cells).get("email", "")) for cells in (old, new))
    return bool(before and after) and set(before).isdisjoint(after)


def _pair_by(
    keys_of: Callable[[Cells], list[Hashable]],
    only_if_unique: bool,
    rows: dict[int, Cells],
    stored: Sequence[StoredRow],
) -> dict[int, StoredRow]:
    with_key: dict[Hashable, tuple[list[int], list[StoredRow]]] = defaultdict(lambda: ([], []))
    for number, cells in rows.items():
        for key in keys_of(cells):
            with_key[key][0].append(number)
    for row in stored if rows else ():
        for key in keys_of(row.cells):
            with_key[key][1].append(row)
    paired: dict[int, StoredRow] = {}
    taken: set[int] = set()
    for numbers, records in with_key.values():
        if not only_if_unique or len(numbers) == len(records) == 1:
            for number, row in zip(numbers, records, strict=False):
                if number not in paired and row.id not in taken:
                    paired[number] = row
                    taken.add(row.id)
    return paired


def _identity(source: Source, cells: Cells) -> tuple[str, set[str]]:
    record = Record(0, source.name, "", source.values(cells), region=source.region)
    details = {
        value
        for field in _CONTACT_DETAILS
        for value in clean_values(field, source.kind.fields[field].type, record.values.get(field, ""), record)
    }
    return _name(source, record.values), details


def _name(source: Source, values: dict[str, str]) -> str:
    parts = ("first_name", "last_name") if "first_name" in source.kind.fields else ("company",)
    return fold(" ".join(values.get(part, "") for part in parts))


def made_up_key(cells: Cells) -> str:
    return "row-" + hashlib.blake2s("\x1f".join(cell.strip() for cell in cells).encode(), digest_size=4).hexdigest()
