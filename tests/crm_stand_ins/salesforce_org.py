"""The records of an invented Salesforce organisation, and the rules by which they change."""

import string
import threading
from datetime import UTC, datetime, timedelta
from itertools import count

PREFIXES = {"Account": "001", "Contact": "003", "Lead": "00Q"}
_DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase
# Name, then type if it is not text. A * marks a field that cannot be written.
_COMMON = """*Id:id *IsDeleted:boolean *MasterRecordId:reference *CreatedDate:datetime *LastModifiedDate:datetime
*SystemModstamp:datetime OwnerId:reference Phone:phone Description:textarea"""
_PERSON = """Salutation:picklist FirstName LastName *Name Email:email MobilePhone:phone Title HasOptedOutOfEmail:boolean
DoNotCall:boolean HasOptedOutOfFax:boolean EmailBouncedDate:datetime LeadSource:picklist"""
_ADDRESS = "*{0}Address:address {0}Street:textarea {0}City {0}State {0}PostalCode {0}Country"
_FIELDS = {
    "Contact": f"""{_PERSON} AccountId:reference HomePhone:phone OtherPhone:phone Birthdate:date Department
        {_ADDRESS.format("Mailing")} {_ADDRESS.format("Other")}""",
    "Lead": f"""{_PERSON} Company Website:url Status:picklist AnnualRevenue:currency NumberOfEmployees:int
        *IsConverted:boolean *ConvertedContactId:reference *ConvertedAccountId:reference {_ADDRESS.format("")}""",
    "Account": f"""Name ParentId:reference Website:url Industry:picklist AnnualRevenue:currency NumberOfEmployees:int
        {_ADDRESS.format("Billing")} {_ADDRESS.format("Shipping")}""",
}
_LABELS = {"HasOptedOutOfEmail": "Email Opt Out", "AccountId": "Account ID", "Id": "Record ID"}
_LENGTHS = {"FirstName": 40, "LastName": 80, "Title": 128}


class RowError(Exception):
    def __init__(self, code, message="", fields=()):
        self.error = {"statusCode": code, "message": message or code.lower().replace("_", " "), "fields": list(fields)}


def long_id(record_id):
    short = record_id[:15]
    bits = ["".join("1" if each.isupper() else "0" for each in short[at : at + 5])[::-1] for at in (0, 5, 10)]
    return short + "".join((string.ascii_uppercase + "012345")[int(each, 2)] for each in bits)


def type_of(record_id):
    return next((name for name, prefix in PREFIXES.items() if record_id.startswith(prefix)), None)


class Org:
    """`records` holds text by field, as Steward reads it: "" is empty, and a box is "true" or "false"."""

    def __init__(self):
        self.lock = threading.RLock()
        self.now = datetime(2026, 6, 1, 9, tzinfo=UTC)
        self.records = {}
        self.merges = []
        """The survivor and duplicate of each merge made through the API."""
        self.updates = []
        """The id and fields of each update made through the API."""
        self.fields = {name: {} for name in PREFIXES}
        self._blanks = {name: {} for name in PREFIXES}
        self._numbers = count(1)
        self._refusals = {}
        for object_type, own in _FIELDS.items():
            for each in f"{_COMMON} {own}".split():
                name, _, field_type = each.lstrip("*").partition(":")
                self.add_field(object_type, name, field_type or "string", updateable=each[0] != "*")

    def add_field(self, object_type, name, field_type="string", updateable=True, label=None):
        spaced = "".join(f" {each}" if each.isupper() else each for each in name.removesuffix("__c").replace("_", ""))
        label = label or _LABELS.get(name, spaced.strip())
        self.fields[object_type][name] = {"name": name, "label": label, "type": field_type, "updateable": updateable}
        blank = self._blanks[object_type][name] = "false" if field_type == "boolean" else ""
        for record in self.all(object_type):
            record.setdefault(name, blank)

    def hide(self, object_type, name):
        """Take a field away from the user, as field-level security does."""
        del self.fields[object_type][name]

    def refuse(self, record_id, code, message="", fields=(), times=-1):
        """Have the API refuse to change or merge a record, so many times or for good. `times=0` ends it."""
        self._refusals[record_id] = [times, RowError(code, message, fields)]

    def wait(self, **length):
        self.now += timedelta(**length)

    def all(self, object_type):
        return [record for key, record in self.records.items() if key.startswith(PREFIXES[object_type])]

    def live(self, object_type):
        return [each for each in self.all(object_type) if "true" not in (each["IsDeleted"], each.get("IsConverted"))]

    def add(self, object_type, **values):
        with self.lock:
            number, stamp = next(self._numbers), self._stamp()
            tail = "".join(_DIGITS[number // 62**place % 62] for place in (3, 2, 1, 0))
            key = long_id(values.pop("Id", f"{PREFIXES[object_type]}5g00000A{tail}"))
            stamps = {"CreatedDate": stamp, "LastModifiedDate": stamp, "SystemModstamp": stamp}
            self.records[key] = {**self._blanks[object_type], "Id": key, **stamps}
            self._set(key, values)
            return key

    def edit(self, record_id, **values):
        with self.lock:
            self.wait(seconds=1)
            self._set(record_id, {"LastModifiedDate": self._stamp(), "SystemModstamp": self._stamp(), **values})

    def delete(self, record_id):
        self.edit(record_id, IsDeleted=True)

    def purge(self, record_id):
        """Empty a record from the recycle bin, which leaves no trace."""
        with self.lock:
            del self.records[record_id]

    def merge(self, survivor, duplicate, **values):
        """Merge as Salesforce does: the survivor takes none of the duplicate's values, not even an opt-out."""
        with self.lock:
            self.edit(survivor, **values)
            self.edit(duplicate, IsDeleted=True, MasterRecordId=survivor)
            if type_of(survivor) == "Account":
                for key, record in self.records.items():
                    for name in ("AccountId", "ParentId"):
                        if record.get(name) == duplicate:
                            self.edit(key, **{name: "" if key == survivor else survivor})

    def convert(self, lead, contact=None):
        """Convert a lead, into a new contact unless one is given, and return the contact's id."""
        with self.lock:
            copied = ("FirstName", "LastName", "Email", "Phone", "Title", "HasOptedOutOfEmail", "DoNotCall")
            contact = contact or self.add("Contact", **{name: self.records[lead][name] for name in copied})
            self.edit(lead, IsConverted=True, ConvertedContactId=contact)
            return contact

    def api_update(self, object_type, record_id, values):
        key = self._changeable(object_type, record_id)
        values = self._checked(key, values)
        self.edit(key, **values)
        self.updates.append((key, values))
        return key

    def api_merge(self, object_type, survivor, duplicates, values):
        survivor, *duplicates = (self._changeable(object_type, each) for each in (survivor, *duplicates))
        if survivor in duplicates or not 1 <= len(duplicates) <= 2:
            raise RowError("INVALID_ID_FIELD", "invalid records to merge")
        values = self._checked(survivor, values)
        for duplicate in duplicates:
            self.merge(survivor, duplicate, **values)
            self.merges.append((survivor, duplicate))
        return survivor, duplicates

    def _stamp(self):
        return self.now.isoformat()[:19] + "Z"

    def _set(self, key, values):
        record = self.records[key]
        assert values.keys() <= record.keys(), f"No such field: {values.keys() - record.keys()}"
        for name, value in values.items():
            record[name] = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
        if "LastName" in record:
            record["Name"] = f"{record['FirstName']} {record['LastName']}".strip()

    def _changeable(self, object_type, record_id):
        if len(record_id) not in (15, 18) or type_of(record_id) != object_type:
            raise RowError("MALFORMED_ID", f"id value of incorrect type: {record_id}", ["Id"])
        if not (record := self.records.get(key := long_id(record_id))):
            raise RowError("INVALID_CROSS_REFERENCE_KEY", "invalid cross reference id")
        if record["IsDeleted"] == "true":
            raise RowError("ENTITY_IS_DELETED")
        if record.get("IsConverted") == "true":
            raise RowError("CANNOT_UPDATE_CONVERTED_LEAD", "cannot reference converted lead")
        if (refusal := self._refusals.get(key)) and refusal[0]:
            refusal[0] -= 1
            raise refusal[1]
        return key

    def _checked(self, key, given):
        """Return the values as Salesforce would store them: trimmed, and an address in small letters."""
        fields, values = self.fields[type_of(key)], {}
        for name, value in given.items():
            value = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value).strip()
            if name not in fields or not fields[name]["updateable"]:
                raise RowError("INVALID_FIELD_FOR_INSERT_UPDATE", f"Unable to create/update fields: {name}.", [name])
            if not value and name in ("LastName", "Company", "Name"):
                raise RowError("REQUIRED_FIELD_MISSING", f"Required fields are missing: [{name}]", [name])
            if len(value) > _LENGTHS.get(name, 32_000):
                raise RowError("STRING_TOO_LONG", f"{name}: data value too large: {value}", [name])
            if value and fields[name]["type"] == "email" and "@" not in (value := value.lower()):
                raise RowError("INVALID_EMAIL_ADDRESS", f"Email: invalid email address: {value}", [name])
            if value and name in ("AccountId", "ParentId"):
                value = above = long_id(value)
                if self.records.get(value, {}).get("IsDeleted") != "false":
                    raise RowError("ENTITY_IS_DELETED" if value in self.records else "INVALID_CROSS_REFERENCE_KEY")
                while above and above != key:
                    above = self.records[above]["ParentId"]
                if above:
                    raise RowError("CIRCULAR_DEPENDENCY", fields=[name])
            values[name] = value
        return values
