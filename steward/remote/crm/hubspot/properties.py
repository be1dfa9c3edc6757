"""A portal's properties: which to pull, which may be written, and their values as HubSpot's screens show them."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from steward.model.crm import CrmField, Refusal, Values
from steward.remote.crm.client import CrmError
from steward.remote.crm.consent_fields import is_named_like_a_refusal, may_record_consent
from steward.remote.crm.hubspot.api import Api, Call, Json, MissingScopeError
from steward.remote.crm.hubspot.objects import (
    API_VERSION,
    CONTACTS,
    EMAIL,
    ID,
    OTHER_EMAILS,
    OTHER_UNSUBSCRIBED,
    UNSUBSCRIBED,
    ObjectType,
    parts_of,
)
from steward.support.wording import joined

_MAIL_STATUSES = (UNSUBSCRIBED, "hs_email_hard_bounce_reason_enum", "hs_email_bad_address", "hs_email_quarantined")
_ONE_SUBSCRIPTION = re.compile(rf"{UNSUBSCRIBED}_\d+")
_DO_NOT_CALL = re.compile(r"do ?not ?(call|phone)( c)?|dnc")


@dataclass(frozen=True)
class Property:
    """One property of contacts or companies."""

    name: str
    label: str
    is_read_only: bool
    is_hidden: bool
    is_box: bool
    holds_several: bool
    labels: Mapping[str, str]
    """What HubSpot shows for each choice, by its internal value."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Return its name and its label, in lower case and without punctuation."""
        return tuple(" ".join(re.findall(r"[^\W_]+", text.lower())) for text in (self.name, self.label))

    def shown(self, stored: str) -> str:
        """Return a value with the labels of its choices."""
        if self.holds_several:
            return ";".join(self.labels.get(part, part) for part in parts_of(stored))
        return self.labels.get(stored, stored)

    def stored(self, shown: str) -> str:
        """Return a value with the internal values of its choices. Any other is left for HubSpot to judge."""
        parts = parts_of(shown) if self.holds_several else [shown]
        return ";".join(self._values.get(part.casefold(), part) for part in parts)

    @cached_property
    def _values(self) -> dict[str, str]:
        return {label.casefold(): value for value, label in self.labels.items()}


_OTHER_UNSUBSCRIBED = Property(OTHER_UNSUBSCRIBED, "Additional address unsubscribed", True, False, True, False, {})


class Properties:
    """The properties of one type of object."""

    def __init__(self, api: Api, kind: ObjectType) -> None:
        self.kind = kind
        owners = _owners(api)
        self._by_name = api.read(
            Call(f"/crm/properties/{API_VERSION}/{kind.plural}", kind.read_scope),
            lambda page: {each["name"]: _property(each, owners) for each in page["results"]},
        )
        if OTHER_EMAILS in self._by_name:
            self._by_name[OTHER_UNSUBSCRIBED] = _OTHER_UNSUBSCRIBED
        boxes = [each for each in self._by_name.values() if each.is_box and kind is CONTACTS]
        self.do_not_call = [box for box in boxes if any(map(_DO_NOT_CALL.fullmatch, box.words))]
        """HubSpot has no such box of its own, but many portals add one."""
        own = (box for box in boxes if not (box.is_read_only or box in self.do_not_call or box.name.startswith("hs_")))
        self.own_refusals = [box for box in own if is_named_like_a_refusal(box.name, box.label)]
        """The portal's other boxes that are named like an opt-out."""
        self.single_subscriptions = list(filter(_ONE_SUBSCRIPTION.fullmatch, self._by_name))
        """The properties that each say whether a contact has opted out of one type of email."""
        of_contacts = (EMAIL, OTHER_EMAILS, OTHER_UNSUBSCRIBED, *_MAIL_STATUSES) if kind is CONTACTS else ()
        self._required = {ID, kind.changed_at, kind.company, *of_contacts, *(box.name for box in self.do_not_call)}

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Property:
        return self._by_name[name]

    def label(self, name: str) -> str:
        """Return what HubSpot's screens call a property."""
        return self._by_name[name].label if name in self._by_name else name

    def fields(self) -> list[CrmField]:
        """Return the properties that a steward can choose from."""
        return [
            CrmField(each.name, each.label, not self._why_not_written(each.name), is_usual, each.name in self._required)
            for each in self._by_name.values()
            if (is_usual := self._is_usual(each.name)) or not each.is_hidden
        ]

    def check(self, names: Iterable[str]) -> None:
        """Raise `CrmError` for a name that is no property. HubSpot would answer as if every record had it empty."""
        if missing := [f"“{name}”" for name in names if name not in self._by_name]:
            raise CrmError(f"HubSpot's {self.kind.plural} no longer have {joined(missing)}. Choose the fields again.")

    def mail_statuses(self, names: Iterable[str]) -> list[str]:
        """Return those of the properties that HubSpot works out from subscriptions and bounces."""
        return sorted(name for name in names if name in _MAIL_STATUSES or name in self.single_subscriptions)

    def fingerprint(self, names: Iterable[str]) -> str:
        """Return text that changes when other properties are pulled, or a choice of theirs is renamed."""
        described = json.dumps({name: self._by_name[name].labels for name in names}, sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()[:16]

    def shown(self, stored: Values, names: Iterable[str]) -> dict[str, str]:
        """Return those properties of a record, as HubSpot's own exports give them."""
        return {name: self._by_name[name].shown(stored.get(name, "")) for name in names}

    def stored(self, changes: Values) -> dict[str, str] | Refusal:
        """Return changes to a record as the API takes them, or why they may not be sent."""
        if why := next(filter(None, map(self._why_not_written, changes)), ""):
            return Refusal(why)
        return {name: self._by_name[name].stored(value) for name, value in changes.items()}

    def _is_usual(self, name: str) -> bool:
        return name in self._required or name in self.kind.usual or name in self.single_subscriptions

    def _why_not_written(self, name: str) -> str:
        if name not in self._by_name:
            return f"HubSpot has no {self.kind.singular} property called “{name}”."
        found = self._by_name[name]
        if name in _MAIL_STATUSES or may_record_consent(name, found.label, found.is_box):
            return f"“{found.label}” may record consent, so Steward does not change it."
        if found.is_read_only or name in (ID, self.kind.changed_at, self.kind.company):
            return f"HubSpot does not let “{found.label}” be changed."
        return ""


def _property(listed: Json, owners: Mapping[str, str]) -> Property:
    is_box = listed.get("type") == "bool" or listed.get("fieldType") == "booleancheckbox"
    options = {option["value"]: option["label"] for option in listed.get("options") or []}
    labels = owners if listed.get("referencedObjectType") == "OWNER" else {} if is_box else options
    is_calculated = listed.get("calculated") or listed.get("calculationFormula")
    return Property(
        name=listed["name"],
        label=listed.get("label") or listed["name"],
        is_read_only=bool(is_calculated or (listed.get("modificationMetadata") or {}).get("readOnlyValue")),
        is_hidden=bool(listed.get("hidden")),
        is_box=is_box,
        holds_several=listed.get("fieldType") == "checkbox",
        labels=_unmistakable(labels),
    )


def _unmistakable(labels: Mapping[str, str]) -> dict[str, str]:
    """Return the labels from which the value can be told again. Two owners of one name keep their ids."""
    uses = Counter(text for value, label in labels.items() for text in {value.casefold(), label.casefold()})
    return {
        value: label for value, label in labels.items() if label and ";" not in label and uses[label.casefold()] == 1
    }


def _owners(api: Api) -> dict[str, str]:
    """Return the name of each owner by id, those who have left included. A key without the scope gets none."""
    names: dict[str, str] = {}
    with suppress(MissingScopeError):
        for archived in ("false", "true"):
            call = Call(f"/crm/owners/{API_VERSION}", "crm.objects.owners.read", query={"archived": archived})
            for page in api.pages(call, _id_and_name):
                names.update(page)
    return names


def _id_and_name(owner: Json) -> tuple[str, str]:
    name = f"{owner.get('firstName') or ''} {owner.get('lastName') or ''}".strip()
    return str(owner["id"]), name or owner.get("email") or ""
