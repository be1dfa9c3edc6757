"""Which stored record each row of a file is a version of."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import itemgetter

from rapidfuzz import fuzz

from steward.fields.company import clean_company
from steward.fields.crm_ids import bare_id, is_short_salesforce_id
from steward.fields.email import clean_emails
from steward.fields.name import clean_family, clean_given, may_be_one_name
from steward.fields.text import fold
from steward.fields.values import clean_values
from steward.model.records import Record
from steward.model.row_keys import MADE_UP_KEY, REPEAT, Cells, made_up_key
from steward.model.sources import Source, unguarded
from steward.store.records.facts import StoredRow

_PERSONAL_DETAILS = ("email", "linkedin_url", "domain")
_CONTACT_DETAILS = (*_PERSONAL_DETAILS, "phone")
_SAME_NAME_MISTYPED = 80


def pair_up(
    source: Source, rows: Sequence[Cells], ids: Sequence[str], stored: Sequence[StoredRow], compared: Sequence[str]
) -> dict[int, StoredRow]:
    """Return, by row number, the stored record that the row is a version of. New rows are left out.

    Rows with no id, or with a repeated one, are known by their content in the `compared` fields. Failing that, by
    uniquely keeping a name and an email or profile.
    """
    if not stored:
        return {}
    incoming = defaultdict(list)
    for number, row_id in enumerate(ids):
        incoming[row_id].append(number)
    candidates = _stored_by_id(source, rows, incoming, stored)

    def content(cells: Cells) -> list[Hashable]:
        values = source.values(cells)
        return [tuple(values.get(name) for name in compared)]

    def name_and_detail(cells: Cells) -> list[Hashable]:
        values = source.values(cells)
        name = fold(" ".join(values.get(part, "") for part in _name_fields(source)))
        return [(name, detail) for detail in sorted(_details(source, values, _PERSONAL_DETAILS))]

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


def key_ranges(ids: Iterable[str]) -> set[tuple[str, str]]:
    """Return ranges that hold every stored key which `pair_up` and `keys_for_new` could take for one of the ids."""
    ranges = set()
    for row_id in ids:
        if not row_id or MADE_UP_KEY.fullmatch(row_id):
            ranges.add(("row-", "row."))
        # "$" comes just after the "#" of a repeat, and "~" after the last characters of a long Salesforce id.
        for each in filter(None, (row_id, _bare_id(row_id))):
            ranges.add((each, f"{each}{'~' if is_short_salesforce_id(each) else '$'}"))
        if row_id:
            ranges.add((f"'{row_id}", f"'{row_id}$"))  # it may be stored with the apostrophe that guarded it
        if row_id.removesuffix(".0").isdecimal():
            # The same number may be stored with leading zeros, or with ".0".
            ranges |= {("0", "1"), (f"{_bare_id(row_id)}.0", f"{_bare_id(row_id)}.0$")}
    return ranges


def keys_for_new(rows: Iterable[tuple[str, Cells]], taken: set[str]) -> list[tuple[str, Cells]]:
    """Return (key, cells) for each new (id, cells), avoiding `taken`. The file's order makes no difference."""
    based = [(row_id or made_up_key(cells), cells) for row_id, cells in rows]
    reserved = {base for base, _ in based}
    if len(reserved) == len(based) and reserved.isdisjoint(taken):
        return sorted(based, key=itemgetter(0))
    repeats: dict[str, int] = defaultdict(lambda: 1)
    keyed = []
    for base, cells in sorted(based):
        key = base
        while key in taken or (key != base and key in reserved):
            repeats[base] += 1
            key = f"{base}#{repeats[base]}"
        taken.add(key)
        keyed.append((key, cells))
    return keyed


def is_someone_else(source: Source, old: Cells, new: Cells) -> bool:
    """Return whether a row's name and contact details have all changed. A new surname alone is no new name."""
    before, after = source.values(old), source.values(new)
    if source.kind.is_of_people:
        (given, family), (new_given, new_family) = (
            (clean_given(each.get("first_name", "")).main, clean_family(each.get("last_name", "")).main)
            for each in (before, after)
        )
        one, other = (given, new_given) if given and new_given else (family, new_family)
        if not (one and other) or may_be_one_name(one, other) or (given, family) == (new_family, new_given):
            return False
    else:
        one, other = (clean_company(each.get("company", "")) for each in (before, after))
        if not (one and other) or fuzz.token_set_ratio(one, other) >= _SAME_NAME_MISTYPED:
            return False
    return _details(source, before, _CONTACT_DETAILS).isdisjoint(_details(source, after, _CONTACT_DETAILS))


def has_another_email(source: Source, old: Cells, new: Cells) -> bool:
    """Return whether both versions of a row have emails, and share none."""
    before, after = (clean_emails(source.values(cells).get("email", "")) for cells in (old, new))
    return bool(before and after) and set(before).isdisjoint(after)


def _stored_by_id(
    source: Source, rows: Sequence[Cells], incoming: dict[str, list[int]], stored: Sequence[StoredRow]
) -> dict[str, list[StoredRow]]:
    """Group the stored rows by their id as the file spells it. `incoming` has the file's row numbers by id."""
    stored_keys, found = {row.key for row in stored}, defaultdict(list)
    respelled = {_bare_id(row_id): row_id for row_id in incoming if row_id not in stored_keys}
    for row in stored:
        row_id = row.key if row.key in incoming else "" if MADE_UP_KEY.fullmatch(row.key) else REPEAT.sub("", row.key)
        if row_id not in incoming and (other := respelled.get(_bare_id(row_id))):
            row_id = row_id if is_someone_else(source, row.cells, rows[incoming[other][0]]) else other
        found[row_id].append(row)
    return found


def _pair_by(
    keys_of: Callable[[Cells], list[Hashable]],
    only_if_unique: bool,
    rows: dict[int, Cells],
    stored: Sequence[StoredRow],
) -> dict[int, StoredRow]:
    """Return, by row number, a stored row that shares a key with it. Each is paired at most once."""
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


def _details(source: Source, values: dict[str, str], fields: Iterable[str]) -> set[str]:
    record = Record(0, source.name, "", values, region=source.region)
    if source.kind.is_of_people:
        fields = (name for name in fields if name != "domain")  # colleagues share it
    return {
        key
        for name in fields
        for key in clean_values(name, source.kind.fields[name].type, values.get(name, ""), record)
    }


def _name_fields(source: Source) -> tuple[str, ...]:
    return ("first_name", "last_name", "name_suffix") if source.kind.is_of_people else ("company", "address")


def _bare_id(row_id: str) -> str:
    """Return an id without what exports vary in: an apostrophe, leading zeros, or Salesforce's last three letters."""
    return bare_id(unguarded(row_id))
