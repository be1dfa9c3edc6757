"""The fields of one type of record, as this user may see them, and the records that its rows stand for."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from steward.model.crm import CrmField, CrmRecord, RecordState
from steward.remote.crm.client import CrmError
from steward.remote.crm.consent_fields import is_named_like_a_refusal, may_record_consent
from steward.remote.crm.salesforce import cells
from steward.support.data_files import resource_toml
from steward.support.wording import joined

CHANGED_AT = "LastModifiedDate"
IS_PERSON_ACCOUNT = "IsPersonAccount"
FAX_OPT_OUT = "HasOptedOutOfFax"
LINKS = {"Contact": "AccountId", "Account": "ParentId"}
_STATE = ("Id", CHANGED_AT, "IsDeleted", "MasterRecordId", "IsConverted", "ConvertedContactId")
_ALSO_USUAL = ("CreatedDate", "EmailBouncedDate", "MiddleName", "Suffix")
# A merge chooses its survivor by these, or would lose them unseen.
_FOR_MERGES = ("OwnerId", "LeadSource", "Status", "Department", "Description", FAX_OPT_OUT)
# Bulk cannot read these. Their parts are fields of their own.
_UNREADABLE_TYPES = ("address", "base64", "complexvalue", "location")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


@dataclass(frozen=True)
class _Field:
    label: str
    type: str
    is_updateable: bool
    is_formula: bool


class Schema:
    """What Salesforce's description of an object says. It leaves out the fields that are hidden from this user."""

    def __init__(self, object_type: str, description: Mapping[str, Any]) -> None:
        self.object_type = object_type
        self._headers: dict[str, Any] = resource_toml("crms")["salesforce"]["objects"][object_type]
        self.opt_outs: dict[str, str] = {
            each: self._headers[each] for each in ("opted_out", "do_not_call") if each in self._headers
        }
        self.fields = {
            each["name"]: _Field(each["label"], each["type"], each["updateable"], bool(each.get("calculated")))
            for each in description["fields"]
            if each["type"] not in _UNREADABLE_TYPES and _NAME.fullmatch(each["name"])
        }

    def offered(self) -> list[CrmField]:
        """Return the fields for a steward to choose from."""
        required = {"Id", CHANGED_AT, LINKS.get(self.object_type), *self.opt_outs.values()}
        usual = {*required, *_ALSO_USUAL, *_FOR_MERGES, *_names_in(self._headers)}
        return [
            CrmField(name, field.label, not self.why_unwritable(name), name in usual, name in required)
            for name, field in self.fields.items()
        ]

    def own_refusals(self) -> list[str]:
        """Return the organisation's own boxes, other than formulas, that are named like an opt-out."""
        standard = (*self.opt_outs.values(), FAX_OPT_OUT)
        boxes = {name: each for name, each in self.fields.items() if each.type == "boolean" and not each.is_formula}
        return [
            name for name, each in boxes.items() if name not in standard and is_named_like_a_refusal(name, each.label)
        ]

    def why_opt_outs_are_unknown(self) -> str:
        """Return what is wrong if this user cannot see every opt-out, and otherwise ""."""
        hidden = [name for name in self.opt_outs.values() if name not in self.fields]
        if not hidden:
            return ""
        return (
            f"Salesforce hides {joined(hidden)} on {self.object_type}s from you, so Steward cannot tell who has opted "
            "out. Ask your Salesforce admin for access under field-level security."
        )

    def require(self, names: Iterable[str] = ()) -> None:
        """Raise `CrmError` unless this user can see these fields and the opt-outs."""
        if why := self.why_opt_outs_are_unknown():
            raise CrmError(why)
        if missing := [name for name in names if name not in self.fields]:
            raise CrmError(
                f"Salesforce no longer shows you {joined(missing, 5)} on {self.object_type}s. "
                "Ask your Salesforce admin for access, or choose the fields again."
            )

    def why_unwritable(self, name: str, may_be_consent: bool = False) -> str:
        """Return why a field cannot be written, or "" if it can."""
        if not (field := self.fields.get(name)):
            return f"Salesforce does not show you a field called {name} on {self.object_type}s."
        if not may_be_consent and may_record_consent(name, field.label, is_box=field.type == "boolean"):
            return f"{field.label} may record consent, so Steward does not change it."
        return "" if field.is_updateable else f"You may not change {field.label} in Salesforce."

    def columns(self, names: Iterable[str]) -> list[str]:
        """Return what to select: what tells a record's state, and those of these fields that can be seen."""
        return [name for name in dict.fromkeys((*_STATE, *names)) if name in self.fields]

    def record_maker(self, names: Sequence[str]) -> Callable[[Mapping[str, str]], CrmRecord]:
        """Return what turns a row of `columns(names)` into a record."""
        readers = [(name, cells.reader(self.fields[name].type)) for name in names if name in self.fields]
        read_moment = cells.reader("datetime")

        def record(row: Mapping[str, str]) -> CrmRecord:
            values = {name: (cell := row[name]) and read(cell) for name, read in readers}
            state, successor = _state(row)
            return CrmRecord(row["Id"], state, values, read_moment(row[CHANGED_AT]), successor)

        return record


def _state(row: Mapping[str, str]) -> tuple[RecordState, str]:
    if row["IsDeleted"] == "true":
        master = row.get("MasterRecordId", "")
        return RecordState.MERGED if master else RecordState.DELETED, master
    if row.get("IsConverted") == "true":
        return RecordState.CONVERTED, row.get("ConvertedContactId", "")
    return RecordState.LIVE, ""


def _names_in(headers: Mapping[str, Any]) -> list[str]:
    """Return the fields that Steward's CRM files write, less a second address."""
    groups = [headers, *(headers.get(each, {}) for each in ("mobile", "home"))]
    return [name for group in groups for name in group.values() if isinstance(name, str)]
