from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from steward.model.kinds import Kind, load_kind
from steward.model.sources import Source, source_called
from steward.model.taken_files import Reading
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.lists import Answer, ColumnValues
from steward.workspace.planning import ImportPlan, Likeness, cautions, findings, kinds_together, plan_import


@dataclass
class FileDraft:
    """One file on its way in: how it was read, and what the steward has corrected."""

    path: Path
    source: str
    encoding: str | None = None
    sheet: str | None = None
    plan: ImportPlan | None = None
    problem: str = ""
    """Why there is no plan."""
    corrections: dict[str, str] = field(default_factory=dict)
    """By header. They outlast a new guess."""
    resembles: Likeness | None = None
    earlier_answers: Sequence[Answer] = ()
    follows: Reading | None = None
    """How the source's last file was read, if this one is to be read in the same way."""
    chosen_kind: str | None = None
    """The steward's own answer, which holds unless the file goes to a known source."""
    is_connected: bool = False
    """Whether its rows came from a CRM or a database, so that its source is settled and it is never read again."""
    _consent: tuple[object, list[ColumnValues]] | None = None

    def consent(self) -> list[ColumnValues]:
        """Return the file's consent values. Counting them is slow, so they are kept until the plan changes."""
        assert self.plan is not None
        # A new source's name changes no meaning, and it is typed a letter at a time.
        state = id(self.plan), dict(self.plan.mapping), dict(self.plan.meanings)
        if self._consent is None or self._consent[0] != state:
            self._consent = state, self.plan.consent_columns(self.earlier_answers)
        return self._consent[1]

    @property
    def flag(self) -> str:
        """Return what follows its name on its tab, so that a doubt is seen without opening it."""
        if self.plan is None:
            return "(cannot be read)"
        return "(needs a look)" if cautions(self.plan) or any(each.unknown for each in self.consent()) else ""

    def read(self, usual: str | None, beside: Sequence[str], known: Sequence[Source], progress: Progress) -> None:
        """Read the file and plan its import, or set `problem`. It is slow, so keep it off the UI thread."""
        kind = None if source_called(self.source, known) else self.chosen_kind
        try:
            plan = plan_import(
                self.path,
                kind,
                known,
                usual=usual,
                beside=beside,
                source=self.source,
                encoding=self.encoding,
                sheet=self.sheet,
                progress=progress,
            )
        except CancelledError:
            raise
        except StewardError as error:
            self.plan, self.problem = None, str(error)
            if self.follows and self.sheet:
                # The last file's sheet may have had a date in its name, and only a plan offers the sheets.
                self.sheet = None
                self.read(usual, beside, known, progress)
        else:
            cautions(plan)  # the first call looks at every cell
            findings(plan)
            if self.follows and not self.plan:
                plan.snapshot, plan.dates = self.follows.snapshot, self.follows.dates
            self._adopt(plan)
            self.source = plan.source  # its source may have been renamed
            self.consent()

    def look_closely(self) -> None:
        """Work out what its form will show of a plan that was made elsewhere. Not for the UI thread."""
        assert self.plan is not None
        cautions(self.plan)
        findings(self.plan)
        self.consent()

    def recognise(self, workspace: Workspace, may_rename: bool) -> None:
        """Look for a known source that this is a newer file of. Not for the UI thread."""
        was_offered, self.resembles = self.resembles is not None, None
        if self.plan and (was_offered or not self.plan.earlier):
            self.resembles = workspace.imports.likeliest_source(self.plan.table, self.plan.id_column)
            if may_rename and self.resembles and self.resembles.is_sure:
                self.source = self.resembles.source
                self.propose(self.plan.kind, workspace.imports.sources())

    def account_for(self, old: str, header: str) -> None:
        """Say which column a missing one has become, or with "" that it is gone."""
        assert self.plan is not None
        if header:
            self.plan.rename(old, header)
            self.corrections.pop(header, None)
        else:
            self.plan.go_without(old)

    def choose_kind(self, name: str, known: Sequence[Source]) -> None:
        self.chosen_kind = name
        self.propose(load_kind(name), known)

    def propose(self, kind: Kind, known: Sequence[Source]) -> None:
        """Plan the file afresh: as the kind of its source or of the steward's choice, or else as the one given."""
        earlier = source_called(self.source, known)
        kind = earlier.kind if earlier else load_kind(self.chosen_kind or kind.name)
        if self.plan and self.plan.kind == kind:
            self._adopt(self.plan.for_source(self.source, known))
        elif self.plan:
            self._adopt(
                replace(ImportPlan.propose(self.plan.table, kind, self.source, known), reading=self.plan.reading)
            )

    def correct(self, header: str, target: str) -> None:
        assert self.plan is not None
        self.plan.map_column(header, target)
        self.corrections.pop(header, None)
        self.corrections[header] = target

    def _adopt(self, plan: ImportPlan) -> None:
        for header, target in self.corrections.items():
            if header in plan.mapping and target in plan.kind.targets():
                plan.map_column(header, target)
        if earlier := self.plan:
            plan.snapshot, plan.dates = earlier.snapshot, earlier.dates
            for (header, value), meaning in earlier.meanings.items():
                if plan.mapping.get(header) == earlier.mapping[header]:
                    plan.give_meaning(header, value, meaning)
            if earlier.source == plan.source:
                plan.region = earlier.chosen_region
                if earlier.table.headers == plan.table.headers:
                    plan.id_column = earlier.id_column
        plan.is_kind_given = self.chosen_kind is not None
        plan.is_kind_guessed = plan.is_kind_guessed and not plan.is_kind_given
        self.plan, self.problem = plan, ""


def settle_kinds(drafts: Sequence[FileDraft], known: Sequence[Source], usual: str | None) -> list[FileDraft]:
    """Let the files whose kind was guessed follow the others, and return those that changed."""
    planned = [(each, each.plan) for each in drafts if each.plan and not each.is_connected]
    kinds = kinds_together([plan for _, plan in planned], known, usual)
    changing = [(draft, kind) for (draft, plan), kind in zip(planned, kinds, strict=True) if plan.kind.name != kind]
    for draft, kind in changing:
        draft.propose(load_kind(kind), known)
    return [draft for draft, _ in changing]
