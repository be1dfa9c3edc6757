"""The default rule: first which value is current, counting spellings of one value as one, then its best spelling."""

from collections.abc import Sequence

from steward.fields.text import fold
from steward.golden.contacts import Circumstances, best_email, best_phone
from steward.golden.spellings import best_spelling, has_spellings
from steward.golden.values import OTHERS, CandidateValue, Pick
from steward.model.kinds import Field

EVIDENCE = (
    "full_name",
    "first_name",
    "middle_name",
    "last_name",
    "email",
    "linkedin_url",
    "company",
    "domain",
    "country",
)
"""The fields that the rule reads in an entity's records, besides what is known about an email."""


def is_judged(field: Field) -> bool:
    """Return whether the rule can prefer anything to a field's newest real value."""
    return field.name in OTHERS or has_spellings(field)


def current_value(field: Field, offers: Sequence[CandidateValue], known: Circumstances) -> Pick:
    """Choose among real values, given newest first. There is no reason where the first wins for being first."""
    if offers[-1].record.retired:
        offers = [offer for offer in offers if not offer.record.retired] or offers
    if len(offers) == 1 or not is_judged(field):
        return Pick(offers[0], "")
    if field.name in OTHERS:
        return (best_email if field.name == "email" else best_phone)(field, offers, known)
    is_an_initial = field.type == "name" and len(fold(offers[0].value)) < 2
    if is_an_initial and (names := [offer for offer in offers if len(fold(offer.value)) > 1]):
        return Pick(best_spelling(field, names, known.records).offer, "more than an initial")
    return best_spelling(field, offers, known.records)
