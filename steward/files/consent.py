"""Recognising the columns that say who must not be contacted. When in doubt, a column counts as one."""

from steward.fields.flags import is_consent_word, says_opted_out
from steward.files.profile import Column
from steward.files.vocabulary import Words, mentions, phrases, without, words_of
from steward.kinds import OPTED_IN

_MOST_STATUSES = 300
# Found inside a word too, for headers run together such as HASOPTEDOUTOFEMAIL.
_OPT_OUT_STEMS = ("optout", "optedout", "unsubscri", "donotemail", "donotcontact", "donotcall", "abmeld")
_OPT_IN_STEMS = ("emailoptin", "marketingoptin", "doubleoptin", "optedin", "consent", "einwilligung", "newsletter")


def consent_named(column: Column) -> str | None:
    """The target for a header that speaks of consent. It is "note", "date" or "flag" if it is not the consent itself."""
    words = column.words
    refuses = _says(words, "opt_out", _OPT_OUT_STEMS)
    if not refuses and not _says(words, "opt_in", _OPT_IN_STEMS):
        return None
    if _mentions(words, "detail") and not (column.is_yes_no and refuses and _mentions(words, "email_channel")):
        return "note"
    if _is_negated(words, refuses):
        refuses = not refuses
    if refuses:
        return _opt_out_for_channel(words)
    if column.mostly("date") or (mentions(words, "date") and not column.is_yes_no and not _holds_consent_words(column)):
        return "date"
    return OPTED_IN if _opt_out_for_channel(words) == "opted_out" else "flag"


def consent_shown(column: Column) -> str | None:
    """The target for a column such as "Status", if its values speak of consent."""
    if _mentions(column.words, "detail") and not mentions(column.words, "bookkeeping"):
        return None
    if not _holds_consent_words(column):
        return None
    target = _opt_out_for_channel(column.words)
    # An opt-out column counts every value it does not know, so other statuses ("Lead") call for an opt-in column.
    if all(map(_is_read_rightly_as_opt_out, set(column.values))):
        return target
    return OPTED_IN if target == "opted_out" else None


def _holds_consent_words(column: Column) -> bool:
    """Looks at every value, since one person in thousands may have unsubscribed."""
    statuses = set(column.values)
    if len(statuses) > _MOST_STATUSES:
        return False
    # "Active" and "Declined" are consent words too, but alone they are as likely to be about something else.
    return any(
        is_consent_word(status) and (_mentions(words := words_of(status), "opt_out") or _mentions(words, "opt_in"))
        for status in statuses
    )


def _is_read_rightly_as_opt_out(status: str) -> bool:
    words = words_of(status)
    if "".join(words) in phrases("consent", "not_mailable") or _mentions(words, "opt_out"):
        return True
    return is_consent_word(status) or (not says_opted_out(status) and "".join(words) not in ("no", "false", "0"))


def _opt_out_for_channel(words: Words) -> str:
    # "Contact" names every channel in "Do not contact", but only the record in "Contact: Do Not Call".
    names_email = _mentions(tuple(word for word in words if word != "contact"), "email_channel")
    if names_email:
        return "opted_out"
    if _mentions(words, "phone_channel") or "donotcall" in "".join(words):
        return "do_not_call"
    return "flag" if _mentions(words, "other_channel") or "fax" in "".join(words) else "opted_out"


def _is_negated(words: Words, refuses: bool) -> bool:
    if refuses:
        return any(
            word == "not" and after in ("opted", "unsubscribed") for word, after in zip(words, words[1:], strict=False)
        )
    if {"yes", "no"} <= set(words):
        return False
    return _mentions(without(words, "opt_in", "consent"), "negation")


def _says(words: Words, name: str, stems: tuple[str, ...]) -> bool:
    return _mentions(words, name) or any(stem in word for word in words for stem in stems)


def _mentions(words: Words, name: str) -> bool:
    return mentions(words, name, "consent")
