"""What a value in a consent column usually means. A value that is not known has no meaning, and is never a yes."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache, lru_cache

from steward.fields.dates import is_date
from steward.fields.field_type import FieldType
from steward.fields.flags import word_key, yes_or_no
from steward.fields.refusals import hints_at_death, is_worded_as_refusal, phrase_in
from steward.fields.text import BLANKS, fold
from steward.support.data_files import resource_toml
from steward.support.errors import StewardError

# The types of column that are read for consent.
OPTED_IN, UNCLEAR, MAILING_STATUS, STATUS = "opted_in", "consent", "mailing_status", "status"
ON_HOLD, DECEASED, CUSTOMER, OPPORTUNITY = "on_hold", "deceased", "customer", "opportunity"
STANDING = "standing"


class Meaning(StrEnum):
    """What a value in a consent column says about writing to someone, the strictest first."""

    DECEASED = "deceased"
    NEVER = "never"
    BOUNCED = "bounced"
    NOT_NOW = "not-now"
    DISQUALIFIED = "disqualified"
    COMPETITOR = "competitor"
    CUSTOMER = "customer"
    OPPORTUNITY = "opportunity"
    NEEDS_A_YES = "needs-a-yes"
    """As a blank opt-in does, from any of the person's records."""
    MAY_MAIL = "may-mail"
    NOTHING = "nothing"


_PERMANENT = (Meaning.DECEASED, Meaning.NEVER, Meaning.BOUNCED)
_STANDINGS = (Meaning.DISQUALIFIED, Meaning.COMPETITOR, Meaning.CUSTOMER, Meaning.OPPORTUNITY)
BLANK, A_DATE = "", "(a date)"
LONGEST_VALUE = 200

_MEANINGS_OF_YES_AND_NO = {
    "opted_out": (Meaning.NEVER, Meaning.MAY_MAIL),
    "do_not_call": (Meaning.NEVER, Meaning.NOTHING),
    "email_bounced": (Meaning.BOUNCED, Meaning.NOTHING),
    OPTED_IN: (Meaning.MAY_MAIL, Meaning.NEVER),
    ON_HOLD: (Meaning.NOT_NOW, Meaning.NOTHING),
    DECEASED: (Meaning.DECEASED, Meaning.NOTHING),
    CUSTOMER: (Meaning.CUSTOMER, Meaning.NOTHING),
    OPPORTUNITY: (Meaning.OPPORTUNITY, Meaning.NOTHING),
}
_DATE_IN_TEXT = re.compile(r"(?:\b(?:on|am|le) )?\b\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[T ]\d\d?:\d\d[\d:.]*Z?)?")
# What databases and spreadsheets write for no date.
_NO_DATE = re.compile(
    r"(0{1,4}([-/.]0{1,4}){2}|0{8}|0?[01][-/.]0?[01][-/.](0001|1753|1900|1970)|(0001|1753|1900|1970)-01-0[01]"
    r"|1899-12-3[01]|1969-12-31|3[01][-/.]12[-/.](1899|1969|9999)|12/3[01]/(1899|1969|9999)|9999-12-31)([T ].*)?"
)
_BETWEEN_PARTS = re.compile(r"[,;|:()\[\]{}\n\"]| [-–—/] ")
_SENTENCE_END = re.compile(r"[.!?]\s")
_OTHER_CHANNEL = re.compile(r"(?<!by )(?<!via )(?<!the )(?<!phone )\b(sms|texts?|calls?|phone|fax|post)\b|resubscribed")
_ABOUT_EMAIL = re.compile(r"\be ?mails?\b")
_ADDRESS = re.compile(r"\S*(@|\w\.\w+/)\S*")
_WHEN_OR_HOW = re.compile(r"( \d+)*| (by|via|on|in|since|per|am|le)( \w+){1,3}")
_LONGEST_STATUS = 4  # words
_SMTP_CODE = re.compile(r"(?<![\d.])([45])\.(\d)\.(\d{1,3})(?![\d.]*\d)")
_REASON_HEADER = re.compile(r"reason|cause|grund|motif|motivo|raison|reden")
# Shopify's "no" is also everyone who was never asked, and a double opt-in's is everyone who has yet to confirm.
_HEADER_WHERE_NO_IS_NOT_NOW = re.compile(r"^accepts|double|confirm")
_STAGE_HEADER = re.compile(r"stage|status|statut|estado|type|typ$|tipo|phase|etape|etapa|relationship")


def meaning_called(name: str) -> Meaning:
    """Return the meaning of that name, however it is spelled. Raise `StewardError` if there is none."""
    for meaning in Meaning:
        if word_key(meaning) == word_key(name):
            return meaning
    raise StewardError(f"There is no meaning called “{name}”. Choose from {', '.join(Meaning)}.")


@lru_cache(maxsize=4096)
def consent_key(cell: str) -> str:
    """Return what the spellings of one value share. All blanks are `BLANK`, and all dates `A_DATE`."""
    text = cell.strip()[:LONGEST_VALUE]
    if text == "\\N" or _NO_DATE.fullmatch(text) or word_key(text) in _keys_listed("", "blank"):
        return BLANK
    if text == A_DATE or (not _is_a_code(text) and is_date(text)):
        return A_DATE
    return word_key(_DATE_IN_TEXT.sub("", text)) or word_key(text)


def usual_meaning(target: str, header: str, cell: str) -> Meaning | None:
    """Return what a cell means in a column that is mapped to `target`, or None if only the steward can say."""
    key, header = consent_key(cell), word_key(header)
    if key == BLANK:
        return {OPTED_IN: Meaning.NEEDS_A_YES, UNCLEAR: None}.get(target, Meaning.NOTHING)
    if target == STATUS:
        return _strictest([_meaning_of_tag(header, part) for part in _parts(cell)])
    if target == STANDING:
        return _standing(cell) or _strictest(list(map(_standing, _parts(cell))) or [None])
    if meaning := _meaning_of_word(target, header, key):
        return meaning
    if target == "email_bounced" and is_passing_failure(cell):
        return Meaning.NOTHING
    if target in ("opted_out", "email_bounced") and _REASON_HEADER.search(header):
        return _MEANINGS_OF_YES_AND_NO[target][0]  # there is a reason only for what happened
    if target in (CUSTOMER, OPPORTUNITY):
        return Meaning.NOTHING
    return _strictest([_meaning_of_word(target, header, consent_key(part)) for part in _parts(cell)] or [None])


@lru_cache(maxsize=4096)
def says_opted_out(cell: str) -> bool:
    """Return whether a cell under a header such as "Opted out" is anything but a blank or a known no."""
    return usual_meaning("opted_out", "", cell) not in (Meaning.MAY_MAIL, Meaning.NOTHING)


def is_passing_failure(text: str) -> bool:
    """Return whether a delivery failure is about the message, the sender or the moment, and so is no bounce."""
    code, said = _SMTP_CODE.search(text), fold(text[:1000])
    if code and (code[1] == "4" or code[2] == "1"):
        return code[1] == "4"
    if _pattern_of("bounces", "no_such_address").search(said):
        return False
    by_code = code[2] in "3567" or code[0] == "5.2.2" if code else re.match(r"4\d\d\b", said) is not None
    return by_code or _pattern_of("bounces", "passing").search(said) is not None


def plain_meaning(cell: str) -> Meaning | None:
    """Return the meaning of a value that is clear under any header, such as "Unsubscribed"."""
    return _meanings("").get(consent_key(cell))


def mailing_meaning(cell: str) -> Meaning | None:
    """Return the meaning of a value that is clear as a mailer's status, such as "Pending"."""
    return plain_meaning(cell) or _meanings("in_a_mailing_column").get(consent_key(cell))


def is_sales_stage(cell: str) -> bool:
    """Return whether a cell names a stage in selling, such as "Customer"."""
    return consent_key(cell) in _meanings("stages")


def gives_a_standing(header: str, cells: Iterable[str]) -> bool:
    """Return whether a company's column says what it is to the team, as "Account Type" does."""
    key = word_key(header)
    if key in _keys_listed("standing_headers", "vague"):
        return any(_standing(each) in _STANDINGS or consent_key(each) == "prospect" for each in cells)
    return key in _keys_listed("standing_headers", "clear")


def _standing(cell: str) -> Meaning | None:
    key = consent_key(cell)
    return _meanings("standings").get(key) or _meanings("stages").get(key) or plain_meaning(cell)


def _meaning_of_word(target: str, header: str, key: str) -> Meaning | None:
    said = key == A_DATE or (target in (CUSTOMER, OPPORTUNITY) and key.isdecimal() and key != "0") or yes_or_no(key)
    if said is False and target == OPTED_IN and _HEADER_WHERE_NO_IS_NOT_NOW.search(header):
        return Meaning.NOT_NOW
    if said is not None and target in _MEANINGS_OF_YES_AND_NO:
        return _MEANINGS_OF_YES_AND_NO[target][not said]
    if target == ON_HOLD and key == "2" and "hold" in header:
        return Meaning.NEVER  # CiviCRM's code for an opt-out
    if target == "email_bounced" and key in _keys_listed("bounces", "hard"):
        return Meaning.BOUNCED
    if target == DECEASED and key in _keys_listed("deaths", "alive"):
        return Meaning.NOTHING
    meaning = _meanings("").get(key) or _meanings("in_a_mailing_column").get(key)
    is_clear = key in _meanings("") or target in (OPTED_IN, MAILING_STATUS)
    if meaning and (is_clear or (target, meaning) == (ON_HOLD, Meaning.NOT_NOW)):
        return Meaning.NEEDS_A_YES if (target, meaning) == (OPTED_IN, Meaning.NOTHING) else meaning
    return _meanings("stages").get(key) if target == MAILING_STATUS else None


def _meaning_of_tag(header: str, part: str) -> Meaning | None:
    """Return the meaning of one stage, tag or note. Only words about consent count."""
    if _STAGE_HEADER.search(header) and (stage := _meanings("stages").get(consent_key(part))):
        return stage
    if meaning := plain_meaning(part):
        # HubSpot's first lifecycle stage is "Subscriber", which shows no consent.
        return Meaning.NOTHING if meaning == Meaning.MAY_MAIL else meaning
    said = fold(_ADDRESS.sub("", part))
    if _OTHER_CHANNEL.search(said) and not _ABOUT_EMAIL.search(said) and len(said.split()) <= _LONGEST_STATUS:
        return Meaning.NOTHING
    for name, meaning in (("deaths", Meaning.DECEASED), ("refusals", Meaning.NEVER), ("requests", None)):
        if found := phrase_in(said, name):
            # "Asked how to unsubscribe" may be no refusal, and "Deceased Estates" is a department.
            return meaning if found.start() == 0 and _WHEN_OR_HOW.fullmatch(said, found.end()) else None
    sentences = map(fold, _SENTENCE_END.split(_ADDRESS.sub("", part)))
    return None if hints_at_death(part) or any(map(is_worded_as_refusal, sentences)) else Meaning.NOTHING


def _strictest(meanings: list[Meaning | None]) -> Meaning | None:
    """Return the strictest meaning. An unknown one, None, takes back a yes but not a refusal."""
    strictest = next((each for each in Meaning if each in meanings), Meaning.NOTHING)
    return None if None in meanings and strictest not in _PERMANENT else strictest


def _parts(cell: str) -> list[str]:
    return [part for part in _BETWEEN_PARTS.split(_DATE_IN_TEXT.sub("", cell[:5000])) if word_key(part)]


def _is_a_code(text: str) -> bool:
    """Return whether a cell is five digits that are no spreadsheet's date in this century."""
    return text.isdecimal() and len(text) == 5 and not "36526" <= text <= "55000"


@cache
def _keys_listed(section: str, name: str) -> frozenset[str]:
    lists = resource_toml("words/consent")
    return frozenset(map(word_key, (lists[section] if section else lists).get(name, "").split(","))) - {""}


@cache
def _meanings(section: str) -> dict[str, Meaning]:
    return {key: meaning for meaning in Meaning for key in _keys_listed(section, meaning.name.lower())}


@cache
def _pattern_of(section: str, name: str) -> re.Pattern[str]:
    """Return a pattern that finds one of a list's phrases in folded text, unless it is denied."""
    phrases = map(fold, resource_toml("words/consent")[section][name].split(","))
    return re.compile(rf"(?<!not )(?<!never )\b(?:{'|'.join(phrases)})\b")


CONSENT_TYPE = FieldType(blanks=BLANKS, key=lambda value: "yes" if says_opted_out(value) else "no")
