"""Choosing among an entity's emails or phones: a person's own, at today's employer, and not mistyped."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from steward.fields.company import clean_company
from steward.fields.dates import parse_date
from steward.fields.domain import is_free_mail
from steward.fields.email import LARGEST_PROVIDERS, host_of, is_team_inbox, mailbox_of, work_domain
from steward.fields.flags import read_flag
from steward.fields.text import fold
from steward.golden.respelling import is_one_slip, names_company
from steward.golden.units import agree
from steward.golden.values import CandidateValue, Pick, values_in
from steward.model.kinds import Field
from steward.model.records import Record
from steward.rules.survivorship import FieldRule

_COMPANY = Field("company", "Company", "company")
_EMAIL_VERIFICATION = ["email_verified_at", "email_verified"]
_PUNCTUATION = re.compile(r"[._-]")


class SharedContacts(NamedTuple):
    """The keys of the emails and phones that many people have."""

    emails: frozenset[str] = frozenset()
    phones: frozenset[str] = frozenset()
    trusted_phones: frozenset[str] = frozenset()
    """Those that a steward says identify someone, whoever else has them."""


@dataclass(slots=True)
class EntityContext:
    """What choosing needs to know of an entity, besides the candidates."""

    records: Sequence[Record]
    shared: SharedContacts | None
    """None unless it is a person: a company's switchboard is its own number."""
    company: str = ""
    needs_reasons: bool = False
    """Whether each choice must say why. An export shows no reasons, and they take time."""


def verified_at(field: Field, rule: FieldRule, candidate: CandidateValue) -> tuple[bool, str]:
    """Return whether a value is verified, and when: on the date given, or else on the record's own."""
    record = candidate.record
    columns = [rule.verified_by] if rule.verified_by else _EMAIL_VERIFICATION if field.name == "email" else []
    if (written := (record.as_written if rule.verified_by else record).values).keys().isdisjoint(columns):
        return False, ""
    cells = [written[column] for column in columns if column in written]
    if not record.values.get(field.name, "").startswith(candidate.value) or False in map(read_flag, cells):
        return False, ""
    moment = next(filter(None, (parse_date(cell, record.date_order) for cell in cells)), None)
    return (True, moment.isoformat()) if moment else (True, record.as_of) if any(map(read_flag, cells)) else (False, "")


def best_phone(field: Field, candidates: Sequence[CandidateValue], context: EntityContext) -> Pick:
    """Return the first number that nobody else has, or else the least shared."""
    if context.shared is None:
        return candidates[0], ""
    at_many, members = context.shared.phones, {record.id for record in context.records}
    at_others = {key for record in context.records for key, holder in record.other_holders if holder not in members}
    if (first := candidates[0].key(field)) not in at_many and first not in at_others:
        return candidates[0], ""
    # A number that one other person has may still be their own, so it beats one that many have.
    own = min(candidates, key=lambda each: 2 if (key := each.key(field)) in at_many else key in at_others)
    return own, "" if own is candidates[0] else "not a shared number"


def best_email(field: Field, rule: FieldRule, candidates: Sequence[CandidateValue], context: EntityContext) -> Pick:
    """Return the first address that is their own, not at a former employer, and verified, as far as any is."""
    keys = {each.value: each.key(field) for each in candidates}
    left, why = list(candidates), ""

    def narrow(reason: str, kept: list[CandidateValue]) -> None:
        nonlocal left, why
        if 0 < len(kept) < len(left):
            left, why = kept, reason if kept[0] is not left[0] or not why else why

    if context.shared and len(set(keys.values())) > 1:
        teams = {key for key in keys.values() if is_team_inbox(key) or key in context.shared.emails}
        if teams:
            narrow("not a team inbox", _without(left, lambda each: keys[each.value] in teams))
        if former := _former_hosts({host_of(key) for key in keys.values()}, context):
            narrow("not at a former employer", _without(left, lambda each: host_of(keys[each.value]) in former))
    if rule.prefer_verified:
        verified = [verified_at(field, rule, each) for each in left]
        if (latest := max(verified))[0]:
            narrow("verified", [each for each, when in zip(left, verified, strict=True) if when == latest])
    first = left[0]
    for candidate in left[1:]:
        ours, other = keys[first.value], keys[candidate.value]
        is_better = ours != other and _is_mistyped(ours, other, [keys[each.value] for each in candidates], context)
        if is_better and not any(_has_bounced(each) for each in candidates if keys[each.value] == other):
            first, why = candidate, "not a typo"
    lower = None if first.value.islower() else next((each for each in left if each.value == first.value.lower()), None)
    return (lower, why or "better capitals") if lower else (first, why)


def _without(candidates: list[CandidateValue], is_worse: Callable[[CandidateValue], bool]) -> list[CandidateValue]:
    """Leave out the worse candidates. An address that has bounced does not take the first one's place."""
    kept = [each for each in candidates if not is_worse(each)]
    return [each for each in kept if not _has_bounced(each)] if is_worse(candidates[0]) else kept


def _has_bounced(candidate: CandidateValue) -> bool:
    values = candidate.record.values
    says_so = "email_bounced" in values and read_flag(values["email_bounced"]) is not False
    return says_so and values["email"].startswith(candidate.value)


def _former_hosts(hosts: set[str], context: EntityContext) -> set[str]:
    """Return the hosts that belong to an employer other than today's."""
    if len(hosts) < 2 or not context.company:
        return set()
    today = clean_company(context.company)
    before: list[Record] = []
    now: list[Record] = []
    for record in context.records:
        if (company := record.values.get("company")) and values_in(_COMPANY, company):
            is_todays = clean_company(company) == today or agree(_COMPANY, company, context.company)
            (now if is_todays else before).append(record)
    if not before:
        return set()
    at_work = {host for host in hosts if work_domain(host)}
    of_today = {host for host in at_work if names_company(host, context.company)}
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


def _is_mistyped(ours: str, other: str, keys: Sequence[str], context: EntityContext) -> bool:
    """Return whether our address is one slip from the other, which a name, a company or more records bear out."""
    (our_box, our_host), (box, host) = ((mailbox_of(each), host_of(each)) for each in (ours, other))
    if our_box == box:
        # tarn.de and tarn.dk are two offices.
        if not is_one_slip(our_host, host) or (
            our_host.partition(".")[0] == host.partition(".")[0] and not is_free_mail(host)
        ):
            return False
        company = clean_company(context.company).replace(" ", "")
        ours_fits, other_fits = (
            each.partition(".")[0].replace("-", "") == company or each in LARGEST_PROVIDERS for each in (our_host, host)
        )
        lead = other_fits - ours_fits
    else:
        # j.lind and jlind are two mailboxes.
        our_box, box = (_PUNCTUATION.sub("", each) for each in (our_box, box))
        if our_host != host or not is_one_slip(our_box, box):
            return False
        cells = (record.values.get(name, "") for record in context.records for name in ("first_name", "last_name"))
        names = {fold(cell).replace(" ", "") for cell in cells}
        ours_has, other_has = (sum(len(name) > 2 and name in each for name in names) for each in (our_box, box))
        lead = other_has - ours_has
    return keys.count(ours) == 1 and (lead > 0 or (lead == 0 and keys.count(other) > 1))
