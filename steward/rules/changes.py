"""Carrying the difference between two versions of the rules over to a third, setting by setting."""

from collections.abc import Iterator
from typing import Any

Settings = dict[str, Any]
"""Rules as parsed TOML, with every default filled in."""
Place = tuple[str, ...]
_VALUE_LISTS = (("matching", "ignored_values"), ("matching", "trusted_values"))
"""Each value in these is a setting of its own. Any other list, such as the steps, is one setting."""


def carried_over(before: Settings, after: Settings, onto: Settings, place: Place = ()) -> Settings:
    """Return `onto` with whatever differs between `before` and `after` set as it is in `after`."""
    result = dict(onto)
    for key in {**before, **after}:
        old, new = before.get(key), after.get(key)
        if old == new:
            continue
        if place[-2:] in _VALUE_LISTS:
            gone, come = set(old or ()) - set(new or ()), set(new or ()) - set(old or ())
            result[key] = sorted(set(onto.get(key, ())) - gone | come) or None
        elif isinstance(old, dict) or isinstance(new, dict):
            inner = carried_over(old or {}, new or {}, onto.get(key, {}), (*place, key))
            result[key] = inner if inner or new == {} else None
        else:
            result[key] = new
    return {key: value for key, value in result.items() if value is not None}


def changed_places(before: Settings, after: Settings, place: Place = ()) -> Iterator[Place]:
    """Yield the keys that lead to each setting that differs."""
    for key in {**before, **after}:
        old, new = before.get(key), after.get(key)
        if old == new:
            continue
        if place[-2:] in _VALUE_LISTS:
            yield from ((*place, key, value) for value in set(old or ()) ^ set(new or ()))
        elif isinstance(old, dict) or isinstance(new, dict):
            yield from changed_places(old or {}, new or {}, (*place, key))
        else:
            yield (*place, key)
