"""Reading a job title's seniority and department. What the word lists do not settle is left blank."""

import re
from functools import cache, lru_cache

from steward.fields.text import fold
from steward.support.data_files import resource_toml, words

_INITIALS = re.compile(r"\b(?:[A-Za-z]\.){2,}")
_LONGEST_PHRASE = 4
_END = "$"
_CHIEF_OFFICER = re.compile(r"\bchief (\w+ ){1,4}officer\b")


def title_words(title: str) -> list[str]:
    """Return a title's words folded, with abbreviations written out: "Sr. Mgr" gives "senior" and "manager"."""
    long_forms = resource_toml("words/titles")["abbreviations"] | resource_toml("words/roles")["abbreviations"]
    folded = fold(_INITIALS.sub(lambda found: found[0].replace(".", "") + " ", title[:300]))
    return " ".join(long_forms.get(word, word) for word in folded.split()).split()


@lru_cache(maxsize=65536)
def seniority(title: str) -> str:
    """Return the highest level that a title names, or ""."""
    found = _named_in(title, "seniority")
    return next((level for level in resource_toml("words/roles")["seniority"] if level in found), "")


@lru_cache(maxsize=65536)
def department(title: str) -> str:
    """Return the one department that a title names, or "" if it names none or several."""
    found = _named_in(title, "department") - {""}
    found = found - words("roles", "gives_way") or found
    return found.pop() if len(found) == 1 else ""


def _named_in(title: str, table: str) -> set[str]:
    """Return what the title's phrases stand for. A longer phrase hides its words, as "vice president" does."""
    left, found, phrases = [*title_words(title), _END], set[str](), _phrases(table)
    text = f" {' '.join(left)} "
    if any(f" {each} " in text for each in _listed(resource_toml("words/roles")["not_their_own"])):
        return found
    if table == "seniority" and _CHIEF_OFFICER.search(text):
        left.insert(0, "cxo")
    while left:
        starts = (" ".join(left[:length]) for length in range(_LONGEST_PHRASE, 0, -1))
        phrase = next((each for each in starts if each in phrases), left[0])
        found.add(phrases.get(phrase, ""))
        del left[: phrase.count(" ") + 1]
    return found


@cache
def _phrases(table: str) -> dict[str, str]:
    roles = resource_toml("words/roles")
    meanings = roles[table] | {"": roles[f"no_{table}"]}
    return {phrase: meaning for meaning, listed in meanings.items() for phrase in _listed(listed)}


def _listed(text: str) -> list[str]:
    return [" ".join(each.split()) for each in text.split(",")]
