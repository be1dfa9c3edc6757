"""Recognising the columns that say who must not be contacted. When in doubt, a column counts as one."""

import re
from collections import ChainMap
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from steward.fields.consent import (
    A_DATE,
    BLANK,
    CUSTOMER,
    DECEASED,
    MAILING_STATUS,
    ON_HOLD,
    OPPORTUNITY,
    OPTED_IN,
    STANDING,
    STATUS,
    UNCLEAR,
    Meaning,
    consent_key,
    is_sales_stage,
    mailing_meaning,
    plain_meaning,
    usual_meaning,
)
from steward.fields.flags import read_flag
from steward.fields.refusals import may_refuse
from steward.files.columns.profile import Column
from steward.files.vocabulary import Words, mentions, phrases, without, without_phrases, words_of

_MOST_STATUSES = 300
_MOST_CODES = 5
_MOST_TYPES = 20
# Found inside a word too, for headers run together such as HASOPTEDOUTOFEMAIL, and for compounds.
_OPT_OUT_STEMS = (
    *("optout", "optedout", "unsubscri", "donotemail", "donotcontact", "donotcall", "donotphone", "blacklisted"),
    *("abmeld", "werbesperr", "widerspruch", "afmeld", "avmeld", "avregistr", "kielto"),
)
_OPT_IN_STEMS = (
    *("emailoptin", "marketingoptin", "doubleoptin", "optedin", "consent", "newsletter", "einwilligung", "zustimmung"),
    *("toestemming", "nieuwsbrief", "samtyck", "samtykk", "nyhetsbrev", "nyhedsbrev", "suostumus"),
)


def consent_by_header(column: Column) -> str | None:
    """Return the target for a header about consent, or None.

    It is "note", "date" or "flag" for a column that is not the consent itself.
    """
    words = column.words
    if target := _state_by_header(column):
        return target
    refuses = _names_refusal(words)
    if not speaks_of_consent(column.header) and not _asks_for_permission(column):
        return None
    # Yes and no are the consent itself whatever the header adds: "Campaign opt out".
    if _mentions(words, "detail") and column.share(_is_an_answer) <= 0.5:
        return "note"
    if not refuses and _is_a_counter(column):
        return "note"
    if _is_vague(column):
        return None
    target = "flag" if _is_about_post(column) else _opt_out_for_channel(words)
    if not refuses and _mentions(words, "lacking") and column.is_yes_no:
        return ON_HOLD if target == "opted_out" else "flag"
    if refuses != _is_negated(words, refuses):
        return ON_HOLD if target == "opted_out" and _mentions(words, "until") else target
    is_clear = refuses or not _unknown_words(words)
    if mentions(words, "date") and _holds_only_dates(column):
        return "date" if is_clear or target != "opted_out" or _mentions(words, "lacking") else MAILING_STATUS
    if target != "opted_out":
        return "flag"
    # "Subscribed" says which way round it is. A yes does not.
    return OPTED_IN if is_clear or Meaning.MAY_MAIL in map(plain_meaning, column.sample) else UNCLEAR


def consent_by_values(column: Column, names_a_field: bool) -> str | None:
    """Return the target for a column such as "Status" if its values are about consent, or None.

    A column whose header names a field is taken only if most of its values are.
    """
    words, mailing_share = column.words, column.share(mailing_meaning)
    if (names_a_field and mailing_share <= 0.5) or column.mostly("email", "phone", "website", "profile"):
        return None
    statuses = _statuses(column)
    is_named = _mentions(words, "mailing_status") and not _mentions(words, "detail")
    has_mailers_words = any(map(_is_a_mailers_word, statuses))
    if is_named:
        is_mailers = has_mailers_words or Meaning.NOTHING not in map(mailing_meaning, statuses)
    else:
        is_bare = not without(without(words, "status", "consent"), "subscriber", "consent")
        is_beside_a_mailer = is_bare and any(_mentions(words_of(each), "of_a_mailer") for each in column.table.headers)
        # "Pending" and "Expired" count towards it only beside an "Active", and not in a "Membership status".
        has_both_sorts = is_bare and Meaning.MAY_MAIL in map(mailing_meaning, statuses)
        share = mailing_share if has_both_sorts or is_beside_a_mailer else column.share(plain_meaning)
        is_other = _mentions(words, "sales") or _mentions(words, "other_subject") or any(map(is_sales_stage, statuses))
        is_mailers = (has_mailers_words or is_beside_a_mailer) and share >= 0.5 and not is_other
    if not is_mailers and not any(_counts_among_tags(column, status) for status in statuses):
        return None
    if (target := _opt_out_for_channel(words)) != "opted_out":
        return target if is_mailers else None
    # Where some rows say "Subscribed", a blank is no yes. Where they say only "Bounced", it is nothing.
    has_a_yes = Meaning.MAY_MAIL in map(mailing_meaning if is_named else plain_meaning, statuses)
    return (OPTED_IN if has_a_yes else MAILING_STATUS) if is_mailers else STATUS


def names_customers(column: Column) -> bool:
    """Return whether a column sorts companies into a few types, of which one is "Customer", whatever its header."""
    if mentions(column.words, "somebody_else") or _mentions(column.words, "not_a_type"):
        return False
    types = _statuses(column)
    return len(types) <= _MOST_TYPES and any(usual_meaning(STANDING, "", each) == Meaning.CUSTOMER for each in types)


def speaks_of_consent(header: str) -> bool:
    """Return whether a header names an opt-out or an opt-in."""
    words = words_of(header)
    return _names_refusal(words) or _says(words, "opt_in", _OPT_IN_STEMS)


def is_reason_for_opting_out(column: Column) -> bool:
    """Return whether a header is like "Unsubscribe reason"."""
    words = column.words
    is_reason = not {"reason", "reasons", "grund", "motif", "motivo"}.isdisjoint(words)
    return is_reason and _says(words, "opt_out", _OPT_OUT_STEMS) and _opt_out_for_channel(words) == "opted_out"


def _state_by_header(column: Column) -> str | None:
    """Return the target for a header that says that someone is dead, on hold, a customer or in a deal."""
    words, whole = column.words, "".join(column.words)
    if mentions(words, "somebody_else") or _mentions(words, "detail"):
        return None
    if _mentions(words, "deceased") or whole == "dead":
        return "flag" if _mentions(words, "negation") else DECEASED
    if _mentions(words, "on_hold") or whole in phrases("consent", "on_hold_alone"):
        return ON_HOLD if not mentions(words, "date") or _mentions(words, "until") or "on" in words else "date"
    if whole in phrases("consent", "customer") and column.is_yes_no:
        return CUSTOMER
    return OPPORTUNITY if _mentions(words, "opportunity") and (column.is_yes_no or column.mostly("number")) else None


def _asks_for_permission(column: Column) -> bool:
    """Return whether it is a yes/no column such as "Agree to marketing". "Marketing qualified" is not one."""
    others = column.words
    for name in ("topic", "asking", "negation"):
        others = without(others, name, "consent")
    return not others and _mentions(column.words, "topic") and column.share(_is_an_answer) >= 0.3


def _is_vague(column: Column) -> bool:
    rest = without(column.words, "vague", "consent")
    is_placed = speaks_of_consent(" ".join(rest)) or any(_mentions(rest, each) for each in ("topic", "email_channel"))
    is_understood = any(
        _is_an_answer(each) or consent_key(each) == A_DATE or mailing_meaning(each) for each in column.sample
    )
    return rest != column.words and not is_placed and not is_understood


def _is_about_post(column: Column) -> bool:
    """Return whether a column is about letters, as "Do Not Mail" is beside "Do Not Email"."""
    headers = {"".join(words_of(header)) for header in column.table.headers}
    return "".join(column.words) in ("donotmail", "nomail") and not headers.isdisjoint(("donotemail", "noemail"))


def _is_an_answer(value: str) -> bool:
    return read_flag(value) is not None or plain_meaning(value) is not None


def _is_a_counter(column: Column) -> bool:
    numbers = {int(value) for value in column.sample if value.isdecimal() and len(value) < 5}
    is_named = _mentions(column.words, "counter") and not any(map(plain_meaning, column.sample))
    return is_named or (len(numbers) > _MOST_CODES and column.mostly("number"))


def _holds_only_dates(column: Column) -> bool:
    words = [each for each in _statuses(column) if consent_key(each) not in (A_DATE, BLANK)]
    return not words or (column.mostly("date") and not any(map(_is_an_answer, words)))


def _is_a_mailers_word(status: str) -> bool:
    """Return whether only a mailing tool would give a status. "Active" and "Deceased" could come from anywhere."""
    meaning = plain_meaning(status)
    return speaks_of_consent(status) if meaning == Meaning.MAY_MAIL else meaning not in (None, Meaning.DECEASED)


def _counts_among_tags(column: Column, status: str) -> bool:
    """Return whether a tag bears on consent. A bounced payment does not, nor does a spouse's death."""
    meaning, words = usual_meaning(STATUS, column.header, status), column.words
    if meaning in (Meaning.NOTHING, Meaning.NEVER, None):
        return meaning != Meaning.NOTHING and not (meaning is None and mentions(words, "somebody_else"))
    is_theirs = not mentions(words, "somebody_else") and not _mentions(words, "other_subject")
    return is_theirs and (meaning == Meaning.DECEASED or _mentions(words, "status"))


def _statuses(column: Column) -> set[str]:
    """Return a column's distinct values, from every row, since one person in thousands may have unsubscribed.

    Of very many values, as in a notes column, only a sample and those that mention a refusal are kept.
    """
    statuses: set[str] = set()
    for batch in (list(set(cells)) for cells in column.batches()):
        if len(statuses) <= _MOST_STATUSES and len(more := statuses.union(map(str.strip, batch))) <= _MOST_STATUSES:
            statuses = more
        else:
            statuses.update(column.sample, map(str.strip, may_refuse(batch)))
    return statuses - {""}


def _unknown_words(words: Words) -> list[str]:
    """Return the words of an opt-in header that might turn it round, or make it about something else."""
    lists = ("opt_in", "topic", "asking", "email_channel", "phone_channel", "neutral")
    unknown = without_phrases(words, ChainMap(*(phrases("consent", name) for name in lists)))
    stems = (*phrases("consent", "neutral_stems"), *_OPT_IN_STEMS)

    def is_neutral(word: str) -> bool:
        # In a compound such as "Werbeeinwilligung", what comes before the consent must be neutral too.
        parts = re.split("|".join(sorted(_OPT_IN_STEMS, key=len, reverse=True)), word)
        return all(
            (len(part) <= 3 and not _mentions((part,), "may_reverse"))
            or part.startswith(stems)
            or _mentions((part,), "neutral")
            for part in parts
        )

    others = without(without(unknown, "date"), "person")
    return [word for word in others if not word.isdigit() and not is_neutral(word)]


def _names_refusal(words: Words) -> bool:
    is_misspelt = (word.startswith("un") and Levenshtein.distance(word, "unsubscribed") <= 2 for word in words)
    return _says(words, "opt_out", _OPT_OUT_STEMS) or any(is_misspelt)


def _opt_out_for_channel(words: Words) -> str:
    if _mentions(words, "not_our_mail"):
        return "flag"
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
    # In "Newsletter yes/no", "Consent No" and the Portuguese "Inscrito no boletim", the "no" denies nothing.
    is_a_choice = any(read_flag(one) and read_flag(other) is False for one, other in pairwise(words))
    others = without(words, "opt_in", "consent")
    denying = (word for word in others if read_flag(word) is None or not (is_a_choice or word == words[-1]))
    return _mentions(tuple(word for word in denying if word != "no" or words[0] == "no"), "negation")


def _says(words: Words, name: str, stems: tuple[str, ...]) -> bool:
    return _mentions(words, name) or any(stem in word for word in words for stem in stems)


def _mentions(words: Words, name: str) -> bool:
    return mentions(words, name, "consent")
