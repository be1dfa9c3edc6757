"""Turning a suppression file or pasted text into entries, with the reader that suits its form."""

from pathlib import Path

from steward.fields.email import addresses_in
from steward.model.entries import Entry
from steward.support.progress import Progress, part_of
from steward.workspace.core.core import Core
from steward.workspace.lists import list_files
from steward.workspace.lists.list_files import NOTHING_TO_LIST, READING, ListContents, all_listed_in, entry_for
from steward.workspace.lists.list_tables import A_BLOCK, ListTable, is_named_for_blocks
from steward.workspace.lists.options import EntryOptions, ListReading


def read_file(core: Core, path: Path, options: EntryOptions, how: ListReading, progress: Progress) -> ListContents:
    """Return the entries in a list that Steward wrote, a bare list, or a mailer's or a CRM's export."""
    progress(READING, 0)
    region, reading = (how.region or core.usual_region()).upper(), part_of(progress, 0.2, 1)
    table = list_files.open_list(path, how.encoding, how.sheet, region, part_of(progress, 0, 0.2))
    template = options.template(path.name)
    if list_files.is_own_list(table):
        return list_files.read_own_list(table, region, reading)
    if template.reason and not how.mapping and (bare := list_files.read_bare_list(table, template, region, reading)):
        is_blocks = template.reason == "bounce" and how.rows != "all" and is_named_for_blocks(path)
        return ListContents(left_out={A_BLOCK: [each.value for each in bare.entries]}) if is_blocks else bare
    return ListTable(core.store, table, template, region, how.mapping or {}).read(how.rows, reading)


def read_text(text: str, template: Entry, region: str) -> ListContents:
    """Return an entry like `template` for each value in a text."""
    contents = ListContents()
    for cell in filter(None, map(str.strip, text.replace("\t", "\n").replace(";", "\n").splitlines())):
        # The name in "Lee, Ann <ann@acme.example>" may have a comma.
        parts = [cell] if addresses_in(cell) and "<" in cell else cell.split(",")
        values = [each for part in parts for each in all_listed_in(part, region)]
        contents.entries += [entry_for(template, each) for each in values]
        if not values:
            contents.leave_out(NOTHING_TO_LIST, [cell])
    return contents
