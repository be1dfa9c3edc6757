"""What to pull of one type of object, into which source, and under which headers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from steward.files.columns.consent import speaks_of_consent
from steward.model.crm import CrmField, Organisation
from steward.model.crm_feeds import ACCOUNT_NAME, CHANGED_AT, ID, SUCCESSOR, Feed
from steward.model.kinds import ABOUT_CONSENT, SAME_AS, Kind
from steward.model.sources import Source
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.workspace.connectors.pull.known_fields import KnownField, KnownFields

OWN_COLUMNS = {
    ACCOUNT_NAME: KnownField("company", ["Account Name"]),
    CHANGED_AT: KnownField("updated_at", ["Last Modified Date"]),
    SUCCESSOR: KnownField(SAME_AS, ["Merged Into"]),
}
"""The columns that Steward fills from what the adapter reports."""


@dataclass
class ObjectChoice:
    """One type of object that a CRM offers. Change `chosen` or call `go_to` before it is pulled."""

    object_type: str
    title: str
    """What a steward calls its records, such as "Leads"."""
    kind: Kind
    described: list[CrmField]
    known: KnownFields
    new_name: str
    """The name that it gets as a source of its own."""
    same_records: dict[str, dict[str, str]] = field(default_factory=dict)
    """By name, the sources that hold its records already, each with its headers by field."""
    feed: Feed | None = None
    """How it is pulled now, if it is."""
    source: str = ""
    chosen: set[str] = field(default_factory=set)
    """The API names of the fields to pull, besides the required ones."""
    came_from: dict[str, Organisation] = field(default_factory=dict)
    """Those of `same_records` that were pulled from another organisation, such as a sandbox."""
    moves: bool = False
    """The steward has said that such a source is to move to this organisation."""

    def __post_init__(self) -> None:
        self.go_to(next(iter(self.same_records), self.new_name))

    @property
    def fields(self) -> list[CrmField]:
        """Return the fields that can have a column."""
        return [each for each in self.described if each.name not in self.known.hidden]

    @property
    def pulled(self) -> list[CrmField]:
        """Return the fields that will have a column."""
        return [each for each in self.fields if each.is_required or each.name in self.chosen]

    @property
    def own_consent_fields(self) -> list[CrmField]:
        """Return the organisation's own fields that are named like an opt-out or an opt-in."""
        own = (each for each in self.fields if each.name not in self.known and not each.name.startswith("hs_"))
        return [each for each in own if speaks_of_consent(each.label)]

    @property
    def other_organisation(self) -> str:
        """Return a caution if a source has these records from another organisation, or else ""."""
        if not self.came_from:
            return ""
        name = self.source if self.source in self.came_from else next(iter(self.came_from))
        old = self.came_from[name]
        return (
            f"“{name}” has the same ids, but came from another organisation: {old.name} ({old.id})"
            f"{', a sandbox' * old.is_sandbox}. Every merge, edit and opt-out that was made there would be pushed to "
            "this one. Give this one a workspace of its own, unless the source really is to move."
        )

    def check_organisation(self) -> None:
        """Raise `StewardError` unless what came from another organisation is to move."""
        # A new source would be no way out, since records with one id are joined.
        if self.came_from and not (self.moves and self.source in self.came_from):
            raise StewardError(self.other_organisation, Setting("move"))

    def go_to(self, source: str) -> None:
        """Pull into a source. One that has the records already keeps its fields, and a new one gets the usual ones."""
        self.source = source.strip()
        consent = self.own_consent_fields
        usual = {each.name for each in self.fields if each.is_usual or each in consent}
        had = self.same_records.get(self.source)
        self.chosen = usual if had is None else {each.name for each in self.fields if each.name in had}

    def field_named(self, written: str) -> CrmField | None:
        """Return the field with an API name or else a label, in any case, or None."""
        wanted = written.strip().casefold()
        found = [each for each in self.described if wanted in (each.name.casefold(), each.label.casefold())]
        return min(found, key=lambda each: each.name.casefold() != wanted, default=None)

    def headers(self, earlier: Source | None) -> dict[str, str]:
        """Return each column's header by field, the standard fields first. Raise `StewardError` for a wrong source."""
        if earlier and earlier.name not in self.same_records:
            raise StewardError(
                f"The ids in “{earlier.name}” are not those of these {self.title.lower()}. Give another name.",
                Setting("source"),
            )
        had = self.same_records[earlier.name] if earlier else {}
        labels = {each.name: each.label.strip() or each.name for each in self.pulled}
        has_accounts = "AccountId" in labels and (not earlier or ACCOUNT_NAME in had)
        standard = [name for name in self.known if name in labels]
        names = [ID, *standard, *[ACCOUNT_NAME] * has_accounts, *(n for n in labels if n not in self.known)]
        names += [CHANGED_AT, SUCCESSOR]
        found = {name: had[name] for name in names if name in had}
        for name in sorted((each for each in names if each not in had), key=lambda each: not self.standard(each)):
            known = self.standard(name)
            header = known.headers[0] if known else labels[name]
            found[name] = _free(header, name, known, found.values(), earlier)
        return {name: found[name] for name in names}

    def standard(self, name: str) -> KnownField | None:
        """Return how a field is read, or None if that has to be guessed."""
        return self.known.get(name) or OWN_COLUMNS.get(name)


def _free(header: str, name: str, known: KnownField | None, taken: Collection[str], earlier: Source | None) -> str:
    """Return a header that no other field has. A column that the source has is used again if it is read alike."""
    column = earlier.column_named(header) if earlier else None
    is_another = column and (column.target != known.target if known else column.target in ABOUT_CONSENT)
    if column and not known and column.optional:
        is_another = False  # it is this field's own column, from when it was chosen before
    header = column.header if column else header
    is_taken = is_another or header.casefold() in map(str.casefold, taken)
    return f"{header} ({name.lstrip(':')})" if is_taken else header


def choose_fields(choices: Sequence[ObjectChoice], add: Sequence[str], drop: Sequence[str]) -> None:
    """Add and drop fields, by API name or label, wherever they exist. Raise `StewardError` for one that is nowhere."""
    for written in (*add, *drop):
        found = [(choice, each) for choice in choices if (each := choice.field_named(written))]
        if not found:
            raise StewardError(f"The CRM has no field called “{written}” that this user can read.")
        for choice, each in found:
            if written in add:
                choice.chosen.add(each.name)
            elif each.is_required:
                raise StewardError(f"“{each.label}” is always pulled.")
            else:
                choice.chosen.discard(each.name)
