"""Restoring a backup. It is unpacked and brought up to date aside, then takes the workspace's place in one step."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from steward.model.actions import ActionType
from steward.store import backups
from steward.store.backups import Backup
from steward.store.database.connection import Connection, backup_folder, side_files
from steward.store.erasure import CHORES
from steward.store.upgrading import read_as_current, upgrade
from steward.support.atomic_files import cause_of, publish
from steward.support.busy_files import check_can_be_replaced, delete
from steward.support.errors import DamagedError, StewardError
from steward.support.memory import is_out_of_memory
from steward.support.paths import is_same_file
from steward.support.progress import Progress, part_of, silent
from steward.support.wording import counted, joined, local_time
from steward.workspace.backups.merging import Carried, RestoreMerger
from steward.workspace.backups.newer_state import NewerState
from steward.workspace.core.core import Core
from steward.workspace.opening import open_core
from steward.workspace.upgrading import finish_upgrade

_IDS_SKIPPED = 1_000_000
_LEAST_BYTES_PER_RECORD = 100
_MOST_NAMED = 10
_IF_UNREAD = {
    "opt-outs": "Opt-outs may be missing: load your unsubscribe lists again before you send.",
    "erasures": "People who were erased may be back: erase them again.",
    "exports": "An erasure will not name the exports.",
    "backups": "An erasure will not name the manual backups.",
}


@dataclass
class Restoration:
    """The report on a restore: which backup it used, and what was carried forward into it."""

    workspace: str
    backup: Backup
    carried: Carried = field(default_factory=Carried)
    replaced: str = ""
    """Where what it replaced is kept."""
    warnings: list[str] = field(default_factory=list)
    """What could not be carried forward."""

    @property
    def summary(self) -> str:
        """Return what was restored, taken back and carried forward, in a sentence or two."""
        carried = self.carried
        back = f", taking back {counted(carried.taken_back, 'later action')}" * bool(carried.taken_back)
        kept = [counted(carried.opt_outs, "opt-out entry", "opt-out entries")] * bool(carried.opt_outs)
        kept += [f"the erasure of {counted(carried.erased_records, 'record')}"] * bool(carried.erased_records)
        forward = f" Carried forward: {joined(kept)}." if kept else ""
        return f"Restored the backup of {local_time(self.backup.at)}{back}.{forward}"


def backups_beside(path: str | PathLike[str]) -> list[Backup]:
    """Return, newest first, the automatic backups of the workspace at `path`, which may be damaged or gone."""
    return backups.backups_in(backup_folder(Path(path)))


def read_backup(path: str | PathLike[str]) -> Backup:
    """Return a backup's details without restoring it. Raise `StewardError` if the file is not one."""
    return backups.describe(Path(path))


def restore(
    path: str | PathLike[str], backup: str | PathLike[str], progress: Progress = silent, author: str | None = None
) -> Restoration:
    """Take the workspace at `path` back to a backup, keeping later opt-outs and erasures, and return a report.

    The workspace may be damaged or gone. Raise `StewardError`, having changed nothing, if the backup is damaged or is
    another workspace's, or the workspace changes meanwhile or cannot be written.
    """
    result = Restoration(str(path), read_backup(backup))
    path = Path(path).resolve()
    if is_same_file(path, Path(backup)):
        raise StewardError("A backup cannot be restored over itself. Name the workspace that it is for.")
    progress("Checking the workspace", 0)
    try:
        with _open_if_sound(path) as current, backups.restore_draft(path) as draft:
            if current:
                _restore_in_place(current, draft, result, progress, author)
            else:
                _restore_as_new_file(path, draft, result, progress, author)
    except OSError as error:
        raise StewardError(f"{path.name} could not be restored: {cause_of(error)}. Nothing was changed.") from error
    return result


def _restore_in_place(
    current: NewerState, draft: Path, result: Restoration, progress: Progress, author: str | None
) -> None:
    """Restore a sound workspace through SQLite, so that windows which have it open see the change."""
    db = current.store.connection
    _check_lineage(current, result.backup)
    with db.reading():
        revision = current.store.log.length()
        with _unpacked(draft, result.backup, progress, author) as restored:
            _carry_forward(restored, [current], result, part_of(progress, 0.2, 0.6))
    result.replaced = backups.save_automatic(db, "before a restore", part_of(progress, 0.6, 0.8)).path

    def copied(done: float) -> None:
        if current.store.log.length() != revision:
            raise StewardError(f"Another window or command changed {db.path.name}, so nothing was restored. Try again.")
        progress("Replacing the workspace", 0.8 + 0.19 * done)

    with closing(Connection(draft)) as source, closing(Connection.open(db.path)) as target:
        source.copy_into(target, copied)
        # The restore is saved, whether or not its journal can be emptied yet.
        with suppress(StewardError):
            target.empty_journal()


def _restore_as_new_file(path: Path, draft: Path, result: Restoration, progress: Progress, author: str | None) -> None:
    """Restore a damaged or missing workspace, learning of its later state from every file that may tell."""
    was_there, origin = path.exists(), Path(result.backup.origin or path)
    with ExitStack() as stack:
        own = _open_damaged(path, draft.with_name(f"damaged {path.name}"), stack) if was_there else None
        if own:
            _check_lineage(own, result.backup)
        original = _open_original(origin, result.backup, stack) if origin != path else None
        newer, known_until = _newest_sound_backup({path, origin}, result.backup, draft, stack)
        restored = stack.enter_context(_unpacked(draft, result.backup, progress, author))

        def allow_for_unread_parts() -> None:
            if not own or "ids" in own.unread:
                _skip_ids(restored, path.stat().st_size if was_there else 0)
            result.warnings += _warnings_about_unread(own if was_there else original, was_there, known_until)

        newer_states = [each for each in (own, original, newer) if each]
        _carry_forward(restored, newer_states, result, part_of(progress, 0.2, 0.9), allow_for_unread_parts)
    progress("Replacing the workspace", 0.95)
    if was_there:
        check_can_be_replaced(path)
        result.replaced = str(backups.keep_damaged(path))
        # Should the restore be cut short here, the damaged file must still have what its journal held.
        with suppress(StewardError), closing(Connection(path)) as damaged:
            damaged.empty_journal()
    elif path.exists():
        raise StewardError(f"{path.name} was created meanwhile, so nothing was restored.")
    for side in side_files(path):
        delete(side)
    publish(draft, path)


def _carry_forward(
    restored: Core,
    newer_states: Sequence[NewerState],
    result: Restoration,
    progress: Progress,
    finish: Callable[[], object] = lambda: None,
) -> None:
    """Bring the unpacked backup up to date, and log the restore. `finish` runs last within that action."""
    store, merger = restored.store, RestoreMerger(restored, result.carried)
    with restored.together():
        for newer in newer_states:
            merger.carry_history(newer)
        for newer in reversed(newer_states):  # the newest has the last word
            merger.carry_pushes(newer)
        for newer in newer_states:
            merger.carry_erasure_requests(newer)
            if "erasures" not in newer.unread:
                break  # an older state may have one that was declined since
        with restored.write(ActionType.RESTORE) as action:
            if store.eraser.is_due("reread"):
                finish_upgrade(restored, action)
            progress("Carrying erasures forward", 0.1)
            for newer in newer_states:
                merger.carry_erasures(action, newer)
            progress("Carrying opt-outs forward", 0.4)
            for newer in newer_states:
                merger.carry_opt_outs(action, newer)
                merger.carry_incompleteness(action, newer)
                merger.carry_successors(newer)
            finish()
            store.backups.add(backup_folder(Path(result.workspace)), is_folder=True)
            # The history gets no record's name, which an erasure could not find there.
            restored.finish(action, " ".join([result.summary, *result.warnings]))
    if lost := list(dict.fromkeys(result.carried.without_address)):
        named = joined(lost, _MOST_NAMED)
        result.warnings.append(
            f"These opted out, are not in the backup and have no address to list: {named}. "
            "Suppress them again if you import them again."
        )
    progress("Clearing what was erased", 0.9)
    if store.eraser.is_due("scrub"):
        store.connection.scrub()
    for chore in CHORES:
        store.eraser.set_due(chore, False)
    # Closing would do this too, but says nothing if the disk is full.
    store.connection.empty_journal()


@contextmanager
def _unpacked(draft: Path, backup: Backup, progress: Progress = silent, author: str | None = None) -> Iterator[Core]:
    backups.unpack(Path(backup.path), draft, part_of(progress, 0.05, 0.2))
    with closing(Connection.open(draft)) as db:
        upgrade(db)
        yield Core.on(db, author)


@contextmanager
def _open_if_sound(path: Path) -> Iterator[NewerState | None]:
    """Yield the workspace, or None if it is damaged or missing."""
    with ExitStack() as stack:
        try:
            current = NewerState(stack.enter_context(closing(open_core(path)))) if path.exists() else None
            if current:
                current.store.connection.verify("integrity_check")
        except DamagedError:
            stack.close()
            current = None
        yield current


def _open_damaged(path: Path, scratch: Path, stack: ExitStack) -> NewerState | None:
    """Open a copy of a damaged file, so that the file itself stays as it is. Return None if nothing can be read."""
    backups.copy_bytes(path, scratch)
    try:
        db = stack.enter_context(closing(Connection(scratch)))
        db.allow_truncated()
        read_as_current(db)
        state = NewerState(Core.on(db), is_damaged=True)
        backups.workspace_id_of(db)
    except Exception as error:
        # Damage can surface as any error.
        if is_out_of_memory(error):
            raise
        return None
    return state


def _open_original(origin: Path, backup: Backup, stack: ExitStack) -> NewerState | None:
    """Open the workspace that the backup was made of, for a restore under another name. Return None if that fails."""
    with suppress(StewardError):
        # It is unchecked, so whatever it cannot tell is reported.
        state = NewerState(stack.enter_context(closing(open_core(origin))), is_damaged=True)
        _check_lineage(state, backup)
        return state
    return None


def _newest_sound_backup(
    workspaces: set[Path], chosen: Backup, draft: Path, stack: ExitStack
) -> tuple[NewerState | None, str]:
    """Return the newest sound automatic backup after the chosen one, or None, and the time up to which all is known."""
    others = [each for path in workspaces for each in backups_beside(path) if each.lineage == chosen.lineage]
    for number, newer in enumerate(sorted(others, key=lambda each: each.at, reverse=True)):
        if newer.at > chosen.at:
            with suppress(DamagedError):
                unpacked = stack.enter_context(_unpacked(draft.with_name(f"{number} {draft.name}"), newer))
                return NewerState(unpacked), newer.at
    return None, chosen.at


def _skip_ids(restored: Core, damaged_bytes: int) -> None:
    """Reserve ids that may have been given out, by a file that cannot be read or an original that is still in use."""
    transfer, skipped = restored.store.transfer, max(_IDS_SKIPPED, damaged_bytes // _LEAST_BYTES_PER_RECORD)
    transfer.reserve_ids("records", transfer.sequences().get("records", 0) + skipped)


def _warnings_about_unread(workspace: NewerState | None, was_there: bool, known_until: str) -> list[str]:
    unread = [advice for part, advice in _IF_UNREAD.items() if workspace is None or part in workspace.unread]
    state = "could not all be read" if workspace else "could not be read" if was_there else "was not there"
    return unread and [f"The workspace {state}, so what was done after {local_time(known_until)} is in doubt.", *unread]


def _check_lineage(workspace: NewerState, backup: Backup) -> None:
    if backups.workspace_id_of(workspace.store.connection) != backup.lineage:
        raise StewardError(f"{Path(backup.path).name} is a backup of another workspace. Restore it under a new name.")
