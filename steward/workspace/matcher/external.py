"""Putting pairs that another engine scored into the review queue."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from steward.files.reading.predictions import Predictions, Side
from steward.model.actions import ActionType
from steward.model.pairs import probability
from steward.rules import LearnedStep
from steward.store import Store
from steward.store.loaded import LoadedPair
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, part_of, reporting, silent
from steward.support.wording import counted, percent
from steward.workspace.core.core import Core, Outcome
from steward.workspace.entities.service import EntityService

IN_REVIEW, TOGETHER, NOT_ASKED = "in review", "already merged", "kept apart, or waiting for another answer"
_EXTENTS = {
    True: "The workspace counts as holding all the records.",
    False: "The workspace counts as holding only the records of borderline pairs, so it gives no send list.",
}
UNKNOWN, REPEATED = "with a record that is not here", "repeated"


@dataclass
class LoadReport:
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
        """For each of the file's data sets, the source that it plainly is."""
        names, datasets = [source.name for source in self._core.sources()], predictions.datasets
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
        """One action. The pairs only ever ask: none merges unseen, and none outranks a decision.

        `sources` says which source each of `predictions.datasets` is, where `guess_sources` cannot. `is_whole` says
        whether the workspace holds all the records. Left out, an earlier answer stands, or else the pairs tell.
        """
        store, path = self._store, predictions.table.path
        with self._core.write(ActionType.LOAD) as action:
            progress("Finding the records", 0)
            records = self._records_in(predictions, sources or {})
            lowest = (self._core.matched_rules().matching.learned or LearnedStep()).review_at
            outcomes, earlier = Counter[str](), store.loaded.ever_loaded()
            pairs: dict[tuple[int, int], LoadedPair] = {}
            rows = zip(predictions.sides(), predictions.weights(), predictions.field_weights(), strict=True)
            reading, length = part_of(progress, 0.2, 0.6), len(predictions.table.rows)
            for (one, other), weight, fields in reporting(rows, "Reading the scores", reading, length=length):
                if one not in records or other not in records:
                    outcomes[UNKNOWN] += 1
                    continue
                left, right = sorted((records[one], records[other]))
                if left == right or (left, right) in pairs:
                    outcomes[REPEATED] += 1
                else:
                    pairs[left, right] = LoadedPair(left, right, weight, fields)
            if not pairs:
                raise StewardError(
                    f"No pair in {path.name} is of two records in this workspace. Import the records first, with "
                    f"“{predictions.id_column}” as their id column."
                )
            likely = {key for key, pair in pairs.items() if probability(pair.weight) >= lowest}
            # A weak pair is kept only to withdraw the question that an earlier score raised.
            store.loaded.add(action, (pair for key, pair in pairs.items() if key in likely or key in earlier))
            store.imports.protect(action, str(path.resolve()))
            progress("Forming review items", 0.7)
            self._entities.rebuild_around(store.loaded.records_of(action))
            outcomes = (
                self._standing(likely) + Counter({f"under {percent(lowest)}": len(pairs) - len(likely)}) + outcomes
            )
            if is_whole is None and (is_whole := self.holds_all_records()) is None:
                is_whole = not seems_partial(store, set(records.values()))
            store.answers.set_whole(action, is_whole)
            waiting = store.derived.queue_length()
            report = LoadReport(path.name, outcomes.total(), dict(outcomes), waiting, action, is_whole)
            self._core.done(action, report.summary)
            progress("Forming review items", 1)
        return report

    def holds_all_records(self) -> bool | None:
        """Return False if it holds only those of borderline pairs, and None if no pairs were ever loaded."""
        return self._store.answers.is_whole()

    def set_holds_all_records(self, is_whole: bool) -> Outcome:
        with self._core.write(ActionType.LOAD) as action:
            self._store.answers.set_whole(action, is_whole)
            return self._core.done(action, _EXTENTS[is_whole])

    def _records_in(self, predictions: Predictions, given: Mapping[str, str]) -> dict[Side, int]:
        """The same id is someone else in another source, so a source is never guessed from the ids."""
        file, names = predictions.table.path.name, [source.name for source in self._core.sources()]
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

    def _standing(self, pairs: Collection[tuple[int, int]]) -> Counter[str]:
        entities = self._store.derived.entities_of({record for pair in pairs for record in pair})
        entity_of = {record: entity for entity in entities for record in entity.members}
        found = Counter(dict.fromkeys((IN_REVIEW, TOGETHER, NOT_ASKED), 0))
        for left, right in pairs:
            one, other = entity_of[left], entity_of[right]
            found[TOGETHER if one is other else IN_REVIEW if one.item and one.item == other.item else NOT_ASKED] += 1
        return found


def seems_partial(store: Store, paired: Collection[int]) -> bool:
    """An extract is made of the records that its pairs name. In a whole list, most records are in no doubtful pair."""
    return 2 * len(paired) > store.facts.count()
