"""What has left the workspace or been frozen in it: exports and snapshots."""

import json
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from steward.model.entities import Status
from steward.model.golden_rows import GoldenRow
from steward.model.records import anchor_of
from steward.store.database.sql import IN_LIST, as_json, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope

_EXPORTS = "id, at, author, what, path FROM exports JOIN actions ON id = action_id"


@dataclass(frozen=True)
class PastExport:
    """An export that was written, by whom and where to."""

    action: int
    at: str
    author: str
    what: str
    path: str


@dataclass(frozen=True)
class Snapshot:
    """A named, frozen copy of the golden records. `rows` is how many it has."""

    action: int
    name: str
    policy: str | None
    fields: list[str]
    at: str
    author: str
    rows: int


class Outputs:
    """The notes of past exports, and the snapshots."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def add_export(
        self, action: int, what: str, path: str, records: Collection[int], digests: Sequence[str] | None
    ) -> None:
        """Note an export, the records whose entities it held and any hashes of its rows, as `packed_digests`."""
        held = bytearray(max(records, default=0) + 1)
        for record in records:
            held[record] = 1
        packed = None if digests is None else _compressed_as_one(digests)
        self._db.run(
            "INSERT INTO exports VALUES (?, ?, ?, ?, ?, ?)",
            action,
            what,
            path,
            zlib.compress(held),
            packed,
            self._scope.kind,
        )

    def export_paths(self) -> list[str]:
        """Return the path of every export."""
        return self._db.column("SELECT DISTINCT path FROM exports")

    def last_export_of(self, names: Collection[str]) -> int:
        """Return the latest action that wrote one of these exports, or 0."""
        sql = f"SELECT max(action_id) FROM exports WHERE what {IN_LIST} AND kind = ?"
        return int(self._db.value(sql, listed(names), self._scope.kind) or 0)

    def comparable_exports(self) -> list[PastExport]:
        """Return the exports that today's rows can be compared with, newest first."""
        sql = f"SELECT {_EXPORTS} WHERE digests IS NOT NULL AND kind = ? ORDER BY id DESC"
        return [PastExport(*row) for row in self._db.rows(sql, self._scope.kind)]

    def digests(self, export: PastExport) -> dict[int, str]:
        """Return the hash of each row of a comparable export, by entity."""
        packed = self._db.value("SELECT digests FROM exports WHERE action_id = ?", export.action)
        return {anchor_of(entity) or 0: digest for entity, digest in json.loads(zlib.decompress(packed)).items()}

    def exports_holding(self, records: Collection[int]) -> list[PastExport]:
        """Return the exports that held any of the records, oldest first."""
        found = []
        for packed, *export in self._db.rows(f"SELECT records, {_EXPORTS} ORDER BY id"):
            held = zlib.decompress(packed)
            if any(held[record] for record in records if record < len(held)):
                found.append(PastExport(*export))
        return found

    def add_snapshot(
        self, action: int, name: str, policy: str | None, fields: list[str], rows: Iterable[GoldenRow]
    ) -> None:
        """Store a snapshot and its rows."""
        self._db.run(
            "INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)", action, name, policy, as_json(fields), self._scope.kind
        )
        self._db.run_many(
            "INSERT INTO snapshot_rows VALUES (?, ?, ?, ?, ?, ?)",
            (
                (
                    action,
                    row.entity,
                    row.status.value,
                    row.changed_since_approval,
                    listed(row.members),
                    as_json({name: value for name, value in row.values.items() if value}),
                )
                for row in rows
            ),
        )

    def snapshots(self) -> list[Snapshot]:
        """Return the snapshots that have not been undone, oldest first."""
        rows = self._db.rows(
            """SELECT id, name, policy, fields, at, author, (SELECT count(*) FROM snapshot_rows WHERE snapshot_id = id)
            FROM snapshots JOIN actions ON id = action_id WHERE undone_by IS NULL AND kind = ? ORDER BY id""",
            self._scope.kind,
        )
        return [
            Snapshot(action, name, policy, json.loads(fields), *rest) for action, name, policy, fields, *rest in rows
        ]

    def snapshot_rows(self, snapshot: Snapshot) -> list[GoldenRow]:
        """Return a snapshot's rows in order of entity, without their empty values."""
        rows = self._db.rows(
            "SELECT entity_id, status, changed, members, golden FROM snapshot_rows WHERE snapshot_id = ? ORDER BY 1",
            snapshot.action,
        )
        return [
            GoldenRow(entity, Status(status), bool(changed), tuple(json.loads(members)), json.loads(golden))
            for entity, status, changed, members, golden in rows
        ]


def _compressed_as_one(objects: Sequence[str]) -> bytes:
    """Return JSON objects, none of them empty, as one compressed object."""
    packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)  # it would be slow to look for repeats among hashes
    return packer.compress(f"{{{','.join(each[1:-1] for each in objects)}}}".encode()) + packer.flush()
