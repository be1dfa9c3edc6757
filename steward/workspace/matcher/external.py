"""Putting pairs that another engine scored into the review queue."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from steward.files.reading.predictions import Predictions, Side
from steward.model.actions import ActionType
from steward.model.kinds import load_kind
from steward.model.pairs import probability
from steward.rules import LearnedStep
from steward.store import Store
from steward.store.loaded import LoadedPair
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, part_of, reporting, silent
from steward.support.wording import counted, joined, percent
from steward.workspace.core.core import Core, Outcome
from steward.workspace.entities.service import EntityService

IN_REVIEW, TOGETHER, NOT_ASKED = "in review", "already merged", "kept apart, or waiting for another answer"
UNKNOWN, REPEATED = "with a record that is not here", "repeated"
_EXTENTS = {
    True: "The workspace counts as holding all the records.",
    False: "The workspace counts as holding only the records of borderline pairs, so it gives no send list.",
}


@dataclass
class LoadReport:
    """What loading a file of scored pairs did."""

    file: str
    read: int
    outcomes: dict[str, int]
    """What became of the pairs. They add up to `read`."""
    review_items: int
    action: int
    is_whole: bool = True
    """Whether the workspace holds all the records, and not only those of borderline pairs."""

    @property
    def summary(self) -> str:
        """Return the counts as sentences."""
        outcomes = "; ".join(f"{count:,} {what}" for what, count in self.outcomes.items())
        return (
            f"Loaded {counted(self.read, 'scored pair')} from {self.file} ({outcomes}). "
            f"{counted(self.review_items, 'item')} to review. {_EXTENTS[self.is_whole]}"
        )


class ExternalPairs:
    """Loads pairs that another engine scored, as questions for the review queue."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store
        self._entities = entities

    def guess_sources(self, predictions: Predictions) -> dict[str, str | None]:
        """Return, for each of the file's data sets, the source that it plainly is, or None."""
        names, datasets = [source.name for source in self._core.whole.sources()], predictions.datasets
        if len(names) == len(datasets) == 1:
            return {datasets[0]: names[0]}
        return {dataset: dataset if dataset in names else None for dataset in datasets}

    def load(
        self,
        predictions: Predictions,
        sources: Mapping[str, str] | None = None,
        progress: Progress = silent,
        is_whole: bool | None = None,
    ) -> LoadReport:
        """Load the pairs as one action, and return a report. None merges unseen, and none outranks a decision.

        `sources` says which source each of `predictions.datasets` is, where `guess_sources` cannot. `is_whole` says
        whether the workspace holds all the records. Left out, an earlier answer stands, or else the pairs tell. Raise
        `StewardError` if a data set's source is unknown, the records are of two kinds, or no pair is of records here.
        """
        path = predictions.table.path
        with self._core.write(ActionType.LOAD) as action:
            progress("Finding the records", 0)
            records = self._records_in(predictions, sources or {})
            kinds = list(self._store.scope.by_kind(list(records.values()))) or [self._core.kind.name]
            if kinds[1:]:
                both = joined([load_kind(each).plural for each in kinds])
                raise StewardError(f"{path.name} has pairs of {both}. Load one kind at a time.")
            core = self._core.of_kind(kinds[0])
            store = core.store
            lowest = (core.matched_rules().matching.learned or LearnedStep()).review_at
            pairs, unusable = _read_pairs(predictions, records, part_of(progress, 0.2, 0.6))
            if not pairs:
                raise StewardError(
                    f"No pair in {path.name} is of two records in this workspace. Import the records first, with "
                    f"“{predictions.id_column}” as their id column."
                )
            likely = {key for key, pair in pairs.items() if probability(pair.weight) >= lowest}
            earlier = store.loaded.ever_loaded()
            # A weak pair is kept only to withdraw the question that an earlier score raised.
            store.loaded.add(action, (pair for key, pair in pairs.items() if key in likely or key in earlier))
            store.imports.add_loaded_file(action, str(path.resolve()))
            progress("Forming review items", 0.7)
            self._entities.rebuild_around(store.loaded.records_of(action))
            weak = Counter({f"under {percent(lowest)}": len(pairs) - len(likely)})
            outcomes = self._count_outcomes(likely) + weak + unusable
            if is_whole is None and (is_whole := self.holds_all_records()) is None:
                is_whole = not seems_partial(store, set(records.values()))
            store.answers.set_whole(action, is_whole)
            waiting = store.derived.queue_length()
            report = LoadReport(path.name, outcomes.total(), dict(outcomes), waiting, action, is_whole)
            self._core.finish(action, report.summary)
            progress("Forming review items", 1)
        return report

    def holds_all_records(self) -> bool | None:
        """Return whether the workspace holds all the records, not only borderline ones, or None if that is unsaid."""
        return self._store.answers.is_whole()

    def set_holds_all_records(self, is_whole: bool) -> Outcome:
        """Say whether the workspace holds all the records, and return the outcome. If not, it gives no send list."""
        with self._core.write(ActionType.LOAD) as action:
            self._store.answers.set_whole(action, is_whole)
            return self._core.finish(action, _EXTENTS[is_whole])

    def _records_in(self, predictions: Predictions, given: Mapping[str, str]) -> dict[Side, int]:
        """Return the record that each side names. No source is guessed from ids, since two may use the same ones."""
        file, names = predictions.table.path.name, [source.name for source in self._core.whole.sources()]
        if not names:
            raise StewardError("There are no records yet. Import those that were scored, then load their pairs.")
        source_of = self.guess_sources(predictions)
        if stray := sorted(given.keys() - source_of.keys()):
            has = f"Its data sets are {', '.join(source_of)}" if any(source_of) else "It names none"
            raise StewardError(f"{file} has no data set “{stray[0]}”. {has}.")
        for dataset, source in (source_of | dict(given)).items():
            if source not in names:
                what = f"“{dataset}” in {file} is" if dataset else f"{file} is about"
                needed = Setting("source", dataset and f"{dataset}=NAME")
                raise StewardError(f"Say which source {what}. Choose from {', '.join(names)}.", needed)
            source_of[dataset] = source
        sides = {side for pair in predictions.sides() for side in pair}
        found = ((side, self._store.facts.find(source_of[side.dataset] or "", side.id)) for side in sides)
        return {side: record for side, record in found if record}

    def _count_outcomes(self, pairs: Collection[tuple[int, int]]) -> Counter[str]:
        entities = self._store.derived.entities_of({record for pair in pairs for record in pair})
        entity_of = {record: entity for entity in entities for record in entity.members}
        found = Counter(dict.fromkeys((IN_REVIEW, TOGETHER, NOT_ASKED), 0))
        for left, right in pairs:
            one, other = entity_of[left], entity_of[right]
            found[TOGETHER if one is other else IN_REVIEW if one.item and one.item == other.item else NOT_ASKED] += 1
        return found


def _read_pairs(
    predictions: Predictions, records: Mapping[Side, int], progress: Progress
) -> tuple[dict[tuple[int, int], LoadedPair], Counter[str]]:
    """Return the file's pairs by their two records, and how many rows could not be used, by reason."""
    pairs, unusable = dict[tuple[int, int], LoadedPair](), Counter[str]()
    rows = zip(predictions.sides(), predictions.weights(), predictions.field_weights(), strict=True)
    length = len(predictions.table.rows)
    for (one, other), weight, fields in reporting(rows, "Reading the scores", progress, length=length):
        if one not in records or other not in records:
            unusable[UNKNOWN] += 1
            continue
        left, right = sorted((records[one], records[other]))
        if left == right or (left, right) in pairs:
            unusable[REPEATED] += 1
        else:
            pairs[left, right] = LoadedPair(left, right, weight, fields)
    return pairs, unusable


def seems_partial(store: Store, paired: Collection[int]) -> bool:
    """Return whether most records are in a loaded pair, as in an extract. In a whole list, most are in none."""
    return 2 * len(paired) > store.facts.count()
