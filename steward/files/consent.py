"""Recognising the columns that say who must not be contacted. When in doubt, a column counts as one."""

import re
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from steward.fields.flags import (
    is_consent_word,
    read_flag,
    says_not_opted_in,
    says_opted_out,
    states_bounce,
    states_refusal,
)
from steward.files.profile import Column
from steward.files.vocabulary import Words, mentions, phrases, spans, without, words_of
from steward.kinds import OPTED_IN, STATUS

_MOST_STATUSES = 300
_LONGEST_STATUS = 4  # words
# Among more values than that, as in a notes column, only a sample and these are looked at.
_STATUS_LIKE = [re.compile(each) for each in ("unsubscribe", "opt(ed)?.?out", "do not (email|contact)")]
# Found inside a word too, for headers run together such as HASOPTEDOUTOFEMAIL.
_OPT_OUT_STEMS = ("optout", "optedout", "unsubscri", "donotemail", "donotcontact", "donotcall", "donotphone", "abmeld")
_OPT_IN_STEMS = ("emailoptin", "marketingoptin", "doubleoptin", "optedin", "consent", "einwilligung", "newsletter")


def consent_named(column: Column) -> str | None:
    """The target for a header that speaks of consent: "note", "date" or "flag" if it is not the consent itself."""
    words = column.words
    refuses = _says(words, "opt_out", _OPT_OUT_STEMS) or any(map(_is_misspelt_unsubscribe, words))
    if not refuses and not _says(words, "opt_in", _OPT_IN_STEMS) and not _asks_for_leave(column):
        return None
    # Yes and no are the consent itself whatever the header adds: "Campaign opt out".
    if _mentions(words, "detail") and not column.is_yes_no:
        return "note"
    if _is_negated(words, refuses):
        refuses = not refuses
    target = _opt_out_for_channel(words)
    if refuses:
        return target
    if column.mostly("date") or (mentions(words, "date") and not column.is_yes_no and not _holds_consent_words(column)):
        return "date"
    return _best_reading(column) if target == "opted_out" else "flag"


def consent_shown(column: Column) -> str | None:
    """The target for a column such as "Status", if its values speak of consent."""
    if not _holds_consent_words(column):
        return None
    target = _opt_out_for_channel(column.words)
    if target == "opted_out":
        # Next week's file may bring any new status, and that must not opt anyone out.
        return STATUS
    return target if _best_reading(column) != OPTED_IN else None


def is_reason_for_opting_out(column: Column) -> bool:
    words = column.words
    is_reason = not {"reason", "reasons", "grund", "motif", "motivo"}.isdisjoint(words)
    return is_reason and _says(words, "opt_out", _OPT_OUT_STEMS) and _opt_out_for_channel(words) == "opted_out"


def _asks_for_leave(column: Column) -> bool:
    """Whether it is a yes/no column such as "Agree to marketing". "Marketing qualified" is not one."""
    others = column.words
    for name in ("topic", "asking", "negation"):
        others = without(others, name, "consent")
    return not others and _mentions(column.words, "topic") and column.is_yes_no


def _holds_consent_words(column: Column) -> bool:
    """Looks at every value, since one person in thousands may have unsubscribed."""
    statuses = _statuses(column)
    # "Active" and "Declined" are consent words too, but alone they are as likely to be about something else.
    if any(is_consent_word(status) and _speaks_of_consent(status) for status in statuses):
        return True
    # In free text, "asked how to unsubscribe" is no status.
    return any(
        states_refusal(status) or states_bounce(status)
        for status in statuses
        if len(status.split()) <= _LONGEST_STATUS or ";" in status
    )


def _best_reading(column: Column) -> str:
    """Read as an opt-out, every unknown value suppresses. Read as an opt-in, only a known refusal does.

    So the first is right when it suppresses nothing but refusals, and the second for a mix such as "Lead, Opted out".
    """
    statuses = _statuses(column)
    if not any(map(_states_refusal, statuses)) or any(read_flag(status) is not None for status in statuses):
        return OPTED_IN
    suppressed = [status for status in statuses if says_opted_out(status)]
    is_right = all(_states_refusal(status) or _is_not_mailable(status) for status in suppressed)
    return "opted_out" if is_right else OPTED_IN


def _statuses(column: Column) -> set[str]:
    statuses: set[str] = set()
    telling: set[str] = set()
    for batch in column.batches():
        cells = set(batch) if len(statuses) <= _MOST_STATUSES else batch
        if len(statuses) <= _MOST_STATUSES:
            statuses.update(filter(None, map(str.strip, cells)))
        text = "\n".join(cells).lower()
        if any(pattern.search(text) for pattern in _STATUS_LIKE):
            telling.update(cell.strip() for cell in cells if any(each.search(cell.lower()) for each in _STATUS_LIKE))
    return statuses if len(statuses) <= _MOST_STATUSES else {*telling, *column.sample}


def _speaks_of_consent(status: str) -> bool:
    return _mentions(words_of(status), "opt_out") or _mentions(words_of(status), "opt_in")


def _states_refusal(status: str) -> bool:
    """Whether a value begins with an opt-out, as "Unsubscribed - complaint" does."""
    return any(start == 0 for start, _ in spans(words_of(status), phrases("consent", "opt_out")))


def _is_not_mailable(status: str) -> bool:
    return says_not_opted_in(status) or "".join(words_of(status)) in phrases("consent", "not_mailable")


def _is_misspelt_unsubscribe(word: str) -> bool:
    return word.startswith("un") and Levenshtein.distance(word, "unsubscribed") <= 2


def _opt_out_for_channel(words: Words) -> str:
    # "Contact" names every channel in "Do not contact", but only the record in "Contact: Do Not Call".
    names_email = _mentions(tuple(word for word in words if word != "contact"), "email_channel")
    if names_email:
        return "opted_out"
    if _mentions(words, "phone_channel") or re.search("not(call|phone)|phoneopt", "".join(words)):
        return "do_not_call"
    return "flag" if _mentions(words, "other_channel") or "fax" in "".join(words) else "opted_out"


def _is_negated(words: Words, refuses: bool) -> bool:
    if refuses:
        pairs = set(pairwise(words))
        return ("not", "unsubscribed") in pairs or {("not", "opted"), ("opted", "out")} <= pairs
    # In "Newsletter yes/no" and "Consent No", the "no" denies nothing.
    if words[-1] == "no" or {"yes", "no"} <= set(words):
        return False
    return _mentions(without(words, "opt_in", "consent"), "negation")


def _says(words: Words, name: str, stems: tuple[str, ...]) -> bool:
    return _mentions(words, name) or any(stem in word for word in words for stem in stems)


def _mentions(words: Words, name: str) -> bool:
    return mentions(words, name, "consent")
