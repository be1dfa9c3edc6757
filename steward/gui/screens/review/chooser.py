from collections.abc import Iterable, Sequence

from steward.gui.backend import Backend
from steward.gui.screens.review.follow_up import FollowUp
from steward.gui.screens.review.queue import Queue
from steward.gui.widgets.controls import Choice


class QueueChooser(Choice):
    """The drop-down of queues, with their counts. Those that take a long read are counted only once it is opened."""

    def __init__(self, backend: Backend, queues: Sequence[Queue]) -> None:
        super().__init__("Queue", ((each.name, each.title) for each in queues))
        self._backend, self._all, self._queues = backend, queues, queues

    def show_queue(self, current: Queue) -> None:
        """Select a queue, among those that this workspace has a use for."""
        offered = [each for each in self._all if each is current or each.is_offered]
        if offered != self._queues:
            self._queues = offered
            self.set_options((each.name, each.title) for each in offered)
        self.set_value(current.name)

    def show_counts(self, queues: Iterable[Queue]) -> None:
        for queue in queues:
            count = queue.count()
            self.setItemText(self._queues.index(queue), queue.title + ("" if count is None else f" ({count:,})"))

    def showPopup(self) -> None:
        self._count_all()
        super().showPopup()

    def _count_all(self) -> None:
        self.show_counts(self._queues)
        uncounted = next((each for each in self._queues if isinstance(each, FollowUp) and each.count() is None), None)
        if uncounted and self._backend.reading is None:
            uncounted.read("", self._count_all)
