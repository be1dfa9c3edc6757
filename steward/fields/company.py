"""The names of companies and places."""

import re
from functools import cache, lru_cache
from itertools import filterfalse

from cleanco.termdata import terms_by_type

from steward.fields.field_type import FieldType
from steward.fields.text import clean_text, fold
from steward.support.data_files import resource_toml, words

_LONGEST_LEGAL_FORM = 4
_DIGITS = re.compile(r"\d+")
_REGISTRY_TAG = re.compile(r"( /\s?\w{2,3}/?|/\w{2,3}/)\s*$")
"""Some registers add the state of incorporation, as in Acme Corp /DE/."""
_AFTER_A_SLASH = re.compile(r"(\s*[/\\]\s*[A-Za-z]{2,3})+[\s/\\]*$")
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_NUMERALS = {"x" * (n // 10) + _UNITS[n % 10]: str(n) for n in range(1, 40)}


@lru_cache(maxsize=65536)
def clean_company(cell: str) -> str:
    """Return the folded name without its legal form or filler words: "The Acme Co., Ltd." gives "acme"."""
    folded = _folded(cell)
    if folded.replace(" ", "") in words("placeholders", "company"):
        return ""
    tokens = list(filterfalse(words("companies", "fillers").__contains__, folded.split()))
    while length := _legal_form_ending(tokens):
        del tokens[-length:]
    spelled_out = resource_toml("words/companies")["abbreviations"]
    return " ".join(map(spelled_out.get, tokens, tokens)) or folded


@lru_cache(maxsize=65536)
def with_short_legal_form(cell: str) -> str:
    """Return a name with its legal form cut short and no register's tag after it: "Acme Inc/DE" gives "Acme Inc".

    This is not part of `clean_company`, whose results are stored in the hashes of erased names.
    """
    if "/" in cell or "\\" in cell:
        untagged = _AFTER_A_SLASH.sub("", cell[:300])
        if _legal_form_ending(_shortened(_folded(untagged)).split()):
            cell = untagged
    folded = _folded(cell)
    short = _shortened(folded)
    return cell if short == folded else short


def legal_form(cell: str) -> str:
    """Return the sort of legal form that ends a name, or "". Inc. and Corporation are one sort, and GmbH another."""
    tokens = _folded(cell).split()
    form = "".join(tokens[len(tokens) - _legal_form_ending(tokens) :])
    alike = resource_toml("words/companies")["one_legal_form"]
    return str(next((sort for sort, forms in alike.items() if form in forms.split()), form)).removeprefix("any")


def designators(name: str) -> frozenset[str]:
    """Return the numbers and lone letters in a cleaned name, which tell one of a series from the next."""
    tokens = name.split()
    numbers = [*(each.lstrip("0") for each in _DIGITS.findall(name)), *map(_NUMERALS.get, tokens)]
    letters = (each for each in tokens if len(each) == 1 and each not in _NUMERALS)
    return frozenset(filter(None, (*numbers, *letters)))


def digits_in(name: str) -> str:
    """Return all the digits of a name, run together."""
    return "".join(_DIGITS.findall(name))


def first_letters(name: str) -> str:
    """Return the first letter of each word, run together."""
    return "".join(word[0] for word in name.split())


def _folded(cell: str) -> str:
    return clean_text(_REGISTRY_TAG.sub("", cell[:300]) if "/" in cell else cell[:300])


def _shortened(folded: str) -> str:
    if folded.endswith(_long_legal_forms()):
        ending = next(filter(folded.endswith, _long_legal_forms()))
        return f"{folded.removesuffix(ending)} {resource_toml('words/companies')['long_legal_forms'][ending[1:]]}"
    return folded


@cache
def _long_legal_forms() -> tuple[str, ...]:
    """Return the legal forms that are written out, each after a space, and the longest first."""
    forms = resource_toml("words/companies")["long_legal_forms"]
    return tuple(f" {form}" for form in sorted(forms, key=len, reverse=True))


def _legal_form_ending(tokens: list[str]) -> int:
    """Return how many of the last words are a legal form. The first word never is."""
    if len(tokens) < 2 or tokens[-1] not in _last_words_of_legal_forms():
        return 0
    lengths = range(min(_LONGEST_LEGAL_FORM, len(tokens) - 1), 0, -1)
    return next((length for length in lengths if " ".join(tokens[-length:]) in _legal_forms()), 0)


@cache
def _last_words_of_legal_forms() -> frozenset[str]:
    return frozenset(form.rpartition(" ")[2] for form in _legal_forms())


@cache
def _legal_forms() -> frozenset[str]:
    """Return the folded legal forms, as written with and without their dots."""
    dotted = {fold(term) for terms in terms_by_type.values() for term in terms}
    undotted = {term.replace(" ", "") for term in dotted} | words("companies", "more_legal_forms")
    return frozenset(dotted | undotted) - words("companies", "not_legal_forms")


COMPANY_TYPE = FieldType(key=clean_company)
