"""Setting where a source's records are on the web."""

import re
from urllib.parse import unquote

from steward.fields.crm_ids import short_id
from steward.model.actions import ActionType
from steward.model.links import ID, SITE, is_link_pattern
from steward.model.records import Record
from steward.model.sources import Source
from steward.support.errors import StewardError
from steward.workspace.core.core import Core, Outcome
from steward.workspace.imports.row_identity import key_ranges

_PIECE = re.compile(r"[^/?#&=;()']+")
_PATH = re.compile(r"[^?#]*")
_LONGEST = 2000


class SourceLinks:
    """Works out and stores each source's link pattern."""

    def __init__(self, core: Core) -> None:
        self._core, self._facts = core, core.store.facts

    def pattern_from(self, source: str, address: str) -> str:
        """Return the link pattern for an address: one with {id} in it, or that of any one record of the source.

        Raise `StewardError` if it is no http(s) address, if it has none of the source's ids, or if the source has none.
        """
        known, address = self._core.source(source), re.sub(r"(?i)\{id\}|%7Bid%7D", ID, address.strip())
        if known.id_column is None:
            raise StewardError(f"“{known.name}” was imported without an id column, so its records cannot be linked.")
        site = SITE.match(address)
        if not site or len(address) > _LONGEST or not is_link_pattern(f"{address}/{ID}"):
            raise StewardError(
                "Give a web address that starts with https:// or http:// and the name of the site, "
                "with no spaces or password in it."
            )
        return address if ID in address else site[0] + self._with_id_marked(known, address[site.end() :])

    def set(self, source: str, address: str, note: str = "") -> Outcome:
        """Link a source's records as `pattern_from` works out, or with "" unlink them. It raises as that does."""
        with self._core.write(ActionType.LINK_PATTERN, note) as action:
            known = self._core.source(source)
            pattern = self.pattern_from(source, address) if address.strip() else ""
            if pattern == known.link_pattern:
                raise StewardError(f"“{known.name}” {'has that link already' if pattern else 'has no link'}.")
            self._facts.set_link_pattern(action, known, pattern)
            done = f"now open at {pattern}" if pattern else "no longer have a link."
            return self._core.finish(action, f"The records of “{known.name}” {done}")

    def example(self, source: str) -> Record | None:
        """Return a record of the source that has an id of its own, on which to try a pattern, or None."""
        known = self._core.source(source)
        records = self._facts.records(self._facts.first_records(known, 50)).values()
        return next((each for each in records if known.own_id(each)), None)

    def _with_id_marked(self, source: Source, after_site: str) -> str:
        """Return the rest of an address with {id} for the piece that is one of the source's ids."""
        path = next(_PATH.finditer(after_site))[0]
        # What follows a path that names the record is about one visit. An account's number comes before a record's.
        for text in (path, after_site):
            for piece in reversed(list(_PIECE.finditer(text))):
                if self._is_an_id(source, unquote(piece[0])):
                    return text[: piece.start()] + ID + text[piece.end() :]
        raise StewardError(
            f"That address has none of the ids in the column “{source.id_column}” of “{source.name}”. Open a record "
            "that was in the file and copy its address, or write {id} where the id goes."
        )

    def _is_an_id(self, source: Source, text: str) -> bool:
        spellings = {short_id(text), text.lower(), text.upper()}
        rows = self._facts.stored_rows(source, key_ranges(spellings))
        return any(short_id(row.key) in spellings for row in rows)
