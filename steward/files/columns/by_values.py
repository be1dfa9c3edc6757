"""Finding names and addresses in columns whose headers do not give them away."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from steward.fields.address import country_code, regions_called
from steward.fields.text import fold
from steward.files.columns import contents
from steward.files.columns.profile import Column
from steward.files.headers import ADDRESS_PARTS, hints_at, is_somebody_elses
from steward.files.vocabulary import mentions

_FEWEST_VALUES = 2
_FEWEST_REPEATS = 10
_LEAST_FILLED = 0.3
NAME_FIELDS = ("full_name", "first_name", "last_name")

Found = Mapping[str, Column]


def fields_by_values(unread: Sequence[Column], known: Found, of_people: bool) -> dict[str, Column]:
    """Return, by field, the unread column whose values show it. A field that is `known` is not looked for."""
    free = [column for column in unread if _may_be_judged(column, of_people)]
    found = dict(known)
    # Twice over, since each part of an address that is found shows where to look for the next.
    for field, fits in 2 * _TESTS:
        has_name = "full_name" in found or {"first_name", "last_name"} <= found.keys()
        if field in found or (field in NAME_FIELDS and (has_name or not of_people)):
            continue
        hinted_first = sorted(free, key=lambda column: not hints_at(column.words, field))
        if column := next((each for each in hinted_first if fits(each, found)), None):
            found[field] = column
            free = [each for each in free if each is not column]
    return {field: column for field, column in found.items() if field not in known}


def spells_emails(column: Column, emails: Column | None) -> bool | None:
    """Return whether a column's words are mostly in its rows' email addresses, or None if there are too few to tell."""
    pairs = [(name, fold(email.partition("@")[0])) for name, email in column.beside(emails)] if emails else []
    if len(pairs) < _FEWEST_VALUES:
        return None
    spelled = sum(any(len(word) > 2 and word in mailbox for word in fold(name).split()) for name, mailbox in pairs)
    return spelled >= 0.4 * len(pairs)


def _may_be_judged(column: Column, of_people: bool) -> bool:
    is_a_detail = mentions(column.words, "not_the_field") or mentions(column.words, "document")
    is_filled = column.filled_share >= _LEAST_FILLED and len(column.sample) >= _FEWEST_VALUES
    return is_filled and not (is_a_detail or is_somebody_elses(column.words, of_people))


def _holds_streets(column: Column, _: Found) -> bool:
    return column.share(contents.is_street) > (0.25 if hints_at(column.words, "address") else 0.5)


def _holds_second_lines(column: Column, found: Found) -> bool:
    follows = "address" in found and column.position == found["address"].position + 1
    return follows and column.share(contents.is_part_of_building) > 0.3


def _holds_countries(column: Column, found: Found) -> bool:
    if not (hints_at(column.words, "country") or _is_beside_address(column, found)):
        return False
    # CA, IL and PA are countries too, but a list of states soon has one that is not.
    return column.share(country_code) > 0.9


def _holds_regions(column: Column, found: Found) -> bool:
    if not (hints_at(column.words, "region") or _is_beside_address(column, found)):
        return False
    names = [value for value in column.sample if len(value) > 1 and contents.is_plain_words(value)]
    countries = Counter(country for name in names for country in {code[:2] for code in regions_called(name)})
    # Many provinces are named after their towns, so names count only once the towns have been found.
    cannot_be_towns = "city" in found or hints_at(column.words, "region") or column.share(_is_short) > 0.8
    return cannot_be_towns and max(countries.values(), default=0) > 0.7 * len(column.sample)


def _holds_postcodes(column: Column, found: Found) -> bool:
    if hints_at(column.words, "postcode"):
        return column.share(contents.could_be_postcode) > 0.6
    if column.share(contents.is_plainly_postcode) > 0.8:
        return True
    # Bare digits could be amounts, but those vary in length and are often round.
    lengths = Counter(len(value.partition("-")[0]) for value in column.sample)
    are_even = max(lengths.values()) > 0.8 * len(column.sample) and column.share(lambda each: each[-2:] == "00") < 0.5
    return are_even and _is_beside_address(column, found) and column.share(contents.could_be_postcode) > 0.8


def _holds_towns(column: Column, found: Found) -> bool:
    if column.share(lambda value: contents.is_plain_words(value) and not _is_short(value)) < 0.8:
        return False
    places = [found[field].position for field in ADDRESS_PARTS if field in found]
    if hints_at(column.words, "city"):
        return bool(places)
    if not _is_beside_address(column, found) or column.share(contents.is_full_name) > 0.4:
        return False
    if "postcode" in found and _follows_from(column, found["postcode"]):
        return True
    # Any word could be a town, so its place alone counts only under a header that cannot mean something else.
    follows_postcode = "postcode" in found and column.position == found["postcode"].position + 1
    is_among_parts = min(places) < column.position < max(places)
    return (is_among_parts or follows_postcode) and _header_says_nothing(column)


def _holds_companies(column: Column, _: Found) -> bool:
    return column.share(contents.is_organisation) > 0.4


def _holds_full_names(column: Column, found: Found) -> bool:
    if not _is_varied(column) or column.share(contents.could_be_full_name) < 0.7:
        return False
    # Names that the rows' own addresses do not bear out are somebody else's.
    spelled = spells_emails(column, found.get("email"))
    return spelled if spelled is not None else column.share(contents.is_full_name) >= 0.4


def _holds_first_names(column: Column, found: Found) -> bool:
    is_confirmed = spells_emails(column, found.get("email")) is not False
    return len(set(column.sample)) > 2 and column.share(contents.is_given_name) >= 0.5 and is_confirmed


def _holds_last_names(column: Column, found: Found) -> bool:
    if "first_name" not in found or abs(column.position - found["first_name"].position) != 1:
        return False
    are_words = column.share(lambda value: contents.is_plain_words(value) and value.count(" ") < 2) > 0.8
    is_unnamed_too = not found["first_name"].is_named
    is_confirmed = is_unnamed_too or hints_at(column.words, "last_name") or spells_emails(column, found.get("email"))
    return are_words and _is_varied(column) and bool(is_confirmed)


def _header_says_nothing(column: Column) -> bool:
    return any(word.isdigit() for word in column.words) or all(map(_is_short, column.words))


def _is_short(value: str) -> bool:
    return len(value) <= 3


def _is_varied(column: Column) -> bool:
    return len(set(column.sample)) > len(column.sample) / 2


def _is_beside_address(column: Column, found: Found) -> bool:
    """Return whether a column is next to a part of the address, or next but one: towns are found last."""
    return any(abs(column.position - found[field].position) <= 2 for field in ADDRESS_PARTS if field in found)


def _follows_from(column: Column, other: Column) -> bool:
    """Return whether rows with one value in `other` agree in a column, though it has many values."""
    by_other = defaultdict(list)
    for value, key in column.beside(other):
        by_other[key].append(fold(value))
    agreeing = [values[0] == value for values in by_other.values() for value in values[1:]]
    is_enough = len(agreeing) >= _FEWEST_REPEATS and len(set(column.sample)) > min(len(by_other) / 2, 10)
    return is_enough and sum(agreeing) >= 0.8 * len(agreeing)


# The surest first, since the later ones go by where those were found.
_TESTS: tuple[tuple[str, Callable[[Column, Found], bool]], ...] = (
    ("address", _holds_streets),
    ("address_2", _holds_second_lines),
    ("postcode", _holds_postcodes),
    ("country", _holds_countries),
    ("region", _holds_regions),
    ("company", _holds_companies),
    ("full_name", _holds_full_names),
    ("first_name", _holds_first_names),
    ("last_name", _holds_last_names),
    ("city", _holds_towns),
)
