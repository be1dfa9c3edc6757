"""Reading a hand-out that has come back. The file is never written to."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from steward.model.entries import Entry
from steward.model.hand_outs import GivenRecord, HandOutLabel
from steward.model.records import Record
from steward.model.sources import Source
from steward.model.stewards import NameChange
from steward.store import Store
from steward.store.database import schema
from steward.store.database.connection import IMMUTABLE, Connection, application_id_of, side_files
from steward.store.team.carried import TheirAction
from steward.store.team.carried_rows import Row
from steward.support.errors import DamagedError, StewardError
from steward.support.keyed_hash import KeyedHash
from steward.support.memory import is_out_of_memory


@dataclass(frozen=True)
class Returned:
    """All that a hand-in needs of a hand-out. Its records and actions go by their numbers there."""

    path: Path
    label: HandOutLabel
    given: list[GivenRecord]
    sources: dict[str, Source]
    records: dict[int, Record]
    """Less any that were erased there."""
    entity_of: dict[int, int]
    earlier: list[str]
    """The uids of the actions that it was made with."""
    actions: list[TheirAction]
    rows: dict[int, list[Row]]
    entries: dict[int, list[Entry]]
    erasures: dict[int, list[int]]
    hashes_of_erasures: dict[int, list[str]]
    """These four are by action."""
    lifted: int
    """How many opt-outs its steward has lifted."""
    erased_hashes: set[str]
    keyed: KeyedHash
    name_changes: list[NameChange]


def is_hand_out(path: str | os.PathLike[str]) -> bool:
    """Return whether a file is a hand-out. One that cannot be read is not."""
    with suppress(StewardError), _opened(Path(path)) as store:
        return store.own_hand_out.label is not None
    return False


def read_returned(path: Path) -> Returned:
    """Return what a hand-out holds. Raise `StewardError` if it is missing, damaged, or no hand-out."""
    with _opened(path) as store:
        if (label := store.own_hand_out.label) is None:
            raise StewardError(f"{path.name} is a workspace of its own, not a hand-out, so it cannot be handed in.")
        if store.damage():
            raise DamagedError(path.name)
        schema.check_complete(store.connection)
        stored, entries = {each.id: each for each in store.lists.entries(undone_too=True)}, defaultdict(list)
        for action, entry in store.carried.entries_after(label.action):
            entries[action].append(stored[entry])
        actions, standing = store.carried.actions_after(0), store.lists.entries(removed_too=True)
        lifts = {each.number for each in actions[label.action :] if not each.is_undone}
        returned = Returned(
            path,
            label,
            list(map(GivenRecord._make, label.given)),
            {each.name: each for each in store.facts.sources()},
            store.facts.records(with_earlier=True),
            {record: each.id for each in store.derived.entities() for record in each.members},
            [each.uid for each in actions[: label.action]],
            actions[label.action :],
            store.action_rows.after(label.action),
            entries,
            erasures := store.erasure_requests.in_force(),
            {each: store.erasure_requests.hashes_of(each) for each in erasures},
            len(store.lists.removed_by(lifts) & {each.id for each in standing if each.is_lasting}),
            store.hashes.erased(),
            store.hashes.keyed,
            store.names.changes(),
        )
        named = {record for rows in returned.rows.values() for row in rows for record in row.records}
        if not named <= returned.records.keys() <= {each.record for each in returned.given}:
            raise DamagedError(path.name)
        if label.sources.keys() != returned.sources.keys() or returned.earlier[-1] != label.uid:
            raise DamagedError(path.name)
        return returned


@contextmanager
def _opened(path: Path) -> Iterator[Store]:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a folder that may not be read)
        raise StewardError(f"There is no hand-out at {path}.")
    try:
        if application_id_of(path) == schema.BACKUP_ID:
            raise StewardError(f"{path.name} is a backup, not a hand-out.")
        # A journal holds the last answers if the file is still open, or its program was killed.
        with closing(Connection(path, "mode=ro" if side_files(path)[0].exists() else IMMUTABLE)) as db, db.reading():
            schema.check_not_newer(db)
            yield Store(db)
    except Exception as error:
        # Damage can surface as any error.
        if is_out_of_memory(error) or (isinstance(error, StewardError) and not isinstance(error, DamagedError)):
            raise
        raise StewardError(f"{path.name} is damaged, so nothing was handed in. Ask for the file again.") from error
