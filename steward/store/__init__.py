"""The workspace file: its schema, and all the SQL."""

from steward.model.kinds import load_kind
from steward.store.backups import BackupLocations
from steward.store.cleaned import CleanedValues
from steward.store.connectors.crm_feeds import CrmFeeds
from steward.store.connectors.outbox import Outbox
from steward.store.connectors.remote_connections import RemoteConnections
from steward.store.consent import ConsentAnswers, ContactKeys
from steward.store.database import settings
from steward.store.database.connection import Connection
from steward.store.derived import Derived
from steward.store.erasure import Eraser
from steward.store.figures import Figures
from steward.store.golden_rows import GoldenRows
from steward.store.hashes import KeyedHashes
from steward.store.link_clues import LinkClues, LinkDecisions
from steward.store.links import Links
from steward.store.lists import SuppressionLists
from steward.store.loaded import LoadedPairs
from steward.store.locks import Locks
from steward.store.log import ActionLog
from steward.store.matches import Matches
from steward.store.outputs import Outputs
from steward.store.pinned_fields import PinnedFields
from steward.store.queue import ReviewQueue
from steward.store.records.facts import Facts
from steward.store.records.imports import Imports
from steward.store.records.record_changes import RecordChanges
from steward.store.records.versions import Versions
from steward.store.restore_transfer import RestoreTransfer
from steward.store.scope import Scope
from steward.store.search import SearchIndex
from steward.store.team.carried import CarriedActions
from steward.store.team.carried_rows import ActionRows
from steward.store.team.comments import Comments
from steward.store.team.erasure_requests import ErasureRequests
from steward.store.team.hand_outs import HandOuts, OwnHandOut
from steward.store.team.steward_names import StewardNames
from steward.store.team.suspensions import StoredSuspensions


class Store:
    """An open workspace, with one attribute for each group of tables. Only `connection` starts a transaction.

    A query about given records answers for any kind. One about all records, entities, pairs or decisions covers only
    `kind`, or with None every kind. The history, the suppression lists and the imports belong to no kind.
    """

    def __init__(self, connection: Connection, kind: str | None = None) -> None:
        self.connection = connection
        self.scope = scope = Scope(
            connection, load_kind(settings.get(connection, "kind")).name, kind and load_kind(kind).name
        )
        self.kind = load_kind(scope.kind)
        self.whole: Store = Store(connection) if kind else self
        """The store that covers every kind."""
        self.facts = Facts(connection, scope)
        self.record_changes = RecordChanges(connection, scope)
        self.versions = Versions(connection, self.facts)
        self.log = ActionLog(connection, scope)
        self.locks = Locks(connection, scope)
        self.comments = Comments(connection, scope)
        self.names = StewardNames(connection)
        self.matches = Matches(connection, scope)
        self.loaded = LoadedPairs(connection, scope)
        self.imports = Imports(connection)
        self.databases = RemoteConnections(connection)
        self.crm_feeds = CrmFeeds(connection)
        self.lists = SuppressionLists(connection)
        self.answers = ConsentAnswers(connection)
        self.contact_keys = ContactKeys(connection)
        self.outputs = Outputs(connection, scope)
        self.outbox = Outbox(connection)
        self.erasure_requests = ErasureRequests(connection)
        self.hashes = KeyedHashes(connection)
        self.eraser = Eraser(connection)
        self.backups = BackupLocations(connection)
        self.transfer = RestoreTransfer(connection)
        self.golden_rows = GoldenRows(connection, scope)
        self.derived = Derived(connection, scope, self.golden_rows)
        self.link_clues = LinkClues(connection)
        self.link_decisions = LinkDecisions(connection)
        self.links = Links(connection)
        self.cleaned = CleanedValues(connection, scope)
        self.search = SearchIndex(connection, scope)
        self.queue = ReviewQueue(connection, scope)
        self.figures = Figures(connection, scope)
        self.pinned_fields = PinnedFields(connection, scope)
        self.hand_outs = HandOuts(connection, scope)
        self.own_hand_out = OwnHandOut(connection, scope)
        self.carried = CarriedActions(connection)
        self.action_rows = ActionRows(connection, self.log, self.locks)
        self.suspensions = StoredSuspensions(connection, scope)

    def damage(self) -> list[str]:
        """Return what SQLite's own checks find wrong with the file, one line for each fault."""
        faults = [line for line in self.connection.column("PRAGMA integrity_check") if line != "ok"]
        orphans = sorted(set(self.connection.column("PRAGMA foreign_key_check")))
        return faults + [f"Rows of {table} refer to something that is missing." for table in orphans]
