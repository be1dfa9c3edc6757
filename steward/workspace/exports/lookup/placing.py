"""Working out in memory where a file's rows would stand if it were imported and matched."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from steward.model.entities import RecordState, Resolution
from steward.model.pairs import FROM_IMPORT, Pair
from steward.model.records import Record, RecordBatch
from steward.model.sources import Source
from steward.resolution.resolver import Neighbourhood, resolve
from steward.rules import Matching
from steward.support.progress import Progress, part_of
from steward.workspace.core.core import Core
from steward.workspace.entities.rebuilding import Rebuilder
from steward.workspace.matcher.service import MatchService

if TYPE_CHECKING:
    from steward.matching.cleaned import Cleaned, CleaningSettings
    from steward.matching.matcher import Matches
    from steward.matching.model import Model

_QUICK_TO_FIT = 20_000
_RECORDS_PER_ROW = 5
"""A workspace is small, and may be fitted anew with the file, up to that many records or this many for each row."""


@dataclass(frozen=True)
class Scoring:
    """What a file's rows were scored by, from which any pair can be explained."""

    settings: "CleaningSettings"
    model: "Model"


@dataclass(frozen=True)
class Placement:
    """The entities and review items that a file's rows would be part of."""

    resolution: Resolution
    pairs: Sequence[Pair]
    """Those that hold a row."""
    cleaned: "Cleaned"
    """The values of every record, and of the rows."""
    scoring: Scoring


def place(
    core: Core, matcher: MatchService, rebuilder: Rebuilder, source: Source, rows: Sequence[Record], progress: Progress
) -> Placement:
    """Score and resolve the `rows` of a source that is not stored. Their ids must follow those of all records."""
    from steward.matching.cleaned import Cleaned
    from steward.matching.matcher import match_changes

    settings, model = matcher.cleaning.settings(core.rules()), core.model()
    assert model is not None
    is_small = model.records <= max(_QUICK_TO_FIT, _RECORDS_PER_ROW * len(rows))
    if is_small:
        settings = replace(settings, own_types={**settings.own_types, **source.own_types()})
    ids, cells = [row.id for row in rows], source.values_by_field([row.cells for row in rows], settings.fields)
    newcomers = Cleaned.of([RecordBatch(ids, cells, rows[0].region, rows[0].date_order)], settings)
    progress("Reading records", 0.1)
    cleaned = matcher.cleaning.values(settings, part_of(progress, 0.1, 0.3)).updated(newcomers)
    scoring = part_of(progress, 0.3, 0.8)
    matches = matcher.refitted(cleaned, settings, scoring) if is_small else None
    matches = matches or match_changes(cleaned, settings.rules, model, ids, scoring)
    matches.pairs = list(matches.pairs)
    _add_own_steps(core, rows, settings, matches, part_of(progress, 0.8, 0.9))
    progress("Weighing the evidence", 0.9)
    states = [RecordState(row.id, source.name) for row in rows]
    around = _neighbourhood(rebuilder, states, matches, settings.rules)
    pairs = [pair for pair in around.pairs if pair.right >= ids[0]]
    return Placement(resolve(around, settings.rules), pairs, cleaned, Scoring(settings, matches.model))


def _add_own_steps(
    core: Core, rows: Sequence[Record], settings: "CleaningSettings", matches: "Matches", progress: Progress
) -> None:
    from steward.matching.matcher import add_rule_steps, reads_records

    rules = settings.rules
    if reads_records(rules):
        # With no step of the team's own, only the sources of the paired records matter.
        paired = {record for pair in matches.pairs for record in pair[:2]} if rules.steps == [rules.learned] else None
        add_rule_steps([*core.store.facts.records(paired).values(), *rows], settings, matches, progress)


def _neighbourhood(
    rebuilder: Rebuilder, rows: Sequence[RecordState], matches: "Matches", rules: Matching
) -> Neighbourhood:
    """Return the rows and all that they would be connected to, with the new pairs in place of those scored again."""
    records = _connected(rebuilder, [row.id for row in rows], matches.pairs)
    stored, rescored = rebuilder.neighbourhood(records), matches.rescored
    learned = rules.steps.index(rules.learned) if rules.learned else None
    kept = (
        pair
        for pair in stored.pairs
        if pair.step == FROM_IMPORT or (pair.step == learned and rescored is not None and rescored.isdisjoint(pair[:2]))
    )
    pairs = [*kept, *(pair for pair in matches.pairs if pair.left in records)]
    return replace(stored, records=[*stored.records, *rows], pairs=pairs)


def _connected(rebuilder: Rebuilder, rows: Collection[int], new_pairs: Iterable[Pair]) -> set[int]:
    neighbours = defaultdict(list)
    for pair in new_pairs:
        neighbours[pair.left].append(pair.right)
        neighbours[pair.right].append(pair.left)
    found, frontier = set(rows), set(rows)
    while reached := {other for record in frontier for other in neighbours.get(record, ())} - found:
        frontier = rebuilder.connected_to(reached) - found
        found |= frontier
    return found
