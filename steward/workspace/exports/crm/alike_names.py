"""Finding, among many companies' names, those that may be one company's."""

from collections import defaultdict
from functools import lru_cache
from typing import Generic, TypeVar

from steward.golden.respelling import is_unusable
from steward.model.kinds import load_kind
from steward.resolution.link_names import are_alike, bare_name, blocks, without_remark

Item = TypeVar("Item")


@lru_cache(maxsize=65536)
def name_key(name: str) -> str:
    """Return a company's name without its legal form, case or a remark after it, or "" if it is no company's name."""
    name = without_remark(name)
    if not name or is_unusable(load_kind("person").fields["company"], name):
        return ""
    return bare_name(name)


class AlikeNames(Generic[Item]):
    """Holds items under `name_key`s. Only names that start alike, or start and end alike, are compared."""

    def __init__(self) -> None:
        self._items: dict[str, list[Item]] = defaultdict(list)
        self._blocks: dict[str, set[str]] = defaultdict(set)

    def add(self, key: str, item: Item) -> None:
        """Hold an item under a name, unless that is blank."""
        if key:
            self._items[key].append(item)
            for block in blocks(key):
                self._blocks[block].add(key)

    def called(self, key: str) -> list[Item]:
        """Return the items with just this name."""
        return self._items.get(key, [])

    def alike(self, key: str) -> list[Item]:
        """Return the items whose name is this one, a typo apart, or the same with more or fewer words."""
        near = {other for block in blocks(key) for other in self._blocks.get(block, ())}
        return [item for other in sorted(near) if are_alike(key, other) for item in self._items[other]]
