"""The steward's own name, as this computer remembers it for the window and the commands alike."""

import getpass
import os
from pathlib import Path

from platformdirs import user_config_path
from pydantic import BaseModel, ValidationError

from steward.model.stewards import NameChange
from steward.support.atomic_files import cause_of, draft_beside, publish
from steward.support.errors import StewardError


class OwnName(BaseModel):
    """The name that was last stated under this login, or "", and the changes that led to it."""

    name: str = ""
    changes: list[NameChange] = []

    @classmethod
    def load(cls) -> "OwnName":
        """Return what is saved. Work goes on under the login name if that cannot be read."""
        try:
            return cls.model_validate_json(_path().read_bytes())
        except (OSError, ValidationError):
            return cls()

    def save(self) -> None:
        """Save it. Raise `StewardError` if the file cannot be written."""
        path = _path()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft_beside(path) as draft:
                draft.write_text(self.model_dump_json(indent=2), "utf-8")
                publish(draft, path)
        except OSError as error:
            raise StewardError(f"Cannot save your name in {path}: {cause_of(error)}.") from error


def login_name() -> str:
    """Return the name under which the user is logged in to this computer."""
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "unknown"


def _path() -> Path:
    return Path(os.environ.get("STEWARD_SETTINGS") or user_config_path("Steward", appauthor=False)) / "name.json"
