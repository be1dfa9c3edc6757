"""Choosing among an entity's emails or phones: a person's own, at today's employer, and not mistyped."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from steward.fields.company import clean_company
from steward.fields.domain import is_free_mail
from steward.fields.email import LARGEST_PROVIDERS, host_of, is_team_inbox, mailbox_of, work_domain
from steward.fields.flags import read_flag
from steward.fields.text import fold
from steward.fields.values import real_values
from steward.golden.respelling import is_one_slip, names_company
from steward.golden.units import agree
from steward.golden.values import CandidateValue, Pick
from steward.model.kinds import Field
from steward.model.records import Record

_COMPANY = Field("company", "Company", "company")
_PUNCTUATION = re.compile(r"[._-]")


class SharedContacts(NamedTuple):
    """The keys of the emails and phones that many people have."""

    emails: frozenset[str] = frozenset()
    phones: frozenset[str] = frozenset()
    trusted_phones: frozenset[str] = frozenset()
    """Those that a steward says identify someone, whoever else has them."""


class Circumstances(NamedTuple):
    """What is known of an entity, besides the values to choose from."""

    records: Sequence[Record]
    shared: SharedContacts | None
    """None unless it is a person: a company's switchboard is its own number."""
    company: str = ""
    verified: Callable[[CandidateValue], tuple[bool, str]] | None = None
    """Whether and when an email was verified, if that counts."""


def best_phone(field: Field, offers: Sequence[CandidateValue], known: Circumstances) -> Pick:
    """Return the first number that nobody else has."""
    if known.shared is None:
        return Pick(offers[0], "")
    at_many, members = known.shared.phones, {record.id for record in known.records}
    at_others = {key for record in known.records for key, holder in record.other_holders if holder not in members}
    if (first := offers[0].key(field)) not in at_many and first not in at_others:
        return Pick(offers[0], "")
    # A number that one other person has may still be their own, so it beats one that many have.
    own = min(offers, key=lambda offer: 2 if (key := offer.key(field)) in at_many else key in at_others)
    return Pick(own, "" if own is offers[0] else "not a shared number")


def best_email(field: Field, offers: Sequence[CandidateValue], known: Circumstances) -> Pick:
    """Return the first address that is their own, not at a former employer, and verified, as far as any is."""
    keys = {offer.value: offer.key(field) for offer in offers}
    left, why = list(offers), ""

    def narrow(reason: str, kept: list[CandidateValue]) -> None:
        nonlocal left, why
        if 0 < len(kept) < len(left):
            left, why = kept, reason if kept[0] is not left[0] or not why else why

    if known.shared and len(set(keys.values())) > 1:
        teams = {key for key in keys.values() if is_team_inbox(key) or key in known.shared.emails}
        if teams:
            narrow("not a team inbox", _without(left, lambda offer: keys[offer.value] in teams))
        if former := _former_hosts({host_of(key) for key in keys.values()}, known):
            narrow("not at a former employer", _without(left, lambda offer: host_of(keys[offer.value]) in former))
    if known.verified:
        latest = max(map(known.verified, left))
        narrow("verified", [offer for offer in left if known.verified(offer) == latest])
    first = left[0]
    for offer in left[1:]:
        ours, other = keys[first.value], keys[offer.value]
        is_better = ours != other and _is_mistyped(ours, other, [keys[each.value] for each in offers], known)
        if is_better and not any(_has_bounced(each) for each in offers if keys[each.value] == other):
            first, why = offer, "not a typo"
    if not first.value.islower() and (
        lower := next((each for each in left if each.value == first.value.lower()), None)
    ):
        return Pick(lower, why or "better capitals")
    return Pick(first, why)


def _without(offers: list[CandidateValue], is_worse: Callable[[CandidateValue], bool]) -> list[CandidateValue]:
    """An address that has bounced does not take another's place."""
    kept = [offer for offer in offers if not is_worse(offer)]
    return [offer for offer in kept if not _has_bounced(offer)] if is_worse(offers[0]) else kept


def _has_bounced(offer: CandidateValue) -> bool:
    cell = offer.record.values.get("email_bounced")
    return cell is not None and read_flag(cell) is not False and offer.record.values["email"].startswith(offer.value)


def _former_hosts(hosts: set[str], known: Circumstances) -> set[str]:
    """The hosts that belong to an employer other than today's."""
    if len(hosts) < 2 or not known.company:
        return set()
    today, before, now = clean_company(known.company), list[Record](), list[Record]()
    for record in known.records:
        if (company := record.values.get("company")) and real_values("company", company):
            (now if clean_company(company) == today or agree(_COMPANY, company, known.company) else before).append(
                record
            )
    if not before:
        return set()
    at_work = {host for host in hosts if work_domain(host)}
    of_today = {host for host in at_work if names_company(host, known.company)}
    used_now = {host for host in at_work if any(_uses(record, host) for record in now)}
    former = set()
    for host in at_work - of_today:
        if any(names_company(host, record.values["company"]) for record in before):
            # A company that is renamed may keep its domain.
            if of_today or host not in used_now:
                former.add(host)
        elif (
            used_now
            and host not in used_now
            and any(_uses(each, host) and not _is_family_domain(each, host) for each in before)
        ):
            former.add(host)
    return former


def _uses(record: Record, host: str) -> bool:
    return f"@{host}" in record.values.get("email", "").lower()


def _is_family_domain(record: Record, host: str) -> bool:
    surname = fold(record.values.get("last_name", "")).replace(" ", "")
    return len(surname) > 2 and surname in host


def _is_mistyped(ours: str, other: str, keys: Sequence[str], known: Circumstances) -> bool:
    """Whether our address is one slip from the other, which a name, a company or more records bear out."""
    (our_box, our_host), (box, host) = ((mailbox_of(each), host_of(each)) for each in (ours, other))
    if our_box == box:
        # tarn.de and tarn.dk are two offices.
        if not is_one_slip(our_host, host) or (
            our_host.partition(".")[0] == host.partition(".")[0] and not is_free_mail(host)
        ):
            return False
        company = clean_company(known.company).replace(" ", "")
        ours_fits, other_fits = (
            each.partition(".")[0].replace("-", "") == company or each in LARGEST_PROVIDERS for each in (our_host, host)
        )
        lead = other_fits - ours_fits
    else:
        # j.lind and jlind are two mailboxes.
        our_box, box = (_PUNCTUATION.sub("", each) for each in (our_box, box))
        if our_host != host or not is_one_slip(our_box, box):
            return False
        cells = (record.values.get(name, "") for record in known.records for name in ("first_name", "last_name"))
        names = {fold(cell).replace(" ", "") for cell in cells}
        ours_has, other_has = (
            sum(len(name) for name in names if len(name) > 2 and name in each) for each in (our_box, box)
        )
        lead = other_has - ours_has
    return keys.count(ours) == 1 and (lead > 0 or (lead == 0 and keys.count(other) > 1))
