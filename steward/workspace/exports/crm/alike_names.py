"""Finding, among many companies' names, those that may be one company's."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Generic, TypeVar

from steward.fields.company import clean_company, with_short_legal_form
from steward.golden.respelling import is_unusable
from steward.model.kinds import load_kind
from steward.resolution.link_accounts import are_alike

_REMARK = re.compile(r"(?<=\w)[.,]?\s+(\(.*\)|[-–—] .*)$")
"""As in "Tarn (Leeds)" and "Tarn - Sales"."""
_ENDS = 4
Item = TypeVar("Item")


@lru_cache(maxsize=65536)
def name_key(name: str) -> str:
    """Return a company's name without its legal form, case or a remark after it, or "" if it is no company's name."""
    name = _REMARK.sub("", name[:300])
    if not name or is_unusable(load_kind("person").fields["company"], name):
        return ""
    return clean_company(with_short_legal_form(name))


class AlikeNames(Generic[Item]):
    """Holds items under `name_key`s. Only names that start alike, or start and end alike, are compared."""

    def __init__(self) -> None:
        self._items: dict[str, list[Item]] = defaultdict(list)
        self._blocks: dict[str, set[str]] = defaultdict(set)

    def add(self, key: str, item: Item) -> None:
        """Hold an item under a name, unless that is blank."""
        if key:
            self._items[key].append(item)
            for block in _blocks(key):
                self._blocks[block].add(key)

    def called(self, key: str) -> list[Item]:
        """Return the items with just this name."""
        return self._items.get(key, [])

    def alike(self, key: str) -> list[Item]:
        """Return the items whose name is this one, a typo apart, or the same with more or fewer words."""
        near = {other for block in _blocks(key) for other in self._blocks.get(block, ())}
        return [item for other in sorted(near) if are_alike(key, other) for item in self._items[other]]


def _blocks(key: str) -> list[str]:
    letters = key.replace(" ", "")
    return [letters[:_ENDS], f"{letters[:1]} {letters[-_ENDS:]}", f"{key.partition(' ')[0]} "] if key else []
