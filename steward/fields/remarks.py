"""Refusals where none is expected: written into a name or another field, or as the title of a report's section."""

import re
from functools import cache

from steward.fields.consent import STATUS, Meaning, mailing_meaning, plain_meaning, usual_meaning
from steward.fields.glued_refusals import has_glued_refusal
from steward.fields.refusals import hints_at_death, is_worded_as_refusal, may_refuse, phrase_in
from steward.fields.text import fold
from steward.support.data_files import resource_toml

SECTION = "Report section"
"""The header of the column that gives each row of a report its section's title."""

_FREELY_NAMED = ("company", "title")
_NAMES = ("full_name", "first_name", "middle_name", "last_name", *_FREELY_NAMED)
_BETWEEN_PARTS = re.compile(r"[,;|:()\[\]{}<>*!\n\"]|\s[-–—/]+|[-–—/]+\s")
_ADDRESS = re.compile(r"[^\s(\[]*(@|://|www\.|\w\.\w+/)[^\s(\[]*")
_WHEN_OR_HOW = re.compile(r"( \d+)*| (by|via|on|in|since|per|am|le|please|again|any)\b.*")
_BEFORE_A_SUBJECT = ("of", "for", "the", "and")
_LONGEST_ABBREVIATION = 3
_COUNT = re.compile(r"[(\[]\s*\d+[^()\[\]]*[)\]]")
_LABEL = re.compile(r"^\W*(status|statut|estado|stato|group|section)\s*:", re.IGNORECASE)


def has_remark(target: str, cell: str) -> bool:
    """Return whether a field's cell may refuse mail or report a death, as "Pell DO NOT CONTACT" does."""
    if target == "email" and has_glued_refusal(cell):
        return True
    if not may_refuse([cell]):
        return False
    text = _ADDRESS.sub(" ", cell[:1000])
    parts = [part.strip() for part in _BETWEEN_PARTS.split(text) if part.strip()]
    return any(_is_a_remark(target, part, text) for part in parts)


def title_meaning(title: str, usual: Meaning | None) -> Meaning | None:
    """Return what a section's title means, given its `usual` meaning as a status.

    A title speaks for many people, so it is asked about unless it is plain: "Excluded: Unsubscribed" refuses nothing.
    """
    bare = _LABEL.sub("", _COUNT.sub("", title)).strip(" *=#-")
    if usual == Meaning.MAY_MAIL and not plain_meaning(bare):
        return Meaning.NOTHING  # "Active" members have not opted in
    if mailing_meaning(bare):
        return plain_meaning(bare) if usual == Meaning.NOTHING and names_a_refusal(bare) else usual
    return None if names_a_refusal(title) or usual not in (Meaning.NOTHING, Meaning.MAY_MAIL) else usual


def names_a_refusal(title: str) -> bool:
    """Return whether a title may say that its people are not to be mailed, in a value's words or a header's."""
    return usual_meaning(STATUS, "", title) != Meaning.NOTHING or _refusing_header().search(fold(title)) is not None


def _is_a_remark(target: str, part: str, cell: str) -> bool:
    said = fold(part)
    if said.isalpha() and len(said) == len(part) <= _LONGEST_ABBREVIATION and target in _NAMES:
        return _is_abbreviated_remark(part, cell)
    if plain_meaning(part) in (Meaning.NEVER, Meaning.DECEASED):
        return True
    found = next(filter(None, (phrase_in(said, name) for name in ("deaths", "refusals", "requests"))), None)
    if target not in _FREELY_NAMED:
        is_shouted = "DNC" in part.split()[1:]
        return bool(found) or is_shouted or hints_at_death(part) or is_worded_as_refusal(said)
    if found:
        return _stands_out(found, part)
    # "One Stop Marketing" is a name, and so is "RIP Software".
    is_a_sentence = not part.isupper() and any(word.islower() for word in part.split()[1:2] + part.split()[-1:])
    is_death = hints_at_death(part) and not (part.startswith("RIP ") and part[4:5].isalpha())
    return is_death or (is_a_sentence and is_worded_as_refusal(said))


def _is_abbreviated_remark(part: str, cell: str) -> bool:
    """Return whether a few letters are a remark. Alone they are a name, and after one they may be its initials."""
    if not (hints_at_death(part) or plain_meaning(part) == Meaning.NEVER):
        return False
    others = fold(cell).split()
    others.remove(fold(part))
    is_a_first_name = cell.isupper() and "," in cell
    return bool(others) and not is_a_first_name and fold(part) != "".join(word[0] for word in others)


def _stands_out(found: re.Match[str], part: str) -> bool:
    """Return whether a phrase was added to a company or a job title. In "Deceased Estates Officer" it belongs."""
    said = found.string
    written = re.search(r"\W*".join(found[0].replace(" ", "")), part, re.IGNORECASE)
    if written and written[0].isupper() and not part.isupper():
        return True
    if _WHEN_OR_HOW.fullmatch(said, found.end()):
        return not said[: found.start()].endswith(tuple(f" {word} " for word in _BEFORE_A_SUBJECT))
    runs_on_as_a_sentence = written is not None and part[written.end() :].islower()
    return runs_on_as_a_sentence and len(found[0].split()) > 2


@cache
def _refusing_header() -> re.Pattern[str]:
    """Return a pattern for the headers of opt-outs and deaths, with any ending: "Opt-outs", "Abmeldungen"."""
    lists = resource_toml("header_aliases")["consent"]
    phrases = map(fold, f"{lists['opt_out']},{lists['deceased']},{lists['refusing_title']}".split(","))
    return re.compile("|".join(rf"\b{each}" + r"\b" * (len(each) < 6) for each in phrases))
