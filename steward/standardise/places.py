"""Reading countries and states however they are written. What could mean two places is not read."""

import gettext
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from steward.fields.address import country_code
from steward.fields.text import fold, is_placeholder

_LANGUAGES = (
    "de",
    "fr",
    "es",
    "it",
    "nl",
    "pt",
    "pt_BR",
    "sv",
    "da",
    "nb_NO",
    "fi",
    "pl",
    "cs",
    "tr",
    "ru",
    "ja",
    "ga",
)
_BETWEEN_FORMS = re.compile(r"\s[-–/]\s|[(),]")
_SORT_OF_PLACE = re.compile(r"^(?:co\.?|county|province of|state of) | (?:county|province|state)$", re.IGNORECASE)
_OTHER_NAME = re.compile(r"\s*[\[(].*")
_SHORTEST_ABBREVIATION, _LONGEST_WITHOUT_A_DOT = 3, 5


class State(NamedTuple):
    """A state, province or other part of a country, as ISO 3166-2 lists it."""

    country: str
    code: str
    name: str
    is_top_level: bool


@lru_cache(maxsize=4096)
def read_country(cell: str) -> str:
    """Return the two-letter code of a country in English, a common language or its own, or ""."""
    if is_placeholder(cell):
        return ""  # NA is as often North America, or nothing, as it is Namibia
    if code := country_code(cell) or _country_names().get(_words_in_any_order(cell), ""):
        return code
    forms = [each for each in _BETWEEN_FORMS.split(cell) if each.strip()]
    codes = {read_country(each) for each in forms} if len(forms) > 1 else set()
    return codes.pop() if len(codes) == 1 else ""


@lru_cache(maxsize=16384)
def states_meant(cell: str, country: str) -> tuple[State, ...]:
    """Return the states that a cell could mean in a country, or anywhere if `country` is ""."""
    key = _unspaced(cell)
    names_a_country = len(key) > _SHORTEST_ABBREVIATION and bool(country_code(cell))
    if not key or key.isdigit() or (is_placeholder(cell) and not cell.isalpha()) or (names_a_country and not country):
        return ()
    listed = _states_by_key().get(cell.strip().lower()) or _states_by_key().get(key, set())
    if exact := [each for each in listed if country in ("", each.country)]:
        # A city may have the name of the province around it.
        with_a_top = {each.country for each in exact if each.is_top_level}
        found = {each for each in exact if each.is_top_level or each.country not in with_a_top}
        # One country's code may be another's abbreviation, as FLA is.
        is_a_code = not country and any(each.code.lower() == key for each in found)
        return tuple(found.union(_abbreviated(f"{cell}.", "", may_contract=True) if is_a_code else ()))
    if country and (bare := _SORT_OF_PLACE.sub("", cell.strip())) != cell.strip():
        return states_meant(bare, country)
    forms = [each.strip() for each in _BETWEEN_FORMS.split(cell) if each.strip()]
    if len(forms) > 1:
        return tuple(set.intersection(*({*states_meant(each, country)} for each in forms)))
    # Without a dot, a short word is as likely to be a town.
    has_dot = "." in cell
    if names_a_country or not (has_dot or (country and len(key) <= _LONGEST_WITHOUT_A_DOT)):
        return ()
    return _abbreviated(cell, country, may_contract=has_dot and bool(country))


def _abbreviated(cell: str, country: str, may_contract: bool) -> tuple[State, ...]:
    """Return the states whose words start as the cell's do ("N. Dak."), or else that it contracts ("Fla.")."""
    words = fold(cell).split()
    if len("".join(words)) < _SHORTEST_ABBREVIATION:
        return ()
    near = _states_by_initials().get("".join(word[0] for word in words), ())
    near = [(names, each) for names, each in near if (each.country == country if country else each.is_top_level)]
    tests: Sequence[Callable[[str, str], bool]] = (
        (str.startswith, _is_contracted) if may_contract else (str.startswith,)
    )
    for is_short_for in tests:
        if found := {each for names, each in near if all(map(is_short_for, names, words))}:
            return tuple(found)
    return ()


def _is_contracted(word: str, short: str) -> bool:
    letters = iter(word)
    return word.startswith(short) or (word[-1] == short[-1] and all(letter in letters for letter in short))


def _unspaced(text: str) -> str:
    return fold(text).replace(" ", "")


def _words_in_any_order(name: str) -> str:
    return " ".join(sorted(set(fold(re.sub(r"\bSt\b", "Saint", name)).split()) - {"the", "of", "and"}))


@cache
def _country_names() -> dict[str, str]:
    import pycountry

    languages = [
        gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language], fallback=True) for language in _LANGUAGES
    ]
    codes = defaultdict(set)
    for country in pycountry.countries:
        for name in {getattr(country, each, country.name) for each in ("name", "common_name", "official_name")}:
            for form in (name, *(language.gettext(name) for language in languages)):
                codes[_words_in_any_order(form)].add(country.alpha_2)
    return {name: found.pop() for name, found in codes.items() if name and len(found) == 1}


def _named_states() -> Iterator[tuple[str, State]]:
    """Yield each state under its own name and its English one."""
    import pycountry

    english = gettext.translation("iso3166-2", pycountry.LOCALES_DIR, ["en"], fallback=True)
    for each in pycountry.subdivisions:
        country, _, code = each.code.partition("-")
        state = State(country, code, _OTHER_NAME.sub("", each.name), each.parent_code is None)
        yield from ((name, state) for name in {state.name, _OTHER_NAME.sub("", english.gettext(each.name))} if name)


@cache
def _states_by_key() -> dict[str, set[State]]:
    found = defaultdict(set)
    for name, state in _named_states():
        for form in (name, state.code):
            found[_unspaced(form)].add(state)
        # With its hyphen, or "Cabc" and "Deby" would be read as CA-BC and DE-BY.
        found[f"{state.country}-{state.code}".lower()].add(state)
    return found


@cache
def _states_by_initials() -> dict[str, list[tuple[list[str], State]]]:
    found = defaultdict(list)
    for name, state in _named_states():
        words = fold(name).split()
        found["".join(word[0] for word in words)].append((words, state))
    return found
