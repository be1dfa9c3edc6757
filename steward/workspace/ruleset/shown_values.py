"""Finding the records' values behind golden ones that a standard has rewritten."""

from collections.abc import Mapping

from steward.fields.phone import last_digits
from steward.fields.values import standard_form
from steward.golden.survivorship import GoldenBuilder
from steward.golden.values import values_in
from steward.model.kinds import Field
from steward.model.records import Record
from steward.rules.cleaning import replacement_key
from steward.store import Store


def with_values_behind(
    store: Store, builder: GoldenBuilder, field: Field, replacements: Mapping[str, str]
) -> dict[str, str]:
    """Return the replacements, and the same for each record's value that is shown as one of their old values.

    A steward picks from what the table shows, while a replacement is made before the standard.
    """
    name, cleaner, found = field.name, builder.cleaner, dict(replacements)
    is_standardised = name in builder.fields and builder.standardises(name)
    if not (is_standardised or name in cleaner.standards):
        return found
    wanted = {replacement_key(name, old): new for old, new in replacements.items()}
    endings = set(map(last_digits, replacements))
    for packed in store.facts.packed_cells():
        batch = packed.unpacked((name, "country"))
        countries = batch.cells.get("country") or [""] * len(batch.ids)
        for cell, country in sorted(set(zip(batch.cells.get(name, ()), countries, strict=False))):
            for value in values_in(field, cleaner.replacer.cell(name, cell)):
                if field.type == "phone" and last_digits(value) not in endings:
                    continue  # formatting every number would be slow
                written = Record(
                    0, "", "", {"country": country}, region=batch.region, date_order=packed.source.date_order or "mdy"
                )
                shown = standard_form(field.type, value, written) if is_standardised else value
                new = wanted.get(replacement_key(name, cleaner.cleaned(name, shown, written)))
                if new is not None and replacement_key(name, value) not in (*wanted, replacement_key(name, new)):
                    found[value] = new
    return found
