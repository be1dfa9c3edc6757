"""The names of companies and places."""

from functools import cache, lru_cache
from itertools import filterfalse

from cleanco.termdata import terms_by_type

from steward.fields.text import clean_text, fold
from steward.shipped import resource_toml, words

_LONGEST_LEGAL_FORM = 4


@lru_cache(maxsize=65536)
def clean_company(cell: str) -> str:
    """The folded name without its legal form or filler words: "The Acme Co., Ltd." gives "acme"."""
    folded = clean_text(cell[:300])
    if folded.replace(" ", "") in words("placeholders", "company"):
        return ""
    tokens = list(filterfalse(words("companies", "fillers").__contains__, folded.split()))
    while length := _legal_form_ending(tokens):
        del tokens[-length:]
    spelled_out = resource_toml("words/companies")["abbreviations"]
    return " ".join(map(spelled_out.get, tokens, tokens)) or folded


def first_letters(name: str) -> str:
    return "".join(word[0] for word in name.split())


def _legal_form_ending(tokens: list[str]) -> int:
    """How many of the last words are a legal form. The first word never is."""
    if len(tokens) < 2 or tokens[-1] not in _last_words_of_legal_forms():
        return 0
    lengths = range(min(_LONGEST_LEGAL_FORM, len(tokens) - 1), 0, -1)
    return next((length for length in lengths if " ".join(tokens[-length:]) in _legal_forms()), 0)


@cache
def _last_words_of_legal_forms() -> frozenset[str]:
    return frozenset(form.rpartition(" ")[2] for form in _legal_forms())


@cache
def _legal_forms() -> frozenset[str]:
    """With and without their dots."""
    dotted = {fold(term) for terms in terms_by_type.values() for term in terms}
    undotted = {term.replace(" ", "") for term in dotted} | words("companies", "more_legal_forms")
    return frozenset(dotted | undotted) - words("companies", "not_legal_forms")
