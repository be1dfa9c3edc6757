"""Finishing the upgrade of a format 1 workspace: its consent columns are read again, and its queue is rebuilt.

No suppression entry is lifted.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from steward.consent.reading import BOUNCE_REASON, ConsentReader
from steward.fields.consent import (
    LONGEST_VALUE,
    OPTED_IN,
    STANDING,
    STATUS,
    Meaning,
    is_passing_failure,
    plain_meaning,
    usual_meaning,
)
from steward.fields.flags import read_flag
from steward.files.columns.guessing import guess_fields
from steward.files.columns.remarks import columns_with_remarks
from steward.files.table import Table
from steward.model.actions import ActionType
from steward.model.entries import OUTSIDE, REASON_OF_FIELD, ConsentCell
from steward.model.kinds import ABOUT_CONSENT, OWN_TYPES, REFERENCES
from steward.model.sources import Source
from steward.store import Store
from steward.support.wording import counted
from steward.workspace.core.core import Core
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.rereading import misread_entries
from steward.workspace.lists.row_opt_outs import RowOptOuts
from steward.workspace.matcher.external import seems_partial


def finish_upgrade(core: Core, action: int) -> str:
    """Bring what follows from a format 1 workspace's facts up to date. Return sentences for the history."""
    said, entities = _read_consent_again(core.store, action), EntityService(core)
    # Its review items were given their percentages in another way.
    entities.rebuilder().around(None)
    entities.table.catch_up()
    if changed := len(entities.changed_approvals()):
        said.append(f"Changed since approval: {changed:,}. To approve those, see Records.")
    return " ".join(filter(None, said))


def _read_consent_again(store: Store, action: int) -> list[str]:
    """List the opt-outs that format 1 missed. Return sentences for the history, "" where there is nothing to say."""
    added = 0
    for source in store.facts.sources():
        _link_entries_to_cells(store, action, source)
        reader = ConsentReader(store.facts.save_source(_guessed_again(store, source)), ())
        if reader.columns:
            added += RowOptOuts(store, reader, action).of_records(store.versions.every_version(source))
    _link_blocks_to_cells(store, action)
    if pairs := store.loaded.ever_loaded():
        store.answers.set_whole(action, not seems_partial(store, {record for pair in pairs for record in pair}))
    store.eraser.set_due("reread", False)
    misread = len(misread_entries(store))
    return [
        f"Its consent columns gave {counted(added, 'new entry', 'new entries')}." if added else "",
        f"{counted(misread, 'entry', 'entries')} may come from a misreading: see Suppression." if misread else "",
    ]


def _guessed_again(store: Store, source: Source) -> Source:
    """Return a source with its consent columns and references guessed anew. Choices and compared fields stay."""
    headers = [column.header for column in source.columns]
    rows = [row.cells + [""] * (len(headers) - len(row.cells)) for row in store.facts.stored_rows(source)]
    table = Table(Path(source.name), headers, rows, [], "", "", [], [])
    # Format 1 held no company back for an account type that it did not know.
    guesses = {name: STATUS if each == STANDING else each for name, each in guess_fields(table, source.kind).items()}
    columns = []
    for column in source.columns:
        both = {column.target, guess := guesses[column.header]}
        is_about_consent = both <= {*ABOUT_CONSENT, *OWN_TYPES} and not both.isdisjoint(ABOUT_CONSENT)
        was_chosen = column.target != column.guessed or column.header == source.id_column
        # The row that showed a column to be a status may have changed since.
        stays = not is_about_consent or was_chosen or (column.target == STATUS and guess in OWN_TYPES)
        refers = column.target == column.guessed == "note" and guess in REFERENCES
        columns.append(column if stays and not refers else column._replace(target=guess, guessed=guess))
    remarked = columns_with_remarks(table, source.kind, {each.header: each.target for each in columns})
    return replace(source, columns=[each._replace(has_remarks=each.header in remarked) for each in columns])


def _link_entries_to_cells(store: Store, action: int, source: Source) -> None:
    """Give each imported entry all the cells that could have made it, since format 1 does not say which did."""
    lists, imports = store.lists, store.log.ids_of_type(ActionType.IMPORT)
    confirmed, made = lists.repeated_by_a_person(), defaultdict(list)
    for entry in lists.entries():
        if entry.record and entry.action in imports and entry.id not in confirmed:
            made[entry.record].append(entry)
    found: dict[int, set[ConsentCell]] = defaultdict(set)
    for row in store.versions.every_version(source) if made else ():
        for entry in made.get(row.id, ()):
            if entry.origin.startswith(f"{source.name}:"):
                found[entry.id].update(
                    ConsentCell(source.name, column.header, cell.strip()[:LONGEST_VALUE])
                    for column, cell in zip(source.columns, row.cells, strict=False)
                    if _could_have_given(entry.reason, column.target, cell)
                )
    lists.add_cells(action, found)


def _could_have_given(reason: str, target: str, cell: str) -> bool:
    """Return whether format 1 could have read a cell, in a column mapped to `target`, as that reason."""
    if plain_meaning(cell) == Meaning.MAY_MAIL or cell.strip().lower() in ("", "null", "-", "n/a", "none"):
        return False
    if target == STATUS:
        return reason != "do-not-call" and usual_meaning(STATUS, "", cell) != Meaning.NOTHING
    if target == OPTED_IN:
        is_a_refusal = read_flag(cell) is False or (read_flag(cell) is None and not cell.strip().isdecimal())
        return reason == "unsubscribe" and is_a_refusal
    return REASON_OF_FIELD.get(target) == reason and read_flag(cell) is not False


def _link_blocks_to_cells(store: Store, action: int) -> None:
    """Give a cell to each mailer's block, which format 1 listed as a bounce with its reason as the note."""
    bounces = (each for each in store.lists.entries() if each.reason == "bounce" and not each.record)
    blocks = (each for each in bounces if each.note[:1].isdigit() and is_passing_failure(each.note[:LONGEST_VALUE]))
    cells = {each.id: [ConsentCell(OUTSIDE, BOUNCE_REASON, each.note[:LONGEST_VALUE])] for each in blocks}
    store.lists.add_cells(action, cells)
