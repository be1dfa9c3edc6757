"""Giving capitals to what was written all in capitals or all in small letters. Mixed case is someone's choice."""

import re
from functools import cache

from steward.fields.text import fold, single_spaced
from steward.support.data_files import resource_toml, words

_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+")
_WORD_OR_CODE = re.compile(r"[\w\u0300-\u036f]+(?:[&'’][\w\u0300-\u036f]+)*")
_NOT_A_NAME = re.compile(r"[@\d]|://")
_AN_ADDRESS = re.compile(r"@|://|\w\w\.[a-z]{2,}\b", re.IGNORECASE)
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_VOWEL = re.compile("[aeiouy]")
_SYLLABLE = re.compile("[^aeiou][aeiouy][^aeiou]")
_LONGEST_ACRONYM = 4


def person_name(value: str, field: str) -> str | None:
    """Return a name, or the part of one that `field` holds, as in McDonald and van der Berg. None if it is no name."""
    if _is_mixed(value):
        return single_spaced(value)
    if _NOT_A_NAME.search(value):
        return None
    text = single_spaced(value.lower())
    first_word = fold(text).partition(" ")[0]

    def cased(found: re.Match[str]) -> str:
        word, before, after = found[0], text[: found.start()], text[found.end() :]
        is_surname = field == "last_name" or (field == "full_name" and (bool(before) or "," in after))
        if (field == "name_suffix" or (is_surname and before and not after.strip("."))) and word in _fixed("suffixes"):
            return _fixed("suffixes")[word]
        if before[-1:] in ("'", "’") and before[-3:-1].isalpha() and len(before) > 2 and not is_surname:
            return word  # as in Ka'iulani, but not D'Arcy
        if is_surname and after[:1] == " " and first_word not in words("capitals", "names_before_van"):
            follows_one = before.strip().rpartition(" ")[2] in words("capitals", "particles")
            if word in words("capitals", "particles") or (follows_one and word in words("capitals", "articles")):
                return word
        is_initials = len(word) == 2 and word.isascii() and (word[1] == "j" or not _VOWEL.search(word))
        if is_initials and not is_surname and word not in words("capitals", "short_forms"):
            return word.upper()
        return _capitalised(word, is_surname)

    return _WORD.sub(cased, text)


def phrase(value: str, field: str) -> str | None:
    """Return a company, city or title with capitals, and its acronyms kept. None where that cannot be told."""
    text = single_spaced(value)
    if _is_mixed(text):
        return text
    if _AN_ADDRESS.search(text):
        return None
    count, is_upper = len(_WORD_OR_CODE.findall(text)), text.isupper()
    is_short = count == 1 and len(text) <= _LONGEST_ACRONYM - (field != "company")
    if is_short and fold(text) not in words("capitals", "acronyms") | words("capitals", "short_forms"):
        return text if is_upper else None

    def cased(found: re.Match[str]) -> str:
        written, word = found[0], found[0].lower()
        is_inside = found.start() > 0 and bool(_WORD_OR_CODE.search(text, found.end()))
        if word in _fixed("spellings"):
            return _fixed("spellings")[word]
        if _ORDINAL.fullmatch(word) or (is_inside and word in words("capitals", "small_words")):
            return word
        if _is_acronym(word, may_be_unlisted=is_upper and field != "city"):
            return written.upper()
        head, mark, tail = re.split("(['’]|$)", word, maxsplit=1)
        return _capitalised(head, False) + mark + (tail.capitalize() if len(head) == 1 and len(tail) > 2 else tail)

    return _WORD_OR_CODE.sub(cased, text)


def _is_acronym(word: str, may_be_unlisted: bool) -> bool:
    if word in words("capitals", "acronyms") or "&" in word or any(map(str.isdigit, word)):
        return True
    if not word.isascii() or any(word in words("capitals", each) for each in ("short_forms", "small_words", "short")):
        return False
    return not _VOWEL.search(word) or (may_be_unlisted and len(word) < _LONGEST_ACRONYM and not _SYLLABLE.match(word))


def _capitalised(word: str, is_surname: bool) -> str:
    if word.startswith("mc") and len(word) > 3:
        return "Mc" + word[2:].capitalize()
    if is_surname and word.startswith("mac") and word[3:] in words("capitals", "after_mac"):
        return "Mac" + word[3:].capitalize()
    return word.capitalize().replace("I\u0307", "İ").replace("i\u0307", "i")


def _is_mixed(text: str) -> bool:
    # ß has no capital in common use, so it says nothing of the rest.
    letters = text.replace("ß", "")
    return not (letters.isupper() or letters.islower())


@cache
def _fixed(name: str) -> dict[str, str]:
    return {each.lower(): each for each in resource_toml("words/capitals")[name].split()}
