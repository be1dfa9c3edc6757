"""How a file will be imported, as proposed and then corrected."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from steward.consent.reading import Answer, ConsentReader
from steward.consent.summary import ColumnValues
from steward.fields.consent import Meaning, meaning_called
from steward.fields.dates import DateOrder
from steward.files.columns.guessing import judge_columns
from steward.files.columns.ids import guess_id_column
from steward.files.columns.kind import KindGuess, judge_kind
from steward.files.columns.name_order import has_family_name_first
from steward.files.columns.phone_country import PhoneCountry, judge_phone_country
from steward.files.columns.profile import Column
from steward.files.columns.remarks import columns_with_remarks
from steward.files.table import Table
from steward.model.entries import ConsentCell
from steward.model.kinds import ABOUT_CONSENT, Kind, load_kind
from steward.model.sources import NO_VALUE, Source, SourceColumn, source_called
from steward.model.taken_files import Reading
from steward.support.errors import StewardError
from steward.workspace.planning.column_changes import NAME_FIELDS, ColumnChanges, MissingColumn, same_columns
from steward.workspace.planning.consent_values import values_in_file
from steward.workspace.planning.kinds import kind_of_file
from steward.workspace.planning.likeness import Likeness
from steward.workspace.planning.new_guesses import is_guessed_anew


@dataclass
class ImportPlan:
    """A file's rows, and how they will be imported. Change any of it before passing it to `Workspace.import_files`."""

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
    """Whether that decided the kind, which neither the workspace nor an earlier file had settled."""
    is_kind_given: bool = False
    """Whether the steward did."""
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
    reading: Reading | None = None
    """The file's state before it was read, and how it was. None if the rows came from no file."""
    is_pulled: bool = False
    """Whether the rows come straight from the source's CRM, so that their headers are exact and none is outdated."""
    gone: Collection[str] = ()
    """The keys of the records that the CRM has done away with. They are retired, whether or not a row has them."""
    filling: Collection[str] = ()
    """The headers of columns that only say more of a record. A row that differs in no other is unchanged."""
    kept_dates: Mapping[str, str] = field(default_factory=dict)
    """By `id_key`, the date that a row goes by instead of its own, since only a push has changed it."""
    _phone_countries: dict[tuple[str, ...], PhoneCountry] = field(default_factory=dict, repr=False, compare=False)
    _has_remarks: dict[tuple[str, str], bool] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def propose(
        cls,
        table: Table,
        kind: Kind | None,
        source: str,
        known: Sequence[Source] = (),
        usual: str | None = None,
        beside: Collection[str] = (),
    ) -> "ImportPlan":
        """Return a plan with a guessed mapping, or a known source's last one.

        With no `kind`, a known source keeps its own, and otherwise `kind_of_file` decides.
        """
        guess, earlier = judge_kind(table), source_called(source, known)
        held = {*beside, *(each.kind.name for each in known)}
        chosen = kind or (earlier.kind if earlier else load_kind(kind_of_file(guess, usual, held)))
        plan = cls(table, chosen, source, None, {}, kind_guess=guess)
        columns = judge_columns(table, plan.kind)
        plan.guessed, plan.by_values, plan.not_understood = columns.targets, columns.by_values, columns.not_understood
        plan.guessed_id = guess_id_column(table, guess.name)
        plan.is_kind_given = kind is not None
        plan.is_kind_guessed = not (kind or earlier) and chosen.name not in (usual, *beside)
        return plan.for_source(source, known)

    def for_source(self, source: str, known: Sequence[Source]) -> "ImportPlan":
        """Return a fresh plan for the same table as another source. It is quick, since nothing is guessed again."""
        plan = ImportPlan(self.table, self.kind, source, self.guessed_id, dict(self.guessed))
        plan.guessed, plan.guessed_id = self.guessed, self.guessed_id
        plan.by_values, plan.not_understood = self.by_values, self.not_understood
        plan._has_remarks, plan.reading = self._has_remarks, self.reading
        plan.kind_guess, plan.is_kind_guessed = self.kind_guess, self.is_kind_guessed
        plan.is_kind_given = self.is_kind_given
        if earlier := source_called(source, known):
            plan.source, plan.earlier, plan.known_dates = earlier.name, earlier, earlier.date_order
            if earlier.id_column is None:
                plan.id_column = None
            for header, column in same_columns(earlier, self.table.headers).items():
                if column.header == earlier.id_column:
                    plan.id_column = header
                if not is_guessed_anew(column, self.guessed[header]):
                    plan._map(header, column.target)
        return plan

    @property
    def region(self) -> str:
        """Return the phone country for rows that name none: the steward's, the source's, the file's, or else ""."""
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
        """Return the phone country that this file alone shows, as it is mapped now."""
        targets = tuple(self.mapping.values())
        if targets not in self._phone_countries:
            self._phone_countries[targets] = judge_phone_country(self.table, self.mapping)
        return self._phone_countries[targets]

    @property
    def with_remarks(self) -> set[str]:
        """Return the headers of the fields, as they are mapped now, into which a refusal may have been written."""
        if unread := dict(self.mapping.items() - self._has_remarks.keys()):
            found = columns_with_remarks(self.table, self.kind, unread)
            self._has_remarks |= {(header, target): header in found for header, target in unread.items()}
        return {header for header, target in self.mapping.items() if self._has_remarks[header, target]}

    @property
    def is_region_unclear(self) -> bool:
        """Return whether some numbers need a country that nobody has given. They are then imported without one."""
        return not self.region and bool(self.phone_country.example)

    @property
    def name_fields(self) -> set[str]:
        """Return the fields that hold the name of a record of this kind."""
        return NAME_FIELDS if self.kind.is_of_people else {"company"}

    @property
    def has_names_by_values(self) -> bool:
        """Return whether a name column was recognised only by its values."""
        return any(self.mapping[header] in self.name_fields for header in self.by_values)

    def rename(self, old: str, header: str) -> None:
        """Read a new column as the one that the source knows as `old`. Raise `StewardError` if it cannot be."""
        column, header = self._known_column(old), self.header_named(header)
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
        """Accept that the file lacks a column, whose earlier values stay. Raise `StewardError` if it is unknown."""
        self.without.add(self._known_column(old).header)

    def missing_columns(self, together: Sequence["ImportPlan"] = ()) -> list[MissingColumn]:
        """Return the source's columns that the file lacks, and that nothing accounts for yet.

        Files imported `together` into one source may each have their own columns.
        """
        if not self.earlier or self.is_pulled:
            return []
        siblings = [each for each in together if each is not self and each.source == self.source]
        elsewhere = {column.header for each in siblings for column in each.continued_columns(self.earlier).values()}
        return [
            each
            for each in self._changes(self.earlier).missing(self.without)
            if each.header not in elsewhere or (each.is_consent and each.candidates)
        ]

    def map_column(self, header: str, target: str) -> None:
        """Read a column as one of `Kind.targets`. Raise `StewardError` if there is no such column or target.

        A field that takes one column is taken away from any other column, which is then kept as a note.
        """
        header = self.header_named(header)
        if target != self.mapping[header]:
            self.meanings = {cell: each for cell, each in self.meanings.items() if cell[0] != header}
        self._map(header, target)
        self.corrected.add(header)

    def give_meaning(self, header: str, value: str, meaning: Meaning | str) -> None:
        """Say what a consent value means in this source. Raise `StewardError` for an unknown column or meaning."""
        self.meanings[self.header_named(header), value] = meaning_called(meaning)
        self.corrected.add(self.header_named(header))

    @property
    def answers(self) -> list[Answer]:
        """Return `meanings` in the form in which the workspace stores them."""
        return [
            Answer(ConsentCell(self.source.strip(), header, value), self.mapping[header], meaning)
            for (header, value), meaning in self.meanings.items()
        ]

    def consent_columns(self, earlier_answers: Sequence[Answer] = ()) -> list[ColumnValues]:
        """Return the values of the file's consent columns, and of the yes/no columns that are not used."""
        continued = self.continued_columns(self.earlier)
        names = {header: (*each.former, each.header) for header, each in continued.items()}
        columns = [self.new_column(header)._replace(former=names.get(header, ())) for header in self.table.headers]
        reader = ConsentReader(Source(self.source.strip(), self.kind, columns), [*earlier_answers, *self.answers])
        return values_in_file(reader, self.table)

    def new_column(self, header: str) -> SourceColumn:
        """Return one of the file's columns as a source keeps it that has not had it before."""
        return SourceColumn(
            header,
            self.mapping[header],
            self.guessed.get(header, ""),
            has_remarks=header in self.with_remarks,
            has_family_name_first=has_family_name_first(Column(self.table, self.table.headers.index(header))),
        )

    def samples(self, header: str, count: int = 3) -> list[str]:
        """Return a few distinct values from the top of a column."""
        position = self.table.headers.index(header)
        cells = dict.fromkeys(" ".join(row[position][:500].split()) for row in self.table.rows[:500])
        return [cell for cell in cells if cell not in ("", NO_VALUE)][:count]

    def accented_samples(self, count: int = 3) -> list[str]:
        """Return a few cells by which to judge a guessed encoding, or none if the file is Unicode."""
        if not self.table.encoding or self.table.encoding.startswith("utf"):
            return []
        cells = (" ".join(cell.split())[:40] for row in self.table.rows[:2000] for cell in row if not cell.isascii())
        return list(dict.fromkeys(cells))[:count]

    def continued_columns(self, earlier: Source | None) -> dict[str, SourceColumn]:
        """Return, by the file's header, the column of the source that it continues."""
        if earlier and self.is_pulled:
            return {each.header: each for each in earlier.columns if each.header in self.mapping}
        return self._changes(earlier).continued() if earlier else {}

    def header_named(self, written: str) -> str:
        """Return the file's header with that name, in any case. Raise `StewardError` if there is none."""
        headers = self.table.headers
        found = [each for each in headers if each == written] or [
            each for each in headers if each.casefold() == written.strip().casefold()
        ]
        if not found:
            raise StewardError(
                f"{self.table.path.name} has no column “{written}”. Its columns are {', '.join(headers)}."
            )
        return found[0]

    def _map(self, header: str, target: str) -> None:
        if target not in self.kind.targets():
            raise StewardError(f"There is no field called “{target}”. Choose from {', '.join(self.kind.targets())}.")
        if target in self.kind.fields and not self.kind.fields[target].several:
            self.mapping.update({other: "note" for other, each in self.mapping.items() if each == target})
        self.mapping[header] = target

    def _changes(self, earlier: Source) -> ColumnChanges:
        return ColumnChanges(earlier, self.mapping, self.id_column, self.renamed)

    def _known_column(self, written: str) -> SourceColumn:
        if column := self.earlier and self.earlier.column_named(written):
            return column
        raise StewardError(f"The source “{self.source}” has had no column “{written}”.")
