"""Finding the entities that a change of replacements can affect, so that nobody else is worked out again."""

from steward.rules import Rules
from steward.standardise.cleaner import DERIVED
from steward.standardise.replacing import NAME_FIELDS, Replacer, rows_that_differ
from steward.store import Store
from steward.support.progress import Progress, silent

_ALSO_MADE_UP = {"full_name", *DERIVED}
"""These can have a golden value that no record holds."""


def entities_affected(store: Store, before: Rules, after: Rules, progress: Progress = silent) -> set[int] | None:
    """Return the entities whose golden rows may differ under two sets of rules, or None if any may."""
    old, new = Replacer.of(before.cleaning), Replacer.of(after.cleaning)
    names = {name for name in {*old.final, *new.final} if old.final.get(name) != new.final.get(name)}
    if _less_replacements(before) != _less_replacements(after) or after.appends or names & _ALSO_MADE_UP:
        return None
    wanted = names if names.isdisjoint(NAME_FIELDS) else names.union(NAME_FIELDS)
    old, new, end, records = old.only(wanted), new.only(wanted), store.facts.last_id(), set[int]()
    for packed in store.facts.packed_cells() if names else ():
        batch = packed.unpacked(wanted)
        progress("Finding the values", batch.ids[0] / end)
        records.update(rows_that_differ(batch, old, new).ids)
    # Whether an approval still holds can depend on what a record said before.
    records.update(
        record for each in store.log.judgements(store.facts.with_earlier_versions(0)) for record in each.records
    )
    return set(store.figures.entities_holding(list(records)))


def _less_replacements(rules: Rules) -> Rules:
    return rules.with_cleaning({name: each.model_copy(update={"replace": {}}) for name, each in rules.cleaning.items()})
