"""The workspace file: its schema, and all the SQL."""

from steward.model.kinds import load_kind
from steward.store.backups import BackupPlaces
from steward.store.carrying import Carrier
from steward.store.cleaned import CleanedParts
from steward.store.connection import Connection
from steward.store.consent import Answers, ContactKeys
from steward.store.databases import Databases
from steward.store.derived import Derived
from steward.store.erasure import Eraser
from steward.store.facts import Facts
from steward.store.figures import Figures
from steward.store.hashes import KeyedHashes
from steward.store.imports import Imports
from steward.store.lists import Lists
from steward.store.loaded import Loaded
from steward.store.log import Log
from steward.store.matches import Matches
from steward.store.outputs import Outputs
from steward.store.queue import Queue
from steward.store.search import Search


class Store:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.kind = load_kind(connection.value("SELECT value FROM settings WHERE key = 'kind'"))
        self.facts = Facts(connection, self.kind)
        self.log = Log(connection)
        self.matches = Matches(connection)
        self.loaded = Loaded(connection)
        self.imports = Imports(connection)
        self.databases = Databases(connection)
        self.lists = Lists(connection)
        self.answers = Answers(connection)
        self.contact_keys = ContactKeys(connection)
        self.outputs = Outputs(connection)
        self.hashes = KeyedHashes(connection)
        self.eraser = Eraser(connection)
        self.backups = BackupPlaces(connection)
        self.carrier = Carrier(connection)
        self.derived = Derived(connection)
        self.cleaned = CleanedParts(connection)
        self.search = Search(connection)
        self.queue = Queue(connection)
        self.figures = Figures(connection)

    def damage(self) -> list[str]:
        """What SQLite itself finds wrong with the file."""
        faults = [line for line in self.connection.column("PRAGMA integrity_check") if line != "ok"]
        orphans = sorted(set(self.connection.column("PRAGMA foreign_key_check")))
        return faults + [f"Rows of {table} refer to something that is missing." for table in orphans]
