"""Sentences for a steward that point at a setting, without saying where a window or a command offers it."""

from typing import NamedTuple, Self


class Setting(NamedTuple):
    """Something that a caller can choose, such as `Setting("region", "DE")`."""

    name: str
    value: str | tuple[str, ...] = ""
    """The value to give it, where one is suggested; or several, which are all needed."""


class Note(str):
    """A remark on work that succeeded. `needs` names the settings that would change what it describes."""

    needs: tuple[Setting, ...]

    def __new__(cls, text: str, *needs: Setting) -> Self:
        note = super().__new__(cls, text)
        note.needs = needs
        return note
