"""Turning what a CRM gave into the plan for an ordinary import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from steward.consent.reading import Answer, ConsentReader
from steward.fields.crm_ids import id_key
from steward.files.table import Table
from steward.model.crm import RecordState
from steward.model.crm_feeds import CHANGED_AT, ID, SUCCESSOR, Feed
from steward.model.entries import NO_CALLS, PERMANENT, UNKNOWN
from steward.model.row_keys import Cells
from steward.model.sources import Source
from steward.store import Store
from steward.workspace.connectors.pull.fetching import Fetched
from steward.workspace.connectors.pull.known_fields import KnownFields
from steward.workspace.connectors.pull.lifted import lifted_note, refused_in
from steward.workspace.connectors.pull.own_dates import dates_to_keep
from steward.workspace.connectors.pull.rows import RowMaker
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.core.erased import ErasedPeople
from steward.workspace.planning.plan import ImportPlan

_LASTING = (*PERMANENT, UNKNOWN, NO_CALLS)


@dataclass
class PullPlan:
    """One type of object's records, and how they will be imported. Correct `rows` before `crm.apply`."""

    feed: Feed
    rows: ImportPlan
    known: KnownFields
    last_import: int
    is_new: bool
    """Whether this is the feed's first pull."""
    deleted: int = 0
    """How many of the source's records have gone with no successor."""
    strangers: list[Cells] = field(default_factory=list)
    """The rows of records that went before they were ever pulled."""
    moves: bool = False
    """Whether the source came from another organisation."""

    def with_strangers(self, answers: Sequence[Answer]) -> ImportPlan:
        """Return the rows with those strangers that refuse anything, as retired records. The rest are never stored."""
        plan = self.rows
        columns = [plan.new_column(header) for header in plan.table.headers] if self.strangers else []
        reader = ConsentReader(Source(plan.source, plan.kind, columns), [*answers, *plan.answers])
        kept = [row for row in self.strangers if any(each.reason in _LASTING for each in reader.statements(row))]
        if not kept:
            return plan
        table = replace(plan.table, rows=[*plan.table.rows, *kept])
        return replace(plan, table=table, gone={*plan.gone, *(row[0] for row in kept)})


def plan_pull(store: Store, fetched: Fetched, title: str, account_names: Mapping[str, str]) -> PullPlan:
    """Return the plan for what was fetched. `account_names` are by `id_key`, and `title` is the CRM's."""
    feed, choice, earlier = fetched.feed, fetched.choice, fetched.earlier
    maker = RowMaker(fetched, account_names)
    stored = maker.stored(store)
    rows, strangers, gone, deleted = [], [], set[str](), 0
    reader, lifted = consent_readers(store)[earlier.name] if earlier else None, 0
    erased_as = _erased_ids(store, fetched)
    for key, record in fetched.records.items():
        old = stored.get(key, [])
        if record.state == RecordState.LIVE:
            record = record if old else replace(record, id=erased_as.get(key, record.id))
            rows.append(maker.live(record, old[0] if old else None))
            if reader and old and (refused := refused_in(reader, old[0].cells, feed)):
                lifted += not refused <= refused_in(reader, maker.as_stored(rows[-1], old[0]), feed)
            # A report repeats a person for each of their campaigns, and the CRM has one record.
            gone.update(each.key for each in old[1:])
        elif old:
            gone.update(each.key for each in old)
            deleted += not (record.successor or old[0].retired)
            rows += filter(None, [maker.gone(record, old[0])])
        elif record.values:
            strangers.append(maker.live(record, None))
    rows += maker.with_renamed_accounts(store)
    notes = [*fetched.notes, *[lifted_note(title, lifted)] * bool(lifted)]
    table = Table(Path(f"{title} {choice.title.lower()}"), list(feed.columns.values()), rows, [], "", "", [], notes)
    plan = _proposed(fetched, table)
    plan.gone, plan.filling = gone, {feed.columns[SUCCESSOR]}
    plan.kept_dates = dates_to_keep(store, fetched, stored)
    if earlier and not choice.feed:
        always = [CHANGED_AT, SUCCESSOR, *(each.name for each in choice.pulled if each.is_required)]
        plan.filling = {feed.columns[n] for n in always if n == CHANGED_AT or not earlier.column_named(feed.columns[n])}
    moves = feed.source in choice.came_from
    return PullPlan(feed, plan, choice.known, fetched.last_import, not choice.feed, deleted, strangers, moves)


def _erased_ids(store: Store, fetched: Fetched) -> dict[str, str]:
    """Return, by the `id_key` that a merge has led it to, each erased record's id. The import knows them by that."""
    if fetched.earlier is None:
        return {}
    erased, merged = ErasedPeople(store, fetched.earlier), (each for each in fetched.records.values() if each.successor)
    return {id_key(each.successor): each.id for each in merged if erased.includes(each.id, [])}


def _proposed(fetched: Fetched, table: Table) -> ImportPlan:
    """Return a plan in which a column is read as the source has it, as the standard field, or else by a guess."""
    choice, columns, earlier = fetched.choice, fetched.feed.columns, fetched.earlier
    kind, known = earlier.kind if earlier else choice.kind, [earlier] if earlier else []
    plan = ImportPlan.propose(table, kind, fetched.feed.source)
    standard = {header: each.target for name, header in columns.items() if (each := choice.standard(name))}
    plan.guessed = plan.guessed | standard
    plan.by_values = [each for each in plan.by_values if each not in standard]
    plan.not_understood = [each for each in plan.not_understood if each not in standard]
    plan.guessed_id, plan.kind_guess = columns[ID], None
    plan = plan.for_source(fetched.feed.source, known)
    had = {each.header: each.target for each in earlier.columns} if earlier else {}
    # A guessed column that the source has keeps what `for_source` made of it, which notices a first "Unsubscribed".
    wanted = plan.mapping | {header: had.get(header, target) for header, target in standard.items()}
    taken = set[str]()
    for header in sorted(table.headers, key=lambda each: (each not in had, each not in standard)):
        target = wanted[header] if header in had or header in standard else plan.guessed[header]
        is_single = target in kind.fields and not kind.fields[target].several
        plan.mapping[header] = "note" if is_single and target in taken else target
        taken.add(target)
    plan.id_column, plan.is_pulled = columns[ID], True
    return plan
