from PySide6.QtCore import QObject

from steward.gui.backend import Backend
from steward.gui.shared.entry_wording import TYPE_NAMES, expiry_of, name_of, value_of
from steward.gui.widgets.tables import TextModel
from steward.gui.widgets.text import day
from steward.model.entries import Entry

_PAGE = 40


class EntriesModel(TextModel):
    """Suppression entries as a table of any length, read a page at a time."""

    headings = ("Value", "Type", "Reason", "Origin", "Date", "Author", "Expires")

    def __init__(self, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self._backend = backend
        self.ids: list[int] = []
        self._entries: dict[int, Entry | None] = {}
        self._names: dict[int | None, str] = {}

    def show(self, ids: list[int]) -> None:
        self.beginResetModel()
        self.ids, self.length, self._entries, self._names = ids, len(ids), {}, {}
        self.endResetModel()

    def entry_at(self, position: int) -> Entry | None:
        """Return a row's entry, or None if another program has undone it since the ids were read."""
        if self.ids[position] not in self._entries:
            start = position - position % _PAGE
            page = self.ids[start : start + _PAGE]
            found = self._backend.workspace.lists.entries(page)
            self._entries |= dict.fromkeys(page) | {each.id: each for each in found}
            named = self._backend.workspace.entities.remaining(
                each.record for each in found if each.type == "entity" and each.record
            )
            self._names |= {member: each.label for each in named for member in each.entity.members}
        return self._entries[self.ids[position]]

    def whom(self, entry: Entry) -> str:
        name = self._names.get(entry.record) if entry.type == "entity" else None
        return f"{name} ({entry.value})" if name else value_of(entry)

    def text_at(self, row: int, column: int) -> str:
        if (entry := self.entry_at(row)) is None:
            return ""
        whom = f"(Removed) {self.whom(entry)}" if entry.removed_on else self.whom(entry)
        kinds = TYPE_NAMES[entry.type], name_of(entry.reason)
        return (whom, *kinds, entry.origin, day(entry.date), entry.author, expiry_of(entry))[column]
