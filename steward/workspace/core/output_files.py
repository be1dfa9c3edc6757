"""Writing a file for the workspace, so that an erasure can find the draft that a killed program left behind."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from steward.files.writing import SUFFIXES, write_table
from steward.store import Store
from steward.store.backups import workspace_id_of
from steward.support.atomic_files import cause_of, drafts_in
from steward.support.busy_files import discard
from steward.support.errors import StewardError
from steward.support.paths import matching_in

HAND_OUT_DRAFT = "unfinished hand-out"


def write_output(store: Store, path: Path, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Write a table as a draft, which becomes the file at `path` once the current transaction commits."""
    note_folder(store, path)
    write_table(path, headers, rows, store.connection.until_saved)


def note_folder(store: Store, path: Path) -> None:
    """Leave word, until the current transaction ends, of where a file's draft is about to be written."""
    connection = store.connection
    try:
        folder = os.fsencode(path.resolve().parent)
        # A file beside the workspace names the folder, since a killed export's own rows are rolled back.
        marker = connection.path.resolve().with_name(_marker_prefix(store) + hashlib.sha256(folder).hexdigest()[:8])
        if not marker.exists():
            connection.until_saved.callback(discard, marker)
            marker.write_bytes(folder)
    except OSError as error:
        raise StewardError(f"Cannot write {path.name}: {cause_of(error)}.") from error


def delete_leftover_drafts(store: Store) -> list[Path]:
    """Delete unfinished exports, hand-outs and manual backups wherever this workspace wrote. Return any that remain."""
    home = store.connection.path.resolve().parent
    markers = list(home.glob(f"{_marker_prefix(store)}*"))
    folders = {home, *(each.parent for each in map(Path, store.outputs.export_paths()) if each.is_absolute())}
    for marker in markers:
        with suppress(OSError):
            folders.add(Path(os.fsdecode(marker.read_bytes())))
    drafts = [draft for folder in folders for draft in drafts_in(folder) if _holds_a_table(draft)]
    drafts += [draft for each in map(Path, store.backups.manual()) for draft in drafts_in(each.parent, each.name)]
    for draft in drafts:
        shutil.rmtree(draft, ignore_errors=True)
    left = list(filter(Path.exists, drafts))
    for marker in () if left else markers:
        discard(marker)
    return left


def _marker_prefix(store: Store) -> str:
    return f".steward-writing-{workspace_id_of(store.connection)}-"


def _holds_a_table(draft: Path) -> bool:
    """Return whether a draft folder is for a table or a hand-out, going by its own name or by a file in it."""
    names = (draft.name.rpartition(".")[0], *(each.name for each in matching_in(draft, "*")))
    return any(name.lower().endswith((*SUFFIXES, HAND_OUT_DRAFT)) for name in names)
