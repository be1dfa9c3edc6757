"""Which field a header names."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from itertools import permutations

from steward.files.vocabulary import Words, mentions, phrases, spans, without, words_of
from steward.support.data_files import resource_toml

_SHARED_WITH_EMPLOYER = ("company", "domain", "title")
_NAME_PARTS = ("first_name", "middle_name", "last_name")
ADDRESS_PARTS = ("street_number", "address", "address_2", "city", "region", "postcode", "country")
_AFTER_SPECIFIC_NAMES = 1_000
_FEWEST_SHARING_AN_AFFIX = 3
_SHORTEST_HINT = 3


class Certainty(IntEnum):
    """Why a column is thought to hold a field, the best reason first."""

    NAMED = 0
    """Every word of the header is understood."""
    MENTIONED = 1
    """The header names the field among unknown words."""
    SHAPED = 2
    """Only the values suggest it."""
    UNKNOWN = 3
    """Neither header nor values say what it is."""


@dataclass(frozen=True)
class Guess:
    """What a column is taken to hold, and how surely. `qualifiers` are the header's other words."""

    target: str
    certainty: Certainty = Certainty.NAMED
    qualifiers: Words = ()
    preference: int = 0
    """Lower for the better of two names for one field."""

    @property
    def is_generic(self) -> bool:
        """Return whether the header uses a word as common as "name" or "title"."""
        return self.preference >= _AFTER_SPECIFIC_NAMES


@dataclass(frozen=True)
class _Alias:
    field: str
    preference: int
    is_generic: bool


@cache
def _aliases() -> dict[str, _Alias]:
    return {
        phrase: _Alias(field, place + _AFTER_SPECIFIC_NAMES * is_generic, is_generic)
        for is_generic, section in ((True, "plain_fields"), (False, "fields"))
        for field in resource_toml("header_aliases")[section]
        for phrase, place in phrases(section, field).items()
    }


def is_known_header(cell: str) -> bool:
    """Return whether a cell is a usual column name. Strict, since "Kansas City" and "Acme Company" are data."""
    if len(cell) > 60 or "@" in cell:
        return False
    words = words_of(cell)
    if not words or words[0].isdigit():
        return False
    phrase = "".join(words)
    if phrase in _aliases() or phrase in phrases("words", "other_header"):
        return True
    if words[-1] == "id":
        return len(words) <= 3
    guess = field_named(words, of_people=True)
    return guess is not None and guess.certainty is Certainty.NAMED


def field_named(words: Words, of_people: bool) -> Guess | None:
    """Return the field that the header names for the row's own person or organisation, if any."""
    if guess := _field_named(words, of_people):
        return guess
    # Nested data names its lists in the plural, as in "addresses.region". Alone, "Visits" or "Companies" may count.
    singular = tuple(map(_singular, words))
    return _field_named(singular, of_people) if singular != words and (len(words) > 1 or words == ("names",)) else None


def hints_at(words: Words, field: str) -> bool:
    """Return whether a field's name begins or ends a word, as in "shipzip". Only the values can confirm it."""
    names = tuple(name for name, alias in _aliases().items() if alias.field == field and len(name) >= _SHORTEST_HINT)
    return any(word.startswith(names) or word.endswith(names) for word in words)


@lru_cache(maxsize=16)
def shared_affixes(headers: tuple[str, ...]) -> tuple[Words, Words]:
    """Return the meaningless words that begin most headers, as in "tbl_name", and those that end most."""
    worded = list(map(words_of, headers))

    def shared(ends: list[Words]) -> Words:
        counts = Counter(each for each in ends if not _means_something(each))
        most = [each for each, count in counts.items() if count >= max(_FEWEST_SHARING_AN_AFFIX, 0.7 * len(headers))]
        return max(most, key=len, default=())

    cuts = [(words, length) for words in worded for length in range(1, min(len(words), 4))]
    return shared([words[:length] for words, length in cuts]), shared([words[-length:] for words, length in cuts])


def _means_something(words: Words) -> bool:
    lists = ("person", "organisation", "establishment", "somebody_else", "not_the_field", "id", "date", "other_header")
    about_consent = (mentions(words, name, "consent") for name in resource_toml("header_aliases")["consent"])
    return any(spans(words, _aliases())) or any(mentions(words, name) for name in lists) or any(about_consent)


def _singular(word: str) -> str:
    forms = (word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    known = (form for form in forms if len(form) > 3 and (form in _aliases() or form in phrases("words", "person")))
    return next(known, word) if word.endswith("s") else word


def _field_named(words: Words, of_people: bool) -> Guess | None:
    aliases = _aliases()
    # A number is part of the name in "Address 2", but only counts repeats in "Organization 1 - Name".
    uncounted = tuple(word for word in words[:-1] if not word.isdigit()) + words[-1:]
    if alias := aliases.get("".join(words)) or aliases.get("".join(uncounted)):
        counter = tuple(word for word in words[:-1] if word.isdigit())
        return Guess(alias.field, qualifiers=counter, preference=alias.preference)
    if mentions(words, "lookalike"):
        return None
    if both := _both_name_parts(words):
        others = without(without(both[1], "conjunction"), "either_name_part")
        certainty = _certainty(_Alias("full_name", 0, False), others, of_people)
        return None if certainty is None else Guess("full_name", certainty, others)
    if mentions(words, "document") and words[-1] in aliases and aliases[words[-1]].field in ADDRESS_PARTS:
        return None  # "Passport country" is where it was issued, and neither a number nor a home
    if len(words) == 1 and (parts := _split_after_qualifier(words[0])):
        return field_named(parts, of_people)
    found = [(aliases["".join(words[start:end])], start, end) for start, end in spans(words, aliases)]
    # In "Address 1: City" and "Company Phone" the last name is the field, and those before it say whose.
    found.sort(key=lambda item: (item[0].is_generic, -item[2], item[1]))
    last_named = max(found, key=lambda item: (item[2], -item[1]))[0].field if found else None
    guesses = []
    for alias, start, end in found:
        others = words[:start] + words[end:]
        if alias.is_generic and alias.field in _NAME_PARTS and any(word.isalpha() for word in words[end:]):
            continue  # "Contact last" is a surname, but "Last contact" is not
        certainty = _certainty(alias, others, of_people)
        if certainty is not None:
            guesses.append(Guess(alias.field, certainty, others, alias.preference))
    # "Company Phone" is no company: a field that was ruled out still says what the header is about.
    guesses = [guess for guess in guesses if guess.target == last_named or not guess.is_generic]
    return min(guesses, key=lambda guess: guess.certainty, default=None)


def puts_family_name_first(words: Words) -> bool:
    """Return whether a header names the family name and then the first name, as "Nazwisko i imię" does."""
    both = _both_name_parts(words)
    return both is not None and both[0] == "last_name"


def _both_name_parts(words: Words) -> tuple[str, Words] | None:
    """Return the part that comes first and the other words, if a header names a first and a last name side by side."""
    found = [
        (part, start, end)
        for part in ("first_name", "last_name")
        for listed in (phrases("fields", part), phrases("words", f"short_{part}"))
        for start, end in spans(words, listed)
    ]
    bare = [
        ("", start, end)
        for start, end in spans(words, phrases("words", "either_name_part"))
        if not any(each[1] <= start < each[2] and each[2] - each[1] > 1 for each in found)
    ]
    for (one, start, gap), (other, after, end) in permutations([*found, *bare], 2):
        between, named, others = words[gap:after], words[start:end], words[:start] + words[end:]
        if one == other or gap > after or without(between, "conjunction"):
            continue
        is_spelled_out = any(spans(named, phrases("fields", "first_name") | phrases("fields", "last_name")))
        if one and other:
            is_a_name = is_spelled_out or not others  # "First and last contact" is none
        else:
            is_a_name = is_spelled_out and (bool(between) or not mentions(named, "english_name_part"))
        if is_a_name:
            return one or ("last_name" if other == "first_name" else "first_name"), others
    return None


def _split_after_qualifier(word: str) -> Words | None:
    """Split a word such as MAILINGCITY into a qualifier and a field's name, if it is those two."""
    parts = ((word[:cut], word[cut:]) for cut in range(4, len(word) - 2))
    return next((each for each in parts if each[0] in phrases("words", "qualifier") and each[1] in _aliases()), None)


def is_somebody_elses(words: Words, of_people: bool) -> bool:
    """Return whether a header is about another party, such as a manager or a person's employer."""
    return mentions(words, "somebody_else") or (of_people and mentions(words, "organisation"))


def _certainty(alias: _Alias, others: Words, of_people: bool) -> Certainty | None:
    """Return how surely an alias names its field among the header's other words, or None if they rule it out."""
    if not of_people:
        if alias.field == "full_name" and mentions(without(others, "establishment"), "person"):
            return None
        others = without(without(others, "organisation"), "establishment")
    elif alias.field in _SHARED_WITH_EMPLOYER:
        others = without(others, "organisation")
    if alias.field == "national_id":
        others = without(others, "id")
    elif alias.field == "region":
        others = tuple(word for word in others if word != "code")  # a state's code is the state
    if is_somebody_elses(others, of_people) or mentions(others, "not_the_field"):
        return None
    if alias.is_generic and alias.field not in ("address", "phone") and mentions(others, "number"):
        return None
    if of_people and alias.field == "phone" and "main" in others:
        return Certainty.MENTIONED  # beside another number, it is the switchboard
    # The group that a field stands in says nothing new: "addr_state", "name.middle".
    group = "address" if alias.field in ADDRESS_PARTS else "full_name" if alias.field in _NAME_PARTS else ""
    others = without(others, "wrapper")
    if group:
        others = without(tuple(map(_singular, others)), group, "plain_fields")
    unknown = [word for word in without(without(others, "qualifier"), "person") if len(word) > 1 and word.isalpha()]
    if not unknown:
        return Certainty.NAMED
    return None if alias.is_generic else Certainty.MENTIONED
