"""What the cleaning rules do to an entity's values once they are chosen, and how a golden value says so."""

from collections.abc import Collection, Mapping, Sequence

from steward.golden.values import NAME_PARTS, Golden, GoldenValue
from steward.model.kinds import OTHERS
from steward.model.records import SEPARATOR, Record
from steward.standardise.cleaner import Cleaner
from steward.standardise.replacing import NAME_FIELDS, Replacer, with_part_changed
from steward.standardise.standards import Standard
from steward.support.wording import joined

Finished = dict[str, tuple[str, str]]
"""By field, its new value, which may be "", and the reason for it."""
_MOST_QUOTED = 2


def finished(cleaner: Cleaner, values: Mapping[str, str], ranked: Sequence[Record], kept: Collection[str]) -> Finished:
    """Return what the standards change or add in the chosen `values`. The fields in `kept` are left alone."""
    found: Finished = {}
    country = values.get("country", "")
    whole = values.get("full_name", "") if "full_name" not in kept else ""
    if whole and (new := cleaner.replacer.cell("full_name", whole)) != whole:
        # It was put together from its parts, so no record's replacement has reached it.
        found["full_name"], whole = (new, f"replaced “{whole}”"), new
    for name, standard in cleaner.standards.items():
        value = whole if name == "full_name" else values.get(name, "")
        if value and name not in kept and (new := cleaner.standardised(name, value, country, ranked)) != value:
            found[name] = new, _by_standard(standard, value)
            if whole and name in NAME_FIELDS:
                whole = new if name == "full_name" else _with_part(cleaner, whole, value, new, name, found)
        if name in OTHERS and (others := values.get(OTHERS[name])):
            found[OTHERS[name]] = cleaner.standardised(name, others, country, ranked), ""
    if cleaner.derives and (title := values.get("title")):
        derived = cleaner.derived_from(title).items()
        found |= {name: (value, "from the title") for name, value in derived if value and name not in kept}
    return found


def with_finished(golden: Golden, changes: Finished) -> Golden:
    """Return golden values with the changes made. Each keeps its record, and a derived one takes the title's."""
    result = dict(golden)
    for name, (value, why) in changes.items():
        was = golden.get(name)
        if not value:
            result.pop(name, None)
        elif was:
            result[name] = was._replace(value=value, rule=", ".join(filter(None, (was.rule, why))))
        else:
            result[name] = GoldenValue(value, why, golden["title"].record)
    return result


def credited(golden: Golden, replacer: Replacer, ranked: Sequence[Record]) -> Golden:
    """Return values that were chosen among replaced records, each naming its replacement and its record as written."""
    result = {}
    for name, each in golden.items():
        if each.record:
            why = _by_replacement(replacer, name, each, each.record, ranked)
            each = each._replace(record=each.record.as_written, rule=", ".join(filter(None, (each.rule, why))))
        result[name] = each
    return result


def _by_replacement(
    replacer: Replacer, name: str, chosen: GoldenValue, record: Record, ranked: Sequence[Record]
) -> str:
    """Return how a replacement made a value, or cleared the way for it, or ""."""
    written = record.as_written.values
    if written.get(name) != record.values.get(name):
        # A full name and its parts change each other.
        for each in (name, *NAME_FIELDS) if name in NAME_FIELDS else (name,):
            pairs = replacer.replaced_in(each, written.get(each, ""))
            if olds := [old for old, new in pairs if name not in OTHERS or new in chosen.value.split(SEPARATOR)]:
                return f"replaced {_quoted(olds)}"
    cells = (each.as_written.values.get(name, "") for each in ranked if each is not each.as_written)
    gone = [old for cell in cells for old, new in replacer.replaced_in(name, cell) if not new]
    return f"replaced {_quoted(gone)} with nothing" if gone else ""


def _with_part(cleaner: Cleaner, whole: str, old: str, new: str, part: str, found: Finished) -> str:
    """Note in `found` that the full name follows its part, and return it."""
    if part not in NAME_PARTS:
        return whole
    if (changed := with_part_changed(whole, old, new, part)) != whole:
        found["full_name"] = changed, cleaner.standards[part].name
    return changed


def _by_standard(standard: Standard, value: str) -> str:
    return f"{standard.name} of “{value}”" if standard.name != "picklist" else f"picklist's form of “{value}”"


def _quoted(values: Sequence[str]) -> str:
    return joined([f"“{each}”" for each in dict.fromkeys(values)], _MOST_QUOTED)
