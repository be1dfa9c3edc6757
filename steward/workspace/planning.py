"""Reading a file and proposing how to import it, before anything changes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from steward.consent.reading import Answer, ConsentReader
from steward.consent.summary import ColumnValues
from steward.fields.consent import MAILING_STATUS, OPTED_IN, STATUS, Meaning, meaning_called
from steward.fields.dates import DateOrder, column_orders, depends_on_order
from steward.fields.phone import NO_REGION, check_region
from steward.files.columns.guessing import judge_columns
from steward.files.columns.ids import guess_id_column
from steward.files.columns.kind import KindGuess, judge_kind
from steward.files.columns.phone_country import PhoneCountry, judge_phone_country
from steward.files.reading.tables import read_table
from steward.files.table import Table
from steward.model.entries import ConsentCell
from steward.model.kinds import ABOUT_CONSENT, Kind, load_kind
from steward.model.sources import NO_VALUE, Source, SourceColumn
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, silent
from steward.support.wording import counted, joined
from steward.workspace.column_changes import ColumnChanges, MissingColumn, same_columns
from steward.workspace.column_notes import doubts, findings
from steward.workspace.file_values import values_in_file
from steward.workspace.import_questions import ChangedColumnsError, LargeRetirementError, UnclearDatesError
from steward.workspace.recognising import Likeness

_CONSENT = ABOUT_CONSENT - {"email_bounced"}
_DATES_OF_A_ROW = ("updated_at", "created_at")
_MANY_TO_RETIRE = ((5, 0.5), (20, 0.2))
"""At least so many records, and more than this share of the source."""


@dataclass
class ImportPlan:
    """Change any of this before passing it to `Workspace.import_files`."""

    table: Table
    kind: Kind
    source: str
    id_column: str | None
    mapping: dict[str, str]
    """For each header, one of `Kind.targets`."""
    snapshot: bool = False
    """Whether the file is the whole source, so that records missing from it are retired."""
    chosen_region: str | None = None
    """The steward's own answer, which outranks the rest of `region`."""
    dates: DateOrder | None = None
    known_dates: DateOrder | None = None
    """The order that this source's earlier files had."""
    guessed: dict[str, str] = field(default_factory=dict)
    """The mapping that this file alone suggests."""
    guessed_id: str | None = None
    by_values: list[str] = field(default_factory=list)
    """The headers whose field only their values gave away."""
    not_understood: list[str] = field(default_factory=list)
    """The headers of well-filled columns that nothing explains."""
    kind_guess: KindGuess | None = None
    """What this file alone seems to hold."""
    is_kind_guessed: bool = False
    """Whether that decided the kind."""
    earlier: Source | None = None
    """The source as it was when the plan was made, if it is known."""
    renamed: dict[str, str] = field(default_factory=dict)
    """By header, the source's column that it was said to be."""
    without: set[str] = field(default_factory=set)
    """The source's columns that the file was said to lack."""
    may_retire_many: bool = False
    resembles: Likeness | None = None
    """A known source that the file may belong to, though it is planned as a new one."""
    meanings: dict[tuple[str, str], Meaning] = field(default_factory=dict)
    """By header and value, what the steward says that a consent column's value means."""
    corrected: set[str] = field(default_factory=set)
    """The columns whose field or meanings the steward has given."""
    lift: str = ""
    """The reason, if the entries that an earlier reading of those columns alone made are to be lifted."""
    _phone_countries: dict[tuple[str, ...], PhoneCountry] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def propose(cls, table: Table, kind: Kind | None, source: str, known: Sequence[Source] = ()) -> "ImportPlan":
        """Guess the mapping or, for a known source, take it from the last import. With no `kind`, guess that too."""
        seeming = judge_kind(table)
        plan = cls(table, kind or load_kind(seeming.name), source, None, {}, kind_guess=seeming)
        columns = judge_columns(table, plan.kind)
        plan.guessed, plan.by_values, plan.not_understood = columns.targets, columns.by_values, columns.not_understood
        plan.guessed_id, plan.is_kind_guessed = guess_id_column(table, seeming.name), kind is None
        return plan.for_source(source, known)

    def for_source(self, source: str, known: Sequence[Source]) -> "ImportPlan":
        """A fresh plan for the same table. It is quick, since nothing is guessed again."""
        table, guessed, guessed_id = self.table, self.guessed, self.guessed_id
        plan = ImportPlan(table, self.kind, source, guessed_id, dict(guessed), guessed=guessed, guessed_id=guessed_id)
        plan.by_values, plan.not_understood = self.by_values, self.not_understood
        plan.kind_guess, plan.is_kind_guessed = self.kind_guess, self.is_kind_guessed
        earlier = next((each for each in known if each.name == source), None)
        if earlier:
            plan.earlier, plan.known_dates = earlier, earlier.date_order
            if earlier.id_column is None:
                plan.id_column = None
            for header, column in same_columns(earlier, table.headers).items():
                if column.header == earlier.id_column:
                    plan.id_column = header
                # A column may show only now that it carries consent, as when its first "Unsubscribed" appears.
                is_stricter = column.target == column.guessed == STATUS and guessed[header] in (
                    OPTED_IN,
                    MAILING_STATUS,
                )
                if not is_stricter and (guessed[header] not in _CONSENT or _CONSENT & {column.target, column.guessed}):
                    plan._map(header, column.target)
        return plan

    @property
    def region(self) -> str:
        """For phone numbers in rows with no country: the steward's, else the source's, else the file's, else ""."""
        if settled := self.chosen_region or (self.earlier and self.earlier.region):
            return settled
        found = self.phone_country
        # A file without such numbers says nothing about those that its source holds already.
        return found.code if found.example or not self.earlier else ""

    @region.setter
    def region(self, code: str | None) -> None:
        self.chosen_region = code.upper() if code else None

    @property
    def phone_country(self) -> PhoneCountry:
        """What this file alone shows, as it is mapped now."""
        targets = tuple(self.mapping.values())
        if targets not in self._phone_countries:
            self._phone_countries[targets] = judge_phone_country(self.table, self.mapping)
        return self._phone_countries[targets]

    @property
    def is_region_unclear(self) -> bool:
        """Whether some numbers need a country that nobody has given. They are then imported without one."""
        return not self.region and bool(self.phone_country.example)

    @property
    def has_names_by_values(self) -> bool:
        names = ("full_name", "first_name", "last_name") if self.kind.is_of_people else ("company",)
        return any(self.mapping[header] in names for header in self.by_values)

    def rename(self, old: str, header: str) -> None:
        """Read a new column as the one that the source knows as `old`."""
        column, header = self._known_column(old), self._header(header)
        assert self.earlier is not None
        same = same_columns(self.earlier, self.table.headers)
        if same.get(header) == column:
            return  # an earlier import has settled it
        if column in same.values():
            raise StewardError(f"{self.table.path.name} still has the column “{old}”, so it was not renamed.")
        if header in same or self.renamed.get(header, column.header) != column.header:
            raise StewardError(f"“{header}” is another column of “{self.source}”, so it is not “{old}” renamed.")
        if self.mapping[header] in ABOUT_CONSENT and self.mapping[header] != column.target:
            # Its cells may mean the opposite of the old ones, so each column keeps its own reading.
            self.go_without(old)
            return
        self.renamed = {new: was for new, was in self.renamed.items() if was != column.header} | {header: column.header}
        self._map(header, column.target)
        if column.header == self.earlier.id_column:
            self.id_column = header

    def go_without(self, old: str) -> None:
        """Accept that the file lacks a column. Records keep their earlier values in it."""
        self.without.add(self._known_column(old).header)

    def missing_columns(self, together: Sequence["ImportPlan"] = ()) -> list[MissingColumn]:
        """Those not yet accounted for. Files imported `together` into one source may each have their own columns."""
        if not self.earlier:
            return []
        siblings = [each for each in together if each is not self and each.source == self.source]
        elsewhere = {column.header for each in siblings for column in each._continued(self.earlier).values()}
        changes = self._changes(self.earlier)
        return [
            each
            for each in changes.missing(self.without)
            if each.header not in elsewhere or (each.is_consent and each.candidates)
        ]

    def findings(self) -> list[str]:
        """What was worked out from the file, and why."""
        return findings(self)

    def notes(self) -> list[str]:
        """What a steward should know of the file and its source, though it stops nothing."""
        continued = self._continued(self.earlier) if self.earlier else {}
        notes = [
            f"“{header}” is read as the renamed “{column.header}”."
            for header, column in continued.items()
            if header != column.header
        ]
        if like := self.resembles:
            notes.append(f"{like.evidence}. If it is that list, undo and import it as “{like.source}”.")
        if damaged := [f"{counted(count, 'value')} in “{header}”" for header, count in self.table.damaged.items()]:
            notes.append(
                f"A spreadsheet has damaged {joined(damaged)}, as in 4.4E+11 or #REF!. Such values are kept as "
                "written and give no evidence. Export the file again to get them back."
            )
        return [*doubts(self), *notes]

    def map_column(self, header: str, target: str) -> None:
        """A field that takes one column is taken away from any other column, which is then kept as it is."""
        header = self._header(header)
        if target != self.mapping[header]:
            self.meanings = {cell: each for cell, each in self.meanings.items() if cell[0] != header}
        self._map(header, target)
        self.corrected.add(header)

    def give_meaning(self, header: str, value: str, meaning: Meaning | str) -> None:
        """Say what a value means. The answer is remembered for the source."""
        self.meanings[self._header(header), value] = meaning_called(meaning)
        self.corrected.add(self._header(header))

    @property
    def answers(self) -> list[Answer]:
        return [
            Answer(ConsentCell(self.source.strip(), header, value), self.mapping[header], meaning)
            for (header, value), meaning in self.meanings.items()
        ]

    def consent_columns(self, earlier_answers: Sequence[Answer] = ()) -> list[ColumnValues]:
        """Return the values of the file's consent columns, and of the yes/no columns that are not used."""
        continued = self._continued(self.earlier) if self.earlier else {}
        names = {header: (*each.former, each.header) for header, each in continued.items()}
        columns = [
            SourceColumn(header, self.mapping[header], "", names.get(header, ())) for header in self.table.headers
        ]
        reader = ConsentReader(Source(self.source.strip(), self.kind, columns), [*earlier_answers, *self.answers])
        return values_in_file(reader, self.table)

    def _map(self, header: str, target: str) -> None:
        if target not in self.kind.targets():
            raise StewardError(f"There is no field called “{target}”. Choose from {', '.join(self.kind.targets())}.")
        if target in self.kind.fields and not self.kind.fields[target].several:
            self.mapping.update({other: "note" for other, each in self.mapping.items() if each == target})
        self.mapping[header] = target

    def samples(self, header: str, count: int = 3) -> list[str]:
        position = self.table.headers.index(header)
        cells = dict.fromkeys(" ".join(row[position][:500].split()) for row in self.table.rows[:500])
        return [cell for cell in cells if cell not in ("", NO_VALUE)][:count]

    def accented_samples(self, count: int = 3) -> list[str]:
        """Cells by which to judge an encoding that had to be guessed. Unicode leaves no doubt."""
        if not self.table.encoding or self.table.encoding.startswith("utf"):
            return []
        cells = (" ".join(cell.split())[:40] for row in self.table.rows[:2000] for cell in row if not cell.isascii())
        return list(dict.fromkeys(cells))[:count]

    def check(self, together: Sequence["ImportPlan"] = ()) -> None:
        """Raise what `import_files` would, as far as the file alone can show."""
        name = self.table.path.name
        if not self.source.strip():
            raise StewardError(f"Give the source of {name} a name.")
        if self.region not in ("", NO_REGION):
            check_region(self.region)
        for target, columns in Counter(self.mapping.values()).items():
            if columns > 1 and target in self.kind.fields and not self.kind.fields[target].several:
                raise StewardError(
                    f"{name} has {columns} columns mapped to {self.kind.fields[target].label}. Choose one."
                )
        if self.snapshot and not self.table.rows:
            raise StewardError(f"{name} has no rows, so as a full snapshot it would retire every record of its source.")
        self._check_ids(self.earlier)
        if missing := self.missing_columns(together):
            raise ChangedColumnsError(self, missing)
        for name in _DATES_OF_A_ROW:
            self.date_order(name)

    def check_retiring(self, retiring: int, current: int) -> None:
        """A filtered or truncated export must not empty its source unasked."""
        is_many = any(retiring >= least and retiring > share * current for least, share in _MANY_TO_RETIRE)
        if is_many and not self.may_retire_many:
            raise LargeRetirementError(self, retiring, current)

    def date_order(self, field: str) -> DateOrder | None:
        """How to read a date field: as its own column shows, else as the file's other dates or earlier files do."""
        if self.dates:
            return self.dates
        own = self._cells(field)
        orders = column_orders(own)
        if len(orders) > 1:
            for other in (*_DATES_OF_A_ROW, "date_of_birth", "date"):
                orders &= column_orders(self._cells(other)) or orders
        if len(orders) == 1:
            return orders.pop()
        unclear = next((cell for cell in sorted(own) if depends_on_order(cell)), None)
        if unclear and not self.known_dates and field == next(filter(self._cells, _DATES_OF_A_ROW), None):
            header = next(header for header, target in self.mapping.items() if target == field)
            raise UnclearDatesError(self, header, unclear)
        return self.known_dates

    def applied_to(self, earlier: Source | None) -> Source:
        """The source as this file makes it. A renamed column keeps its place, so its cells stay where they are."""
        self._check_ids(earlier)
        heirs = {column.header: header for header, column in self._continued(earlier).items()} if earlier else {}
        columns = []
        for column in earlier.columns if earlier else ():
            header = heirs.get(column.header)
            now = header or column.header
            names = dict.fromkeys((*column.former, column.header) if column.former or now != column.header else ())
            former = [name for name in names if name == now or name not in self.mapping]
            if header is None:
                columns.append(column._replace(former=former, optional=True))
            else:
                guessed = column.guessed if column.guessed in _CONSENT else self.guessed.get(header, "")
                columns.append(SourceColumn(header, self.mapping[header], guessed, former, column.optional))
        known = set(heirs.values())
        columns += [
            SourceColumn(header, self.mapping[header], self.guessed.get(header, ""))
            for header in self.table.headers
            if header not in known
        ]
        return Source(
            self.source.strip(), self.kind, columns, self.id_column, self.region, self.date_order("date_of_birth")
        )

    def _check_ids(self, earlier: Source | None) -> None:
        if earlier and (earlier.id_column is None) != (self.id_column is None):
            was = (
                f"by the column “{earlier.id_column}”" if earlier.id_column else "by their content, having no id column"
            )
            raise StewardError(
                f"The records of “{earlier.name}” are known {was}, and {self.table.path.name} would copy them all. "
                "Choose the same id column, or give the file another source name.",
                Setting("id_column"),
                Setting("source"),
            )

    def _changes(self, earlier: Source) -> ColumnChanges:
        return ColumnChanges(earlier, self.mapping, self.id_column, self.renamed)

    def _continued(self, earlier: Source) -> dict[str, SourceColumn]:
        return self._changes(earlier).continued()

    def _known_column(self, written: str) -> SourceColumn:
        if column := self.earlier and self.earlier.column_named(written):
            return column
        raise StewardError(f"The source “{self.source}” has had no column “{written}”.")

    def _cells(self, target: str) -> set[str]:
        positions = [n for n, header in enumerate(self.table.headers) if self.mapping[header] == target]
        return set[str]().union(*map(self.table.distinct_in, positions))

    def _header(self, written: str) -> str:
        headers = self.table.headers
        found = [each for each in headers if each == written] or [
            each for each in headers if each.casefold() == written.strip().casefold()
        ]
        if not found:
            raise StewardError(
                f"{self.table.path.name} has no column “{written}”. Its columns are {', '.join(headers)}."
            )
        return found[0]


def plan_import(
    path: str | PathLike[str] | Table,
    kind: str | None = None,
    known: Sequence[Source] = (),
    *,
    source: str | None = None,
    id_column: str | None = None,
    mapping: Mapping[str, str] | None = None,
    meanings: Mapping[tuple[str, str], Meaning | str] | None = None,
    lift: str = "",
    renamed: Mapping[str, str] | None = None,
    without: Sequence[str] = (),
    snapshot: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    region: str | None = None,
    dates: DateOrder | None = None,
    may_retire_many: bool = False,
    progress: Progress = silent,
) -> ImportPlan:
    """With no `kind`, the file's columns decide it. `known` is the workspace's sources, if it exists yet."""
    table = path if isinstance(path, Table) else read_table(Path(path), encoding, sheet, progress)
    plan = ImportPlan.propose(table, load_kind(kind) if kind else None, (source or table.path.stem).strip(), known)
    if id_column:
        plan.id_column = plan._header(id_column)
    for old, header in (renamed or {}).items():
        plan.rename(old, header)
    for old in without:
        plan.go_without(old)
    for header, target in (mapping or {}).items():
        plan.map_column(header, target)
    plan.snapshot, plan.region, plan.dates = snapshot, region, dates
    for (header, value), meaning in (meanings or {}).items():
        plan.give_meaning(header, value, meaning)
    plan.may_retire_many, plan.lift = may_retire_many, lift.strip()
    return plan
