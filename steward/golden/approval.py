"""Telling whether a golden record has changed since a person approved it."""

import hashlib
from collections.abc import Collection, Mapping

from steward.golden.values import ABOUT_THE_EMAIL, OTHERS, Golden, Offer, values_in
from steward.kinds import Field
from steward.records import Record

_ANY = "any "


def digest(golden: Golden, fields: Mapping[str, Field], record: Record) -> dict[str, str]:
    """Short hashes of the values, which should be made without locks. `record` is any member."""
    found = {name: _hashed(each.value) for name, each in golden.items() if name not in OTHERS.values()}
    for name, others in OTHERS.items():
        cells = [golden[each] for each in (name, others) if each in golden]
        keys = {
            Offer(value, record).key(fields[name]) for cell in cells for value in values_in(fields[name], cell.value)
        }
        found[_ANY + name] = " ".join(sorted(map(_hashed, keys)))
    return found


def has_changed(then: dict[str, str], now: dict[str, str], locked: Collection[str]) -> bool:
    """Loading a steward's corrections into the CRM touches its dates and drops spare addresses. That is no change."""
    ignored = {
        "updated_at",
        *locked,
        *(_ANY + name for name in locked),
        *(ABOUT_THE_EMAIL if "email" in locked else ()),
    }
    for name in (then.keys() | now.keys()) - ignored:
        before, after = (set(each.get(name, "").split()) for each in (then, now))
        if after - before or (before - after and name.removeprefix(_ANY) not in OTHERS.keys() - {name}):
            return True
    return False


def _hashed(value: str) -> str:
    return hashlib.blake2s(value.encode(), digest_size=6).hexdigest()
