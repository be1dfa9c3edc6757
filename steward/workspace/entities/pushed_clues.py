"""Keeping a push from counting as evidence of where someone works.

Otherwise, overwriting an email or merging a record away would settle a question that no steward has answered, and the
links that a domain led to would bear out that domain.
"""

from collections.abc import Mapping

from steward.model.link_clues import Clue
from steward.model.outbox import Change
from steward.model.sources import Source
from steward.store import Store


def keep_as_before_pushes(store: Store, source: Source, clues: Mapping[int, list[Clue]]) -> set[int]:
    """Put back what pushes changed in the clues of a source's people. An account that one gave stays: return whose."""
    linked = set()
    for row in store.outbox.done(source.id):
        if row.change == Change.OPT_OUT or row.record not in clues:
            continue
        record, old = row.record, clues[row.record][0]
        duplicate = clues.get(row.duplicate, [])
        if row.change == Change.MERGE:
            duplicate[:] = [each._replace(retired=False) for each in duplicate]
            if row.id_after != row.crm_id:
                record, old = store.facts.find(source.name, row.id_after) or 0, clues[record][-1]
        versions = clues.get(record, [])
        for number, new in enumerate(versions):
            # If only a push has changed a record, a pull gives it its old date or its duplicate's.
            if new.imported_in > row.sent_after and new.as_of in (each.as_of for each in (old, *duplicate)):
                if new.named == old.named:
                    versions[number] = old._replace(retired=new.retired)
                elif not old.named:
                    linked.add(record)
            old = versions[number]
    return linked
