"""Looking up an outside file in the workspace, without importing it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from steward.consent.outside import OutsideCheck, OutsideFile
from steward.consent.reading import ConsentReader
from steward.consent.summary import ColumnValues, about_unknown
from steward.files.writing import write_table
from steward.model.entries import Entry
from steward.model.records import Record
from steward.model.sources import Source
from steward.support.errors import StewardError
from steward.support.notes import Note, Setting
from steward.support.paths import is_same_file
from steward.support.progress import Progress, part_of, reporting, silent
from steward.support.wording import joined
from steward.workspace.browse.clusters import cluster_view
from steward.workspace.core.core import Core
from steward.workspace.core.erased import ErasedPeople
from steward.workspace.entities.service import EntityService
from steward.workspace.exports.lookup.accounts import LookupAccounts
from steward.workspace.exports.lookup.comparing import SideBySide, side_by_side
from steward.workspace.exports.lookup.groups import row_groups
from steward.workspace.exports.lookup.known import describe, entity_columns
from steward.workspace.exports.lookup.placing import Placement, place
from steward.workspace.exports.lookup.result import LookupReport, LookupResult, Question
from steward.workspace.exports.lookup.rows import FIRST_ROW, FileRow
from steward.workspace.imports.source_update import source_after
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.lists.outside_files import ERASED_PERSON, outside_reader
from steward.workspace.matcher.service import MatchService
from steward.workspace.planning.consent_values import values_in_file
from steward.workspace.planning.notes import cautions
from steward.workspace.planning.plan import ImportPlan
from steward.workspace.planning.reading import plan_import

_IDENTIFYING = {"email", "phone", "linkedin_url", "domain", "national_id"}


class MatchDueError(StewardError):
    """The workspace has changed since its last match, so a lookup could miss someone, and their opt-out."""

    def __init__(self) -> None:
        super().__init__(
            "Records or rules have changed since the last match, so a lookup could miss someone who opted out. "
            "Run a match first."
        )


class Lookup:
    """Tells who in an outside file is known, possible or new. It only reads the workspace, and logs no action."""

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks, matcher: MatchService) -> None:
        self._core, self._store = core, core.store
        self._entities, self._checks, self._matcher = entities, checks, matcher

    def check_ready(self) -> None:
        """Raise `MatchDueError`, `PartialWorkspaceError` or `StewardError` if no file can be looked up safely."""
        if not self._core.sources():
            raise StewardError(f"There are no {self._core.kind.plural} to look the file up in. Import a file first.")
        self._checks.require_all_records()
        if self._matcher.is_due() or self._core.model() is None:
            raise MatchDueError

    def plan(self, path: str | PathLike[str], **options: Any) -> ImportPlan:
        """Read a file, and return how its columns will be read, which can be corrected before `run`.

        The options are `mapping`, `meanings`, `encoding`, `sheet`, `region`, `dates` and `progress`, as for an import.
        Raise as `check_ready` does, and `StewardError` if the file cannot be read.
        """
        self.check_ready()
        plan = plan_import(path, self._core.kind.name, **options)
        plan.region = plan.region or self._core.usual_region()
        return plan

    def cautions(self, plan: ImportPlan) -> list[str]:
        """Return the sentences on what may be misread in a planned file."""
        guess, kind = plan.kind_guess, plan.kind
        notes = [each for each in cautions(plan) if not _is_about(each, "id_column", "kind")]
        if guess and guess.is_clear and (guess.name == "person") != kind.is_of_people:
            notes.insert(0, f"The file is looked up among {kind.plural}, though {guess.reason}.")
        return notes

    def consent_values(self, plan: ImportPlan) -> list[ColumnValues]:
        """Return how a planned file's consent columns are read. `plan.give_meaning` answers for this file alone."""
        return values_in_file(self._reader(plan), plan.table)

    def run(self, plan: ImportPlan, progress: Progress = silent, **campaign: Any) -> LookupResult:
        """Match the planned file against the workspace and against itself, and return what was found.

        `campaign` takes `include_customers`, `owner` and `contacted_days`. Raise as `check_ready` does, and
        `StewardError` if the file has nothing to go by.
        """
        _check_has_details(plan)
        with self._store.connection.reading():
            self.check_ready()
            progress("Reading the file", 0)
            source, first = self._source_of(plan), self._store.facts.last_id() + 1
            records = _records(source, plan.table.rows, first)
            rebuilder = self._entities.rebuilder()
            placement = place(self._core, self._matcher, rebuilder, source, records, part_of(progress, 0.05, 0.6))
            return self._checked(plan, records, placement, campaign, part_of(progress, 0.6, 1))

    def compare(self, result: LookupResult, question: Question) -> SideBySide:
        """Return a question's rows beside their candidate. Raise `StaleError` if that has since been regrouped."""
        with self._store.connection.reading():
            self._core.check_unchanged([question.members])
            shown = self._store.derived.entities_of(question.members)
            return side_by_side(result, question, cluster_view(self._core, self._entities, self._checks, shown))

    def save(self, result: LookupResult, path: str | PathLike[str], progress: Progress = silent) -> LookupReport:
        """Write the file's rows with what was found, as .csv or .xlsx, and return the counts.

        If the workspace has changed since, the file is looked up again first, so that no new opt-out is missed. The
        answers about unchanged entities hold. Raise as `run` does, and `StewardError` if it cannot be written.
        """
        self.check_destination(result.plan, path)
        if result.revision != self._core.revision():
            result = replace(self.run(result.plan, progress, **result.campaign), answers=result.answers)
        write_table(Path(path), *result.table())
        return result.report()

    def check_destination(self, plan: ImportPlan, path: str | PathLike[str]) -> None:
        """Raise `StewardError` if saving there would replace the file itself, the workspace or an imported file."""
        self._core.check_destination(path)
        if is_same_file(Path(path), plan.table.path):
            raise StewardError(f"{plan.table.path.name} is the file that is looked up. Choose another name.")

    def _reader(self, plan: ImportPlan) -> ConsentReader:
        table, meanings = plan.table, plan.meanings
        return outside_reader(self._store, table, plan.kind, plan.mapping, plan.corrected, plan.region, meanings)

    def _source_of(self, plan: ImportPlan) -> Source:
        """Return the source that the file would be, under a name that no other has."""
        name, taken = plan.table.path.name, {each.name for each in self._core.sources()}
        while name in taken:
            name += "*"
        # These dates only say which values are newest, so an unclear order is nothing to ask about.
        mapping = {key: "note" if each in ("updated_at", "created_at") else each for key, each in plan.mapping.items()}
        return source_after(replace(plan, source=name, mapping=mapping), None, self._core.sources())

    def _checked(
        self,
        plan: ImportPlan,
        records: Sequence[Record],
        placement: Placement,
        campaign: Mapping[str, Any],
        progress: Progress,
    ) -> LookupResult:
        """Return the result, having asked the consent check about each row and each entity that one may be."""
        store, table = self._store, plan.table
        progress("Reading the lists", 0)
        placed = [record for each in placement.resolution.entities for record in each.members]
        groups = row_groups(placement, records[0].id, store.derived.entities_of(placed))
        candidates = {each.entity.id for group in groups for each in (*group.same, *group.possible)}
        others = {each.id for each in store.derived.entities_of(_sharing_a_profile(placement, records))}
        entities = replace(self._entities.every(with_earlier=True), with_holders=False).only(candidates | others)
        reader = self._reader(plan)
        file = OutsideFile(reader, table.rows, mailing := self._checks.campaign(**campaign))
        check = self._checks.around(entities, file.outsiders, mailing)
        outside = OutsideCheck(check, (), file)
        erased = ErasedPeople(store, reader.source, may_lack_names=plan.has_names_by_values)
        accounts, rows = LookupAccounts(self._core, self._entities, file, groups), []
        on_staff = self._checks.accounts.on_staff(list(accounts.employers.values()), mailing)
        held: dict[int, dict[tuple[int, ...], list[Entry]]] = defaultdict(dict)
        cells: dict[int, dict[tuple[int, ...], list[str]]] = defaultdict(dict)
        for ((first, whom), employer), entries in zip(accounts.employers.items(), on_staff, strict=True):
            held[first][whom], cells[first][whom] = entries, accounts.cells(employer.account)
        first_of = {row: group.rows[0] for group in groups for row in group.rows}
        for number, record in enumerate(reporting(records, "Checking rows", part_of(progress, 0.6, 0.8))):
            reasons = [*outside.verdict(number).reasons, *[ERASED_PERSON] * erased.includes("", table.rows[number])]
            first = first_of[number]
            rows.append(FileRow(record, reasons, file.outsiders[number].has_a_yes, cells[first], held[first]))
        columns = entity_columns(self._core)
        progress("Reading golden records", 0.8)
        loaded = {each.entity.id: each for each in entities}
        golden = (row for batch in self._entities.table.batches(candidates) for row in batch.rows())
        known = {row.entity: describe(loaded[row.entity], row.values, columns, check) for row in golden}
        for entity, each in known.items():
            each.cells.extend(accounts.cells(accounts.of_people.get(entity)))
        consent = values_in_file(reader, table)
        unused = joined([f"“{each.header}”" for each in consent if not each.is_read])
        notes = [*about_unknown(consent), *([f"These yes/no columns suppressed nobody: {unused}."] if unused else [])]
        headers, revision = [*(header for header, _ in columns), *accounts.headers], self._core.revision()
        return LookupResult(plan, campaign, revision, rows, groups, known, headers, placement.scoring, notes)


def _check_has_details(plan: ImportPlan) -> None:
    name = plan.table.path.name
    if not plan.table.rows:
        raise StewardError(f"{name} has no rows to look up.")
    if (_IDENTIFYING | plan.name_fields).isdisjoint(plan.mapping.values()):
        raise StewardError(
            f"{name} has no column of names, emails, phones or websites to go by. If it has one, choose its field.",
            Setting("mapping"),
        )


def _records(source: Source, rows: Sequence[Sequence[str]], first: int) -> list[Record]:
    """Return the rows as records, with ids from `first` on. Each is known by its number in the saved file."""
    region, dates = source.region, source.date_order or "mdy"
    return [
        Record(
            first + n, source.name, str(n + FIRST_ROW), source.values(row), cells=row, region=region, date_order=dates
        )
        for n, row in enumerate(rows)
    ]


def _sharing_a_profile(placement: Placement, rows: Sequence[Record]) -> list[int]:
    """Return the records with a row's LinkedIn address, which the index of contact keys does not hold."""
    ids, profiles = placement.cleaned.ids, placement.cleaned.features["profile"]
    found: list[int] = ids[profiles.holding(profiles.values[profiles.codes[ids >= rows[0].id]])].tolist()
    return found


def _is_about(note: str, *settings: str) -> bool:
    return isinstance(note, Note) and any(each.name in settings for each in note.needs)
