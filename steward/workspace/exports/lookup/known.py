"""What a lookup tells of the stored entities that rows are, or may be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from steward.consent.check import MAY_BE_OPT_OUTS, ConsentCheck
from steward.consent.outside import DO_NOT_CALL
from steward.consent.verdict import reasons_in
from steward.files.vocabulary import words_of
from steward.golden.clues import ClueColumns, read_clue
from steward.model.records import SEPARATOR, label_from
from steward.model.sources import Source
from steward.rules.survivorship import BestRecord, Criterion
from steward.workspace.core.core import Core
from steward.workspace.entities.clue_columns import clue_columns
from steward.workspace.entities.goldens import GoldenEntity

Column = tuple[str, Callable[[GoldenEntity, dict[str, str]], str]]
"""A header, and what gives its cell from an entity and its golden values."""


@dataclass(frozen=True)
class Known:
    """A stored entity, as a lookup reports it."""

    label: str
    cells: list[str]
    """One for each of `LookupResult.entity_headers`."""
    suppressed: list[str]
    opt_outs: list[str]
    """The reasons that hold back even a row that only may be it."""


def entity_columns(core: Core) -> list[Column]:
    """Return the columns about a matched entity: its ids in each source, and then its owner."""
    sources = core.sources()
    rules = core.rules()
    chosen = rules.survivorship.best_record_under(rules.policy(None)).order
    by_owner = [each for each in chosen if each.by == "owner"] or [Criterion(by="owner")]
    owner_columns = clue_columns(sources, BestRecord(order=by_owner))
    return [
        *(_id_column(source) for source in sources),
        ("owner", partial(_owner, owner_columns)),
    ]


def describe(entity: GoldenEntity, golden: dict[str, str], columns: Sequence[Column], check: ConsentCheck) -> Known:
    """Return an entity's cells, and what the consent check says of it."""
    members, values = entity.entity.members, {name: cell for name, cell in golden.items() if cell}
    entries = check.on_people(members)
    # A bounce is about one address, and the row's own addresses are checked apart.
    unaddressed = {name: cell for name, cell in values.items() if name not in ("email", "other_emails")}
    suppressed = check.suppressed_reasons(members, unaddressed)
    suppressed += [DO_NOT_CALL] if any(entry.is_about_calls for entry in entries) else []
    label = label_from(values) or entity.records[0].ref
    return Known(label, [cell(entity, values) for _, cell in columns], suppressed, reasons_in(entries, MAY_BE_OPT_OUTS))


def _id_column(source: Source) -> Column:
    def ids(entity: GoldenEntity, _values: dict[str, str]) -> str:
        gone = entity.builder.ranker.gone.among(entity.records)
        current = (each for each in entity.records if each.source == source.name and each.id not in gone)
        return SEPARATOR.join(dict.fromkeys(source.own_id(each) or each.source_id for each in current))

    return f"{source.name}_id", ids


def _owner(columns: ClueColumns, entity: GoldenEntity, values: dict[str, str]) -> str:
    """Return a locked owner, else the surviving record's, which a CRM's merge keeps, else the golden one.

    Of several columns, a name comes before an id, and then the surviving record's source first.
    """
    by_source = columns.get("owner", {})
    sources = list(dict.fromkeys(each.source for each in entity.records if by_source.get(each.source)))
    if len(sources) > 1:
        sources.sort(key=entity.master.source.__ne__)
    if len(entity.records) > 1:
        master, locked = entity.master, {each.field for each in entity.locks}
        own = (each for each in by_source.get(master.source, ()) if read_clue("owner", master, [each]))
        values = values | {each.field: master.values[each.field] for each in own if each.field not in locked}
    golden = replace(entity.records[0], values=values)
    filled = [each for source in sources for each in by_source[source] if read_clue("owner", golden, [each])]
    return values[min(filled, key=lambda each: "id" in words_of(each.header)).field] if filled else ""
