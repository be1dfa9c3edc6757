"""The workspace file: its schema, and all the SQL."""

from steward.model.kinds import load_kind
from steward.store.backups import BackupLocations
from steward.store.cleaned import CleanedValues
from steward.store.consent import ConsentAnswers, ContactKeys
from steward.store.database import settings
from steward.store.database.connection import Connection
from steward.store.derived import Derived
from steward.store.erasure import Eraser
from steward.store.facts import Facts
from steward.store.figures import Figures
from steward.store.golden_rows import GoldenRows
from steward.store.hashes import KeyedHashes
from steward.store.imports import Imports
from steward.store.lists import SuppressionLists
from steward.store.loaded import LoadedPairs
from steward.store.log import ActionLog
from steward.store.matches import Matches
from steward.store.outputs import Outputs
from steward.store.pinned_fields import PinnedFields
from steward.store.queue import ReviewQueue
from steward.store.remote_connections import RemoteConnections
from steward.store.restore_transfer import RestoreTransfer
from steward.store.search import SearchIndex


class Store:
    """An open workspace, with one attribute for each group of tables. Only `connection` starts a transaction."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.kind = load_kind(settings.get(connection, "kind"))
        self.facts = Facts(connection)
        self.log = ActionLog(connection)
        self.matches = Matches(connection)
        self.loaded = LoadedPairs(connection)
        self.imports = Imports(connection)
        self.databases = RemoteConnections(connection)
        self.lists = SuppressionLists(connection)
        self.answers = ConsentAnswers(connection)
        self.contact_keys = ContactKeys(connection)
        self.outputs = Outputs(connection)
        self.hashes = KeyedHashes(connection)
        self.eraser = Eraser(connection)
        self.backups = BackupLocations(connection)
        self.transfer = RestoreTransfer(connection)
        self.golden_rows = GoldenRows(connection)
        self.derived = Derived(connection, self.golden_rows)
        self.cleaned = CleanedValues(connection)
        self.search = SearchIndex(connection)
        self.queue = ReviewQueue(connection)
        self.figures = Figures(connection)
        self.pinned_fields = PinnedFields(connection)

    def damage(self) -> list[str]:
        """Return what SQLite's own checks find wrong with the file, one line for each fault."""
        faults = [line for line in self.connection.column("PRAGMA integrity_check") if line != "ok"]
        orphans = sorted(set(self.connection.column("PRAGMA foreign_key_check")))
        return faults + [f"Rows of {table} refer to something that is missing." for table in orphans]
