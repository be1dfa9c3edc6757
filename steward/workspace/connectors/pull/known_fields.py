"""What a CRM's standard fields are read as, and which ids are those of a type of object."""

from typing import NamedTuple

from steward.fields.crm_ids import salesforce_object
from steward.model.crm_feeds import ID
from steward.support.data_files import resource_toml


class KnownField(NamedTuple):
    """A standard field: what it is read as, and the headers that it has in exports, the usual one first."""

    target: str
    headers: list[str]


class KnownFields(dict[str, KnownField]):
    """By API name, the standard fields of one type of object that get a column. The record's id is under `ID`."""

    def __init__(self, crm: str, object_type: str, of_people: bool) -> None:
        super().__init__()
        self._crm, self._object_type = crm, object_type
        self.hidden = set[str]()
        """The fields that get no column under their own name, since the adapter reports what they say."""
        groups = resource_toml("crm_fields")[crm]
        for group in ("people" if of_people else "companies", object_type, "every"):
            for name, (target, *headers) in groups.get(group, {}).items():
                if target in ("", "id"):
                    self.hidden.add(name)
                if target:
                    self[ID if target == "id" else name] = KnownField("note" if target == "id" else target, headers)

    def may_be_an_id(self, key: str) -> bool:
        """Return whether a record's key has the form of this type's ids."""
        if self._crm == "salesforce":
            return salesforce_object(key) == self._object_type
        return key.isascii() and key.isdecimal()
