"""Reading the consent columns of a file that is not imported: a list, or one that is screened or looked up."""

from collections.abc import Collection, Mapping

from steward.consent.reading import Answer, ConsentReader, reason_for
from steward.fields.consent import Meaning
from steward.files.columns.remarks import columns_with_remarks
from steward.files.table import Table
from steward.model.entries import OUTSIDE, ConsentCell
from steward.model.kinds import OWN_TYPES, Kind
from steward.model.sources import Source, SourceColumn
from steward.store import Store
from steward.workspace.core.contact_index import consent_readers

ERASED_PERSON, UNREADABLE = "erased", "unreadable row"
"""Why a row of such a file must not be used, though no entry says so."""


def unreadable_rows(table: Table) -> list[list[str]]:
    """Return the rows that were set aside, each with all its cells in the first column, since none can be placed."""
    return [[", ".join(row.cells), *[""] * (len(table.headers) - 1)] for row in table.set_aside]


def outside_reader(
    store: Store,
    table: Table,
    kind: Kind,
    mapping: Mapping[str, str],
    chosen: Collection[str],
    region: str,
    meanings: Mapping[tuple[str, str], Meaning] | None = None,
) -> ConsentReader:
    """Return the reader for a file that is not imported. The mapping of the columns in `chosen` is the steward's.

    A column that a source also has is read for consent as it is there. Its answers count too, though a code may mean
    something else in another system: so one that allows mail counts only if the whole file has that source's columns.
    `meanings`, by header and value, are the steward's answers for this file alone.
    """
    readers, targets, answers = consent_readers(store), dict(mapping), list[Answer]()
    for reader in readers.values():
        known = {header: reader.column_named(header) for header in table.headers}
        for header, column in known.items():
            if column and column.is_read and header not in chosen:
                if all(known.values()) or targets[header] in OWN_TYPES:
                    targets[header] = column.target
                answers += [
                    each._replace(cell=ConsentCell(OUTSIDE, header, each.cell.value))
                    for each in column.answers.values()
                    if all(known.values()) or reason_for(each.meaning, False)
                ]
    remarked = columns_with_remarks(table, kind, targets)
    columns = [SourceColumn(each, targets[each], has_remarks=each in remarked) for each in table.headers]
    source = Source(OUTSIDE, kind, columns, region=region)
    # Where two sources disagree, the strictest answer comes last, and so counts.
    answers.sort(key=lambda each: list(Meaning).index(each.meaning), reverse=True)
    given = [Answer(ConsentCell(OUTSIDE, *cell), targets[cell[0]], each) for cell, each in (meanings or {}).items()]
    return ConsentReader(source, [*answers, *readers.answers, *given])
