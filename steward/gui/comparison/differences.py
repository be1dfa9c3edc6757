"""Which characters of one value differ from another's."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

Span = tuple[int, int]
_WORD = re.compile(r"[^\W_]+")
_SIMILAR_ENOUGH = 0.75
_LONGEST_COMPARED = 300


@lru_cache(maxsize=256)
def differing_spans(text: str, reference: str) -> tuple[Span, ...]:
    """Return the words that differ, or the letters where only the spelling does. Ignore case and punctuation."""
    ours, theirs = (list(_WORD.finditer(each[:_LONGEST_COMPARED])) for each in (text, reference))
    our_words, their_words = ([word[0].casefold() for word in each] for each in (ours, theirs))
    spans = []
    for change, start, end, their_start, their_end in SequenceMatcher(None, our_words, their_words).get_opcodes():
        if change in ("replace", "delete"):
            spans += _within(ours[start:end], "".join(their_words[their_start:their_end]))
    return tuple(_joined(spans, text))


def _within(words: list[re.Match[str]], reference: str) -> list[Span]:
    letters = [(position, word.string[position].casefold()) for word in words for position in range(*word.span())]
    matcher = SequenceMatcher(None, [letter for _, letter in letters], list(reference), autojunk=False)
    if matcher.ratio() < _SIMILAR_ENOUGH:
        return [word.span() for word in words]
    return [
        (position, position + 1)
        for change, start, end, _, _ in matcher.get_opcodes()
        if change != "equal"
        for position, _ in letters[start:end]
    ]


def _joined(spans: list[Span], text: str) -> list[Span]:
    joined: list[Span] = []
    for start, end in spans:
        if joined and not text[joined[-1][1] : start].strip(" "):
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined
