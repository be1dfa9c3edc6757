"""Counting the consent values in a file, before it is imported."""

from steward.consent.reading import ConsentReader
from steward.consent.summary import ColumnValues, is_unused_yes_no, summed_up
from steward.files.table import Table

SAMPLE_ROWS = 300


def values_in_file(reader: ConsentReader, table: Table) -> list[ColumnValues]:
    """Return the values of the consent columns, then of unused yes/no ones. `reader` must have the table's columns."""
    sample = table.rows[:: len(table.rows) // SAMPLE_ROWS + 1]
    unused = [each for each in reader.all_columns if is_unused_yes_no(each, [row[each.position] for row in sample])]
    return [summed_up(each, table.counts_in(each.position)) for each in (*reader.columns, *unused)]
