"""Cutting the rules, the model and the meanings down to what some records need, so that they quote nobody else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from steward.consent.reading import Answer
from steward.fields.consent import BLANK, consent_key
from steward.fields.flags import read_flag
from steward.fields.values import clean_values
from steward.model.records import SEPARATOR, Record, RecordBatch
from steward.rules import Rules
from steward.rules.cleaning import FieldCleaning, replacement_key
from steward.standardise.loose import loose_key
from steward.standardise.replacing import Replacer
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.core.core import Core
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.matcher.cleaning import Cleaning


class Trimmer:
    """Keeps, of one kind's rules, model and meanings, what bears on some entities. Their scores do not change."""

    def __init__(self, core: Core, entities: Sequence[GoldenEntity], versions: Sequence[Record]) -> None:
        """`versions` are those of the entities' records that are handed out."""
        from steward.matching.cleaned import Cleaned
        from steward.matching.forgetting import values_held

        self._core, self._versions, self._model = core, versions, core.model()
        self._golden = [(name, each.value) for entity in entities for name, each in entity.golden.items()]
        settings = Cleaning(core).settings(core.matched_rules())
        settings = replace(settings, own_types=self._model.own_columns) if self._model else settings
        self._features = values_held(Cleaned.of(map(RecordBatch.of, versions), settings))

    def model(self) -> str | None:
        """Return the model as JSON, with the counts of only these records' values, or None if there is none."""
        from steward.matching.forgetting import forget_values

        return forget_values(self._model, self._features).to_json() if self._model else None

    def rules(self, rules: Rules) -> Rules:
        """Return rules less their segments and saved exports, and every value that these records lack."""
        replacer, fields = Replacer.of(rules.cleaning), self._core.fields()
        cells: dict[str, set[str]] = defaultdict(set)
        held = set[str]().union(*self._features.values())
        for record in (each for version in self._versions for each in (version, replacer.record(version))):
            for name, cell in record.values.items():
                cells[name].update(
                    [cell, *cell.split(SEPARATOR), *(old for old, _ in replacer.replaced_in(name, cell))]
                )
                held.update(clean_values(name, fields[name].type, cell, record) if name in fields else ())
        for name, value in self._golden:
            cells[name].add(value)
        loose = set(map(loose_key, held.union(*cells.values())))
        cleaning = {name: _for_cells(name, each, replacer, cells[name]) for name, each in rules.cleaning.items()}
        bare = rules.model_copy(update={"segments": {}, "exports": {}, "kinds": {}, "cleaning": {}})
        return bare.without_values(lambda value: loose_key(value) not in loose).with_cleaning(cleaning)

    def meanings(self) -> Iterator[Answer]:
        """Yield the answers on the values that these records have, and on a plain yes, no or blank."""
        readers = consent_readers(self._core.store)
        held = {(each.source, consent_key(cell)) for each in self._versions for cell in each.cells}
        for answer in readers.answers:
            source, key = answer.cell.source, consent_key(answer.cell.value)
            is_plain = key == BLANK or read_flag(answer.cell.value) is not None
            if (
                source in readers
                and readers[source].source.kind == self._core.kind
                and (is_plain or (source, key) in held)
            ):
                yield answer


def _for_cells(name: str, cleaning: FieldCleaning, replacer: Replacer, cells: set[str]) -> FieldCleaning:
    """Return a field's cleaning with only the replacements and listed forms that some cells meet."""
    keys, loose = {replacement_key(name, cell) for cell in cells}, set(map(loose_key, cells))
    # Each goes straight to the end of its chain, whose middle may be someone else's value.
    kept = {old: replacer.final[name][key] for old in cleaning.replace if (key := replacement_key(name, old)) in keys}
    picklist = [each for each in cleaning.picklist if loose_key(each) in loose]
    standard = None if cleaning.picklist else cleaning.standard
    return cleaning.model_copy(update={"replace": kept, "picklist": picklist, "standard": standard})
