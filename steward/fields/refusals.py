"""Finding what may be a refusal, or news of a death, among other words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from steward.fields.text import fold
from steward.support.data_files import resource_toml

_CROSSES = "†✝✞✟"
# After another sign, a cross is what a wrong encoding made of a space or a letter.
_CROSS = re.compile(rf"(?<![^\x00-\x7f])[{_CROSSES}]")
_MAIL_STOP = re.compile(r"\bmail stop (?=\w*\d|\w\b)")  # a part of an address
# In lower case or with a capital, it is a verb or a first name.
_REST_IN_PEACE = re.compile(r"\b(RIP|R\. ?I\. ?P|r\.i\.p)\b")
_LISTS = ("deaths", "refusals", "requests", "hints_of_death")
_NEAR = 2  # words
_FEWER_AT_ONCE = 50


def phrase_in(said: str, name: str) -> re.Match[str] | None:
    """Return where folded text has a phrase of one `in_free_text` list, unless it is denied."""
    return _pattern(name).search(said)


def hints_at_death(text: str) -> bool:
    """Return whether a text has a cross, an RIP, or a word such as "died"."""
    said = fold(text)
    if _CROSS.search(text) or phrase_in(said, "hints_of_death"):
        return True
    # Among capitals, RIP could be anything.
    is_alone = re.fullmatch(r"r ?i ?p( \d+)*", said) is not None and text.strip() != "Rip"
    return is_alone or (not text.isupper() and _REST_IN_PEACE.search(text) is not None)


def is_worded_as_refusal(said: str) -> bool:
    """Return whether a folded clause speaks of mail or contact and says "not wanted", "no more" or "stop"."""
    words = _MAIL_STOP.sub("", said).split()
    if not any(word.startswith(_stems()) for word in words) or not _words("harmless").isdisjoint(words):
        return False
    for place, word in enumerate(words):
        before, after = words[max(place - _NEAR, 0) : place], words[place + 1 : place + 1 + _NEAR]
        if word in _words("stopping") and _words("not").isdisjoint(before):
            return True
        is_denial = word in _words("not") and _words("other_channel").isdisjoint(after[:1])
        if is_denial and not _words("wanted").isdisjoint((*before, *after)):
            return True
    return False


def may_refuse(cells: Sequence[str]) -> list[str]:
    """Return the cells that have the words for a refusal or a death. It is much quicker than reading each."""
    if not _has_the_words("\n".join(cells)):
        return []
    if len(cells) == 1:
        return list(cells)
    step = len(cells) // _FEWER_AT_ONCE + 1
    return [cell for start in range(0, len(cells), step) for cell in may_refuse(cells[start : start + step])]


def _has_the_words(text: str) -> bool:
    said = fold(text)
    found = _key_words().intersection(said.split())
    if any(cross in text for cross in _CROSSES):
        return True
    if any(f" {phrase} " in f" {said} " for word in found for phrase in _phrases_by_word().get(word, ())):
        return True
    is_unwanted = not found.isdisjoint(_words("not")) and not found.isdisjoint(_words("wanted"))
    return (is_unwanted or not found.isdisjoint(_words("stopping"))) and any(stem in said for stem in _stems())


@cache
def _key_words() -> frozenset[str]:
    return frozenset(_phrases_by_word()).union(*map(_words, ("not", "wanted", "stopping")))


@cache
def _phrases_by_word() -> dict[str, list[str]]:
    """Return every phrase that could count, under its longest word."""
    lists = resource_toml("words/consent")
    listed = [*(lists["in_free_text"][name] for name in _LISTS), lists["never"], lists["deceased"], "rip, r i p"]
    found = defaultdict(list)
    for phrase in set(map(fold, ",".join(listed).split(","))):
        found[max(phrase.split(), key=len)].append(phrase)
    return dict(found)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    phrases = sorted(map(fold, resource_toml("words/consent")["in_free_text"][name].split(",")), key=len, reverse=True)
    return re.compile(rf"(?<!not )(?<!never )\b(?:{'|'.join(phrases)})\b")


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(map(fold, resource_toml("words/consent")["wording"][name].split(",")))


@cache
def _stems() -> tuple[str, ...]:
    return tuple(_words("contact_stems"))
