"""Finding entities, and showing them side by side."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from steward.model.entities import Entity, Status
from steward.support.errors import StewardError
from steward.workspace.browse.clusters import ClusterView, cluster_view
from steward.workspace.browse.figures import Figures
from steward.workspace.browse.next_steps import NextSteps
from steward.workspace.browse.team import HandedOut
from steward.workspace.core.core import Core, Ref
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.service import ListService
from steward.workspace.matcher.service import MatchService
from steward.workspace.review.service import ReviewService


class BrowseService:
    """Finds entities, and shows them side by side. `figures` counts them, and `next_steps` says what is left to do."""

    def __init__(
        self,
        core: Core,
        entities: EntityService,
        lists: ListService,
        matcher: MatchService,
        review: ReviewService,
        handed_out: Callable[[], HandedOut],
    ) -> None:
        self._core, self._store = core, core.store
        self._entities, self._checks, self._review = entities, lists.checks, review
        self.figures = Figures(core, entities, review.queue, review.spot_checks, handed_out)
        self.next_steps = NextSteps(core, entities, matcher, lists, review)

    def find(self, search: str = "", status: Status | None = None, limit: int | None = None) -> list[int]:
        """Return the entities that match a search, the largest first, each as a `Ref`. With no search, return all.

        Search by an entity id, or by how words begin in any value or id that a record has or had. A search stops at
        `limit`, so it may miss larger entities.
        """
        return self._entities.find(search, status, limit)

    def count(self, status: Status | None = None) -> int:
        """Return the number of entities, or of those with a status."""
        return self._store.derived.count(status)

    def review_item(self, ref: Ref) -> ClusterView | None:
        """Return the open item that a record is in, side by side, or None. Raise `StewardError` for an unknown one."""
        with self._store.connection.reading():
            (entity,) = self._entities.named([ref])
            shown = self._store.derived.entities_in([entity.item]) if entity.item else []
            return self._view(shown) if shown else None

    def cluster(self, refs: Iterable[Ref], policy: str | None = None) -> ClusterView:
        """Return one or more entities side by side, with the golden record that they would make under `policy`.

        Raise `StewardError` if a reference or the policy is unknown.
        """
        with self._store.connection.reading():
            if not (entities := self._entities.named(refs)):
                raise StewardError(f"Name a record or {self._core.kind.name} to show.")
            return self._view(entities, policy)

    def pin_fields(self, names: Iterable[str]) -> None:
        """Keep these fields, and no others, at the top of every side-by-side view. This is not logged."""
        with self._store.connection.writing():
            self._store.pinned_fields.set(list(dict.fromkeys(names)))

    def _view(self, shown: list[Entity], policy: str | None = None) -> ClusterView:
        view, review = cluster_view(self._core, self._entities, self._checks, shown, policy), self._review
        records = [each.id for each in view.records]
        return replace(view, flags=review.flags.on(records), waiting=review.second.waiting(records))
