"""What a CRM's record should have for its account and owner, or for its parent. What it has mostly stays."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from steward.fields.crm_ids import ids_in
from steward.fields.text import is_damaged
from steward.golden.survivors import Survivor
from steward.model.kinds import PARENT_ID
from steward.model.link_clues import Party
from steward.model.records import Record
from steward.model.sources import Source
from steward.resolution.link_decisions import decided
from steward.store import Store
from steward.support.errors import StewardError
from steward.support.notes import Note, Setting
from steward.support.wording import counted
from steward.workspace.core.linked_fields import account_sources
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.crm.accounts import Account, CrmAccounts, Parents
from steward.workspace.exports.crm.columns import Column, cell_in
from steward.workspace.exports.crm.link_columns import LinkColumns, link_columns
from steward.workspace.exports.crm.owners import EMAIL, ID, NAME, owner_columns
from steward.workspace.exports.crm.same_crm import reference_position, sources_in_its_crm
from steward.workspace.exports.table import Request

_WHY_NOT = {
    "unsure": "No account is written for {records}, since no source of companies is plainly from this CRM. "
    "If one is, choose it.",
    "absent": "The {what} is not in this CRM for {records}.",
    "unseen": "The source does not show who has {a_what} already, so none is written for {records}. "
    "Each of its files needs a column for the {what}'s id.",
    "kept": "The CRM has another {what} for {records}, which stays. To replace it, make the link yourself.",
    "circle": "No parent is written for {records}, as it would make a circle with the parents that the CRM has now. "
    "Load these files, import the accounts again, and export once more.",
    "owner": "No owner is written for {records}, as the accounts' source lacks it in the form that this file takes.",
}


class LinkCell(NamedTuple):
    """A cell's new value, which is "" to empty it."""

    value: str
    is_decided: bool = False
    """Whether a steward's own link, or refusal of one, is why."""
    company: str = ""
    """The name behind an id, so that a steward can check it."""


class LinkUpdates:
    """Works out the cells that follow from links, for one source. Raises `StewardError` for an unknown `accounts`."""

    def __init__(self, request: Request, source: Source, preset: Mapping[str, Any]) -> None:
        self._request, self._source, self._overwrite = request, source, request.options.overwrite
        self._of_people, self._not_written = source.kind.is_of_people, Counter[str]()
        self._links, self.columns = request.entities.links, dict[str, LinkColumns]()
        companies = _chosen_accounts(request, source)
        if not self._links.is_in_use() or not account_sources(request.core):
            return
        self._targets = self._links.accounts() if self._of_people else self._links.parents()
        self._asked = set(self._links.question_ids())
        store = request.store
        position = reference_position(store, source)
        self._owners = owner_columns(store, source) if self._of_people else []
        if not companies:
            among = account_sources(request.core)
            companies = sources_in_its_crm(store, source, among) if self._of_people else [source]
        self._accounts, self._knows_the_crm = CrmAccounts(request, companies), bool(companies)
        for name, usual in preset.get("links", {"": None}).items():
            self.columns[name] = link_columns(source, position, self._owners, usual)
        held = [] if self._of_people else list(self._parents_held(source))
        self._after_merges = Parents((child, parent) for child, parent, stays in held if stays)
        # Rows are loaded in any order, and before the merges, so every parent that the CRM has now counts.
        self._at_any_time = Parents((child, parent) for child, parent, _ in held)

    def cells(
        self, name: str, entity: GoldenEntity, survivor: Survivor, locked: Collection[str]
    ) -> dict[Column, LinkCell]:
        """Return the cells that change in a surviving record, of one type of object. A locked field is left alone."""
        columns = self.columns.get(name)
        own, record = entity.entity.id, survivor.record
        if columns is None or columns.reference.field in locked:
            return {}
        target, old = None if own in self._asked else self._targets.get(own), cell_in(record, columns.reference)
        account = None if target is None else self._accounts.account(target, survivor)
        held = [self._accounts.entity(key, survivor) for key in ids_in(old)]
        if target is not None and target in held:
            return self._owner_cells(columns, record, account, locked) if account else {}
        is_decided = account is not None and self._is_by_steward(own)
        is_refused = len(held) == 1 and held[0] in refused_by(self._request.store, own, entity.entity.members)
        is_wrong = is_refused or (len(held) == 1 and self._merges_into_a_circle(own, held[0]))
        may_replace = is_decided or is_wrong or self._overwrite == "always"
        why_not = ""
        if target is None or account is None:
            why_not = "absent" if self._knows_the_crm else "unsure"
        elif is_damaged(old) or len(held) > 1 or (held and not may_replace):
            why_not = "kept"
        elif not (may_replace or self._shows_what_it_has(columns, record)):
            why_not = "unseen"
        elif not self._of_people and not self._at_any_time.add(own, target):
            why_not = "circle"
        if why_not or account is None:
            self._not_written[why_not] += target is not None
            return {columns.reference: LinkCell("", is_refused)} if is_wrong else {}
        self._request.records_written.update(account.members)
        cells = self._owner_cells(columns, record, account, locked, may_reassign=self._overwrite == "always")
        shown = next(filter(None, map(account.owners.get, (NAME, EMAIL, ID))), "")
        if columns.shown_owner and shown and not cells and columns.shown_owner.field not in locked:
            cells[columns.shown_owner] = LinkCell(shown)
        return cells | {columns.reference: LinkCell(account.id, is_decided, account.name)}

    def with_unknown_past(self, name: str) -> list[str]:
        """Return the headers whose old values the source does not have. A rollback would empty them."""
        columns = self.columns.get(name)
        if columns is None or columns.reference.position is not None or columns.is_new:
            return []
        return [columns.headers[columns.reference]]

    def notes(self, changed: Mapping[str, Collection[str]]) -> Iterator[str]:
        """Yield how to load the links, and which are not written. `changed` has the headers by type of object."""
        for name, columns in self.columns.items():
            if (header := columns.headers[columns.reference]) in changed.get(name, ()):
                yield from filter(None, [columns.note])
                if self.with_unknown_past(name):
                    yield f"The source has no column for “{header}”, so the rollback file cannot take that back."
        what, a_what = ("account", "an account") if self._of_people else ("parent", "a parent")
        for why, count in (+self._not_written).items():
            text = _WHY_NOT[why].format(records=counted(count, "record"), what=what, a_what=a_what)
            yield Note(text, Setting("accounts")) if why == "unsure" else text

    def _is_by_steward(self, entity: int) -> bool:
        link = self._links.link_of(entity)
        return link is not None and link.is_by_steward

    def _shows_what_it_has(self, columns: LinkColumns, record: Record) -> bool:
        """Return whether a blank reference means that the CRM has none, and not merely that it was not exported."""
        if (position := columns.reference.position) is not None and not self._source.columns[position].optional:
            return True
        is_shown = bool(columns.shown_by) and columns.shown_by in self._source.field_names
        return columns.is_new or (is_shown and columns.shown_by not in record.values)

    def _owner_cells(
        self,
        columns: LinkColumns,
        record: Record,
        account: Account,
        locked: Collection[str],
        may_reassign: bool = False,
    ) -> dict[Column, LinkCell]:
        if not account.owners or any(each.field in locked for each in self._owners):
            return {}
        is_owned = any(each.owner_in(record) or is_damaged(record.values.get(each.field, "")) for each in self._owners)
        if is_owned and not may_reassign:
            return {}
        wanted = {each: form for each, form in columns.owners.items() if not is_owned or each.position is not None}
        cells = {each: LinkCell(account.owners[form]) for each, form in wanted.items() if form in account.owners}
        self._not_written["owner"] += bool(self._owners) and not cells
        # An id and a name must not be left naming two owners.
        return cells if not is_owned or len(cells) == len(wanted) else {}

    def _merges_into_a_circle(self, company: int, parent: int | None) -> bool:
        """Return whether a company's parent in the CRM will be itself, or its own child, once duplicates are merged."""
        may_change = not self._of_people and self._overwrite != "never"
        return may_change and parent is not None and self._after_merges.is_above(company, parent)

    def _parents_held(self, source: Source) -> Iterator[tuple[int, int, bool]]:
        """Yield (company, its parent in the CRM, whether it is a surviving record that says so)."""
        for entity, survivors in self._accounts.records.items():
            for survivor in survivors:
                for record in (survivor.record, *survivor.duplicates):
                    for key in source.references(PARENT_ID, record):
                        if (parent := self._accounts.entity(key, survivor)) is not None:
                            yield entity, parent, record is survivor.record


def refused_by(store: Store, entity: int, members: Sequence[int]) -> Collection[int]:
    """Return the companies that a steward ruled out as an entity's account or parent."""
    party = Party(entity, members, (), store.link_decisions.of(members))
    return decided(party, lambda record: next((each.id for each in store.derived.entities_of([record])), None)).rejected


def _chosen_accounts(request: Request, source: Source) -> list[Source]:
    if (name := request.options.accounts) is None:
        return []
    among = account_sources(request.core) if source.kind.is_of_people else []
    if chosen := [each for each in among if each.id_column and name in each.names]:
        return chosen
    choices = ", ".join(each.name for each in among if each.id_column) or "there is none"
    raise StewardError(
        f"For their accounts, choose a source of companies that has an id column: {choices}.", Setting("accounts")
    )
