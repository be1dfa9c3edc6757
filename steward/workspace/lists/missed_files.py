"""Remembering the suppression files that the last weekly run could not take."""

import json
from collections.abc import Sequence

from steward.store.connectors.taken_files import TakenFiles
from steward.store.database import settings
from steward.support.wording import joined
from steward.workspace.core.core import Core
from steward.workspace.planning.series import Series, series_in


class MissedFiles:
    """Keeps only action numbers, so that there is no file name to erase."""

    def __init__(self, core: Core) -> None:
        self._core, self._db = core, core.store.connection

    def remember(self, missed: Sequence[Series]) -> None:
        """Replace what is remembered. Give a series once for each of its files that was not taken."""
        noted = {"since": self._core.revision(), "series": [[file.action for file in each.files] for each in missed]}
        with self._db.writing():
            settings.put(self._db, "missed_lists", json.dumps(noted) if missed else "")

    def warning(self) -> str:
        """Return a warning until each missed file has been made up for by hand or its series stopped, and then ""."""
        if not (stored := settings.get(self._db, "missed_lists")):
            return ""
        noted, lists = json.loads(stored), []
        for series in series_in(TakenFiles(self._db).all(), ()):
            actions = {file.action for file in series.files if not file.source}
            missed = sum(not actions.isdisjoint(each) for each in noted["series"])
            if missed > sum(action > noted["since"] for action in actions):
                lists.append(f"the {series.goes_to}")
        names = joined(list(dict.fromkeys(lists)), 5)
        return names and (
            f"Opt-outs may be missing: the last run could not take a file for {names}. "
            "Run again, and take that file or stop taking it, before you send anything."
        )
