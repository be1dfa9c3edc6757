from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from steward.gui.backend import Backend
from steward.gui.backend.worker import Job
from steward.gui.theme import scaled
from steward.gui.widgets.controls import action, button
from steward.gui.widgets.layouts import column, row
from steward.gui.widgets.text import ElidedLabel

_STEPS = 1000


class ProgressCard(QFrame):
    """The card that floats over the window during long work."""

    def __init__(self, backend: Backend, over: QWidget) -> None:
        super().__init__(over)
        self._backend, self._over = backend, over
        self._job: Job | None = None
        self._title, self._step, self._bar = ElidedLabel(role="heading"), ElidedLabel(role="muted"), QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", backend.cancel)
        action(self, "Cancel", backend.cancel, "Esc")
        self.setProperty("role", "floating")
        self.setLayout(row((column(self._title, self._bar, self._step), 1), self.cancel, spacing=16, margins=16))
        self.hide()
        over.installEventFilter(self)
        backend.busy_changed.connect(self._follow_work)
        backend.progressed.connect(self._show_progress)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._centre()
        return False

    def _follow_work(self) -> None:
        job = next((each for each in (self._backend.writing, self._backend.reading) if each and each.title), None)
        if job and job is not self._job:
            self._title.setText(job.title)
            self._step.setText("Working…" if job.can_cancel else "Working… This cannot be cancelled.")
            self.cancel.setVisible(job.can_cancel)
            self._bar.setRange(0, 0)
            self._centre()
            self.raise_()
        self._job = job
        self.setVisible(job is not None)
        self.cancel.setEnabled(job is not None and not job.cancelled.is_set())
        if job and job.cancelled.is_set():
            self._step.setText("Stopping…")

    def _show_progress(self, step: str, done: float) -> None:
        if self.cancel.isEnabled():
            self._step.setText(step)
            self._bar.setRange(0, _STEPS if done else 0)
            self._bar.setValue(round(done * _STEPS))

    def _centre(self) -> None:
        self.resize(scaled(460), self.sizeHint().height())
        self.move(self._over.rect().center() - self.rect().center())
