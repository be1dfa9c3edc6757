"""Creating and opening a workspace file, and finishing what an upgrade or an erasure left to do."""

import secrets
from contextlib import ExitStack, closing
from pathlib import Path

from steward.model.actions import ActionType
from steward.model.kinds import load_kind
from steward.store.backups import delete_abandoned_drafts
from steward.store.database.connection import Connection
from steward.store.upgrading import back_up_and_upgrade
from steward.workspace.core.core import Core
from steward.workspace.privacy.removing import finish_erasing
from steward.workspace.upgrading import finish_upgrade


def create_core(path: Path, kind: str, author: str | None = None) -> Core:
    """Create an empty workspace file, and return it open."""
    return Core.on(Connection.create(path, {"kind": load_kind(kind).name, "secret": secrets.token_hex(32)}), author)


def open_core(path: Path, author: str | None = None) -> Core:
    """Open a workspace file, upgrading it if it is of an older format. Raise `DamagedError` if it is damaged."""
    with ExitStack() as on_failure:
        connection = on_failure.enter_context(closing(Connection.open(path)))
        delete_abandoned_drafts(connection.path)
        back_up_and_upgrade(connection)
        core = Core.on(connection, author)
        if core.store.own_hand_out.label:
            # It may be mailed while it is open, and its journal would stay behind.
            connection.after_saving = connection.empty_journal
            connection.empty_journal()
        if core.store.eraser.is_due("reread"):
            with core.write(ActionType.UPGRADE) as action:
                core.finish(action, f"Upgraded the workspace. {finish_upgrade(core, action)}".strip())
        finish_erasing(core.store)
        on_failure.pop_all()
    return core
