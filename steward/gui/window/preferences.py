import json
import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

_MOST_RECENT = 6


class Preferences:
    """What the window remembers between runs. It holds no imported data."""

    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def recent(self) -> list[Path]:
        """Return the workspaces opened last that are still there, newest first."""
        paths = map(Path, json.loads(self.text("recent", "[]")))
        return list(filter(os.path.isfile, paths))  # Path.is_file raises on a drive that is out of reach

    def add_recent(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.resolve(), *self.recent()]))[:_MOST_RECENT]
        self.set_text("recent", json.dumps([str(each) for each in paths]))

    def view_state(self, workspace: Path) -> str:
        return str(json.loads(self.text("places", "{}")).get(str(workspace.resolve()), ""))

    def set_view_state(self, workspace: Path, state: str) -> None:
        """Remember where the steward was in a workspace. Only the recent workspaces keep theirs."""
        states = {str(each): self.view_state(each) for each in self.recent()} | {str(workspace.resolve()): state}
        self.set_text("places", json.dumps(states))

    def text(self, key: str, default: str = "") -> str:
        return str(self._settings.value(key, default))

    def set_text(self, key: str, value: str) -> None:
        self._settings.setValue(key, value)

    def geometry(self) -> QByteArray:
        saved = self._settings.value("geometry")
        return saved if isinstance(saved, QByteArray) else QByteArray()

    def set_geometry(self, geometry: QByteArray) -> None:
        self._settings.setValue("geometry", geometry)
