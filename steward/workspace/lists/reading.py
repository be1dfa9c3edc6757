"""Turning a suppression file or pasted text into entries, with the reader that suits its form."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from steward.fields.email import addresses_in
from steward.fields.meant_addresses import rejoined
from steward.files.table import Table
from steward.model.entries import Entry, usual_list
from steward.model.taken_files import Reading, TakenFile
from steward.support.progress import Progress, part_of
from steward.workspace.core.core import Core
from steward.workspace.lists import list_files
from steward.workspace.lists.list_files import NOTHING_TO_LIST, READING, ListContents, all_listed_in, entry_for
from steward.workspace.lists.list_tables import A_BLOCK, ListTable, is_named_for_blocks
from steward.workspace.lists.options import EntryOptions, ListReading
from steward.workspace.planning.file_state import hashed_columns, state_of


def read_file(core: Core, path: Path, options: EntryOptions, how: ListReading, progress: Progress) -> ListContents:
    """Return the entries in a list that Steward wrote, a bare list, or a mailer's or a CRM's export."""
    progress(READING, 0)
    region, reading = (how.region or core.usual_region()).upper(), part_of(progress, 0.2, 1)
    state = state_of(path)
    table = list_files.open_list(path, how.encoding, how.sheet, region, part_of(progress, 0, 0.2))
    contents = _read_table(core, table, options.template(path.name), how, region, reading)
    contents.reading = state and replace(
        state,
        rows=len(table.rows),
        encoding=how.encoding,
        sheet=how.sheet,
        columns=list_columns(core, table),
        reason=options.reason,
        owner=options.owner,
        expires=options.expires.isoformat() if options.expires else "",
        region=how.region,
        mapping=dict(how.mapping or {}),
        which_rows=how.rows,
    )
    return contents


def list_columns(core: Core, table: Table) -> list[str]:
    """Return `Reading.columns` for a suppression file. It has none if its first line is already an entry."""
    is_bare = any(all_listed_in(header, core.usual_region(), "") for header in table.headers)
    return [] if is_bare else hashed_columns(table.headers, core.store.hashes.of)


def remembered(file: TakenFile) -> tuple[EntryOptions, ListReading]:
    """Return the options with which a suppression file was loaded, and how it was read, as far as they were kept."""
    how = file.reading or Reading("", 0)
    expires = date.fromisoformat(how.expires) if how.expires else None
    options = EntryOptions(
        how.reason, "" if file.list_name == usual_list(how.reason) else file.list_name, file.note, expires, how.owner
    )
    return options, ListReading(how.encoding, how.sheet, how.region, how.mapping, how.which_rows)


def _read_table(
    core: Core, table: Table, template: Entry, how: ListReading, region: str, reading: Progress
) -> ListContents:
    if list_files.is_own_list(table):
        return list_files.read_own_list(table, region, reading)
    if template.reason and not how.mapping and (bare := list_files.read_bare_list(table, template, region, reading)):
        is_blocks = template.reason == "bounce" and how.rows != "all" and is_named_for_blocks(table.path)
        return ListContents(left_out={A_BLOCK: [each.value for each in bare.entries]}) if is_blocks else bare
    return ListTable(core.store, table, template, region, how.mapping or {}).read(how.rows, reading)


def read_text(text: str, template: Entry, region: str) -> ListContents:
    """Return an entry like `template` for each value in a text."""
    contents = ListContents()
    for cell in filter(None, map(str.strip, text.replace("\t", "\n").replace(";", "\n").splitlines())):
        # The name in "Lee, Ann <ann@acme.example>" may have a comma.
        parts = [cell] if addresses_in(cell) and "<" in cell else rejoined(cell.split(","))
        values = [each for part in parts for each in all_listed_in(part, region, template.reason)]
        contents.entries += [entry_for(template, each) for each in values]
        if not values:
            contents.leave_out(NOTHING_TO_LIST, [cell])
    return contents
