"""Telling whether a workspace holds only the records of another engine's borderline pairs."""

from collections.abc import Collection

from steward.store import Store


def seems_partial(store: Store, paired: Collection[int]) -> bool:
    """An extract is made of the records that its pairs name. In a whole list, most records are in no doubtful pair."""
    return 2 * len(paired) > store.facts.count()
