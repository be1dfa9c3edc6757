"""Writing golden records, the crosswalk and review sheets."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Literal

from steward.entities import Entity, Status
from steward.errors import StewardError
from steward.fields.email import clean_emails
from steward.files.writing import write_table
from steward.golden.survivorship import OTHERS
from steward.progress import Progress, part_of, silent
from steward.records import entity_id
from steward.wording import counted
from steward.workspace.goldens import GoldenEntity, load_golden
from steward.workspace.spot_checks import SpotChecks

EXPORTS = {
    "golden": "Golden records",
    "crosswalk": "Crosswalk",
    "review-sheet": "Review sheet",
    "spot-check": "Spot-check sheet",
    "set-aside": "Rows set aside",
}
Pending = Literal["hold", "apart"]
_ROWS_PER_REPORT = 2000


@dataclass
class ExportReport:
    what: str
    path: str = ""
    rows: int = 0
    left_out: dict[str, int] = field(default_factory=dict)
    """How many entities are not in a golden export, by reason."""
    suppressed: int = 0
    unmatched: int = 0

    @property
    def summary(self) -> str:
        sentences = [
            f"{EXPORTS[self.what]}: {counted(self.rows, 'row')}{f' in {Path(self.path).name}' if self.path else ''}."
        ]
        if self.left_out:
            sentences.append("Left out: " + ", ".join(f"{count:,} {why}" for why, count in self.left_out.items()) + ".")
        if self.suppressed:
            sentences.append(f"{self.suppressed:,} opted out, and marked so in the “suppressed” column.")
        if self.unmatched:
            sentences.append(f"{self.unmatched:,} not matched yet, and so possibly duplicates.")
        return " ".join(sentences)


@dataclass
class ExportTable:
    headers: list[str]
    rows: Iterable[Sequence[str]]
    report: ExportReport
    expected_rows: int


class Exporting(SpotChecks):
    def export(
        self,
        what: str,
        path: str | PathLike[str],
        *,
        pending: Pending = "hold",
        approved: bool = False,
        limit: int | None = None,
        progress: Progress = silent,
    ) -> ExportReport:
        """Write one of `EXPORTS` as .csv or .xlsx. `limit` counts a sheet's items, or golden records."""
        self.check_destination(path)
        with self._action("export") as action:
            progress("Reading records", 0)
            table = self._table(what, pending, approved, limit)
            write_table(Path(path), table.headers, _reported(table, part_of(progress, 0.3, 1)))
            table.report.path = str(path)
            self._done(action, f"Exported. {table.report.summary}")
        return table.report

    def preview_export(
        self, what: str, *, pending: Pending = "hold", approved: bool = False, rows: int = 50
    ) -> ExportTable:
        """The first rows of an export, with the counts for all of it. It reads the whole workspace."""
        with self._store.connection.reading():
            table = self._table(what, pending, approved, None)
            first = [row for number, row in enumerate(_reported(table, silent)) if number < rows]
        return ExportTable(table.headers, first, table.report, len(first))

    def check_destination(self, path: str | PathLike[str]) -> None:
        target = Path(path)
        for taken in (self.path, *map(Path, self._store.facts.imported_paths())):
            if target.exists() and taken.exists() and target.samefile(taken):
                raise StewardError(f"{target.name} is the workspace or one of its imported files. Choose another name.")

    def _table(self, what: str, pending: Pending, approved: bool, limit: int | None) -> ExportTable:
        if what not in EXPORTS:
            raise StewardError(f"There is no export called “{what}”. Choose {', '.join(EXPORTS)}.")
        if approved and what != "golden":
            raise StewardError("Only golden records can be limited to the approved ones.")
        derived = self._store.derived
        if what == "golden":
            return self._golden(pending, approved, limit)
        if what == "crosswalk":
            return self._crosswalk()
        if what == "set-aside":
            rows = [
                [source, str(line), reason, *cells]
                for source, line, reason, cells in self._store.facts.set_aside_rows()
            ]
            width = max(map(len, rows), default=3)
            headers = ["source", "line", "reason", *(f"cell {number}" for number in range(1, width - 2))]
            return ExportTable(
                headers, (row + [""] * (width - len(row)) for row in rows), ExportReport(what), len(rows)
            )
        if what == "spot-check":
            sampled = [derived.entities_of(members) for members in self.spot_check().open[:limit]]
            return self._sheet(what, [("", "spot check", entities) for entities in sampled])
        queue = derived.queue([], "useful")[:limit]
        items = derived.items(queue)
        return self._sheet(
            what, [(f"{items[key].probability:.2f}", items[key].reason, derived.entities_in([key])) for key in queue]
        )

    def _golden(self, pending: Pending, approved: bool, limit: int | None) -> ExportTable:
        fields, report = self.fields(), ExportReport("golden")
        names = [each for name in fields for each in (name, *([OTHERS[name]] if name in OTHERS else []))]
        entities = load_golden(self._store, fields)
        reasons = [_why_left_out(each, pending, approved) for each in entities]
        report.left_out = dict(Counter(filter(None, reasons)))
        refused = self._opted_out_addresses(entities)

        def rows() -> Iterator[list[str]]:
            for each in [each for each, why in zip(entities, reasons, strict=True) if not why][:limit]:
                golden = each.golden
                email = golden["email"].value if refused and "email" in golden else ""
                suppressed = each.opted_out or not refused.isdisjoint(clean_emails(email))
                report.suppressed += suppressed
                report.unmatched += each.status == Status.UNMATCHED
                yield [
                    *(each.id, each.status.value, str(len(each.records)), "unsubscribe" if suppressed else ""),
                    *(golden[name].value if name in golden else "" for name in names),
                    "yes" if each.changed_since_approval else "",
                ]

        headers = ["entity_id", "status", "record_count", "suppressed", *names, "changed_since_approval"]
        return ExportTable(headers, rows(), report, reasons.count(""))

    def _opted_out_addresses(self, entities: Sequence[GoldenEntity]) -> set[str]:
        """An address stays opted out when it turns up on a record that is not merged with the one that refused."""
        refusing = {
            *self._store.facts.opted_out("opted_out"),
            *(lock.record for lock in self._store.log.locks() if lock.field == "opted_out"),
        }
        covered = [each for each in entities if not refusing.isdisjoint(each.entity.members)]
        records = [record for each in covered for record in each.records]
        cells = [
            record.values.get("email", "")
            for record in records + self._store.facts.earlier_versions([each.id for each in records])
        ]
        cells += [lock.value for each in covered for lock in each.locks if lock.field == "email"]
        return {address for cell in cells for address in clean_emails(cell)}

    def _crosswalk(self) -> ExportTable:
        records = self._store.derived.crosswalk()
        rows = (
            [source, key, entity_id(entity), status, entity_id(suggested), "yes" if retired else ""]
            for source, key, entity, status, suggested, retired in records
        )
        headers = ["source", "source_id", "entity_id", "status", "suggested_entity_id", "retired"]
        return ExportTable(headers, rows, ExportReport("crosswalk"), len(records))

    def _sheet(self, what: str, items: Sequence[tuple[str, str, list[Entity]]]) -> ExportTable:
        names = list(self.fields())
        records = self._store.facts.records(
            [record for *_, entities in items for entity in entities for record in entity.members]
        )
        rows = (
            [str(number), records[record].ref, "", entity_id(entity.id), probability, reason]
            + [records[record].values.get(name, "") for name in names]
            for number, (probability, reason, entities) in enumerate(items, 1)
            for entity in entities
            for record in entity.members
        )
        return ExportTable(
            ["item", "record", "answer", "entity_id", "probability", "reason", *names],
            rows,
            ExportReport(what),
            len(records),
        )


def _why_left_out(entity: GoldenEntity, pending: Pending, approved: bool) -> str:
    if entity.is_retired:
        return "no longer in any source"
    if entity.status == Status.REVIEW and (pending == "hold" or approved):
        return "in review"
    if approved and entity.status != Status.APPROVED:
        return "not approved"
    return "changed since approval" if approved and entity.changed_since_approval else ""


def _reported(table: ExportTable, progress: Progress) -> Iterator[Sequence[str]]:
    for row in table.rows:
        if table.report.rows % _ROWS_PER_REPORT == 0:
            progress("Writing rows", table.report.rows / max(table.expected_rows, 1))
        table.report.rows += 1
        yield row
