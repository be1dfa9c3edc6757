"""Telling whether a golden record has changed since a person approved it. Formatting alone is no change."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product

from steward.fields.values import standard_form
from steward.golden.values import (
    ABOUT_THE_EMAIL,
    NAME_PARTS,
    CandidateValue,
    Golden,
    candidates_of,
    distinct,
    values_in,
)
from steward.model.kinds import OTHERS, Field
from steward.model.records import SEPARATOR, Record

_ANY = "any "
_WORDED_TYPES = ("name", "company", "address", "text")
_PUNCTUATION = re.compile(r"[.,](?!\d)")


def digest(golden: Golden, fields: Mapping[str, Field], records: Sequence[Record]) -> dict[str, str]:
    """Return short hashes of golden values, to store with an approval. `golden` is that of `records` without locks."""
    found = {
        name: _hashed(_unformatted(fields[name], CandidateValue(each.value, each.record or records[0])))
        for name, each in golden.items()
        if name not in OTHERS.values()
    }
    for name in OTHERS.keys() & golden.keys():
        found[_ANY + name] = " ".join(sorted(map(_hashed, _contacts(fields[name], records))))
    return found


def changed_fields(
    then: Mapping[str, str],
    golden: Golden,
    fields: Mapping[str, Field],
    records: Sequence[Record],
    locked: Collection[str],
) -> list[str]:
    """Return the fields that differ from the digest `then`. `golden` and `records` are as for `digest`.

    Loading a steward's corrections into the CRM touches its dates and drops spare addresses, and merging there changes
    the ids of other records. That is no change.
    """
    references = (name for name, field in fields.items() if field.is_reference)
    ignored = {"created_at", "updated_at", *references, *locked, *(ABOUT_THE_EMAIL if "email" in locked else ())}
    now, changed = digest(golden, fields, records), set()
    for name in (then.keys() | now.keys()) - ignored:
        field = name.removeprefix(_ANY)
        if then.get(name, "") == now.get(name, ""):
            continue
        if field in OTHERS and field != name:
            if (
                field in golden
                and field not in locked
                and _has_a_new_contact(then.get(name, ""), fields[field], records)
            ):
                changed.add(OTHERS[field])
        elif name not in golden or then.get(name) not in _in_any_format(fields[name], golden, fields, records):
            changed.add(name)
    return sorted(changed - {others for name, others in OTHERS.items() if name in changed})


def approved_value(then: Mapping[str, str], field: Field, records: Sequence[Record]) -> str | None:
    """Return a field's value in the digest `then`, or None if no version of the records has it."""
    if field.name not in then:
        return ""
    for candidate in _every_spelling(field, [version for record in reversed(records) for version in record.versions]):
        if then[field.name] in (_hashed(candidate.value), _hashed(_unformatted(field, candidate))):
            return candidate.value
    return None


def _unformatted(field: Field, candidate: CandidateValue) -> str:
    """Return a text that is the same for a value in any case, spacing or standard form."""
    parts = (standard_form(field.type, part, candidate.record) for part in candidate.value.split(SEPARATOR))
    text = SEPARATOR.join(parts).casefold()
    return " ".join((_PUNCTUATION.sub(" ", text) if field.type in _WORDED_TYPES else text).split())


def _in_any_format(field: Field, golden: Golden, fields: Mapping[str, Field], records: Sequence[Record]) -> set[str]:
    # Format 1 hashed a value as it was written, which any of today's ways to write it may match.
    return set(map(_hashed, _formats(field, golden, fields, records)))


def _formats(field: Field, golden: Golden, fields: Mapping[str, Field], records: Sequence[Record]) -> set[str]:
    chosen = CandidateValue(golden[field.name].value, golden[field.name].record or records[0])
    plain = _unformatted(field, chosen)
    same = [each for each in (chosen, *_every_spelling(field, records)) if _unformatted(field, each) == plain]
    found = {value for each in same for value in (each.value, standard_form(field.type, each.value, each.record))}
    if field.name == "full_name" and golden["full_name"].record is None:
        parts = (_formats(fields[name], golden, fields, records) for name in NAME_PARTS if name in golden)
        found.update(map(" ".join, product(*parts)))
    return found


def _every_spelling(field: Field, records: Sequence[Record]) -> Iterator[CandidateValue]:
    for record in records:
        if cell := record.values.get(field.name):
            yield from (CandidateValue(value, record) for value in values_in(field, cell) or [cell])


def _contacts(field: Field, records: Sequence[Record]) -> dict[str, CandidateValue]:
    return distinct(field, candidates_of(field, sorted(records, key=lambda record: record.id)))


def _has_a_new_contact(then: str, field: Field, records: Sequence[Record]) -> bool:
    # Format 1 read every number as of the oldest record's country.
    known, oldest = set(then.split()), min(records, key=lambda record: record.id)
    spellings: dict[str, set[str]] = {key: {key} for key in _contacts(field, records)}
    for candidate in candidates_of(field, records):
        spellings.get(candidate.key(field), set()).add(CandidateValue(candidate.value, oldest).key(field))
    return any(known.isdisjoint(map(_hashed, each)) for each in spellings.values())


def _hashed(value: str) -> str:
    return hashlib.blake2s(value.encode(), digest_size=6).hexdigest()
