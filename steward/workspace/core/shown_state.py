"""What a person was shown, so that a decision on it can be refused once it is out of date."""

from collections.abc import Iterable, Sequence

from steward.store import Store


class ShownState(list[tuple[int, ...]]):
    """Entities, each as its records, and the revision at which they were read."""

    def __init__(self, entities: Iterable[tuple[int, ...]], revision: int) -> None:
        super().__init__(entities)
        self.revision = revision

    def is_outdated(self, store: Store) -> bool:
        """Return whether a decision, an import or a restore has touched these records since they were read."""
        records = [record for members in self for record in members]
        return store.log.were_rewritten(records, self.revision) or any(
            each.id > self.revision for each in store.log.actions_on(records)
        )


Seen = Sequence[Sequence[int]] | None
"""The entities as a person saw them, each as its records. If they have been regrouped since, nothing is saved."""
