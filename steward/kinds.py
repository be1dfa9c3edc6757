"""What a workspace holds (people, companies or places) and the fields that describe them."""

from dataclasses import dataclass
from functools import cache

from steward.errors import StewardError
from steward.shipped import resource_toml

KIND_NAMES = ("person", "company", "place")

# A column that is none of the kind's fields keeps its own header, and has one of these types.
OWN_TYPES = {
    "text": "Other text (may help matching)",
    "identifier": "Identifier (helps matching)",
    "date": "Other date",
    "flag": "Other yes/no",
    "note": "Keep only (never compared)",
}
# A column that says who may be emailed. It is read the other way round, into `opted_out`.
OPTED_IN = "opted_in"
# A column of statuses or tags, in which words such as "Unsubscribed" opt out and the rest mean nothing to Steward.
STATUS = "status"


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    type: str
    several: bool = False
    """Whether more than one column of a file can feed it."""
    unit: str = ""
    """Fields of one unit survive together, so that a street never gets another address's postcode."""
    tells_apart: bool = False
    """Whether two records that differ here have two different units, such as two addresses."""

    @property
    def is_consent(self) -> bool:
        return self.type == "consent"


@dataclass(frozen=True)
class Kind:
    name: str
    plural: str
    fields: dict[str, Field]

    @property
    def is_of_people(self) -> bool:
        return "first_name" in self.fields

    def targets(self) -> dict[str, str]:
        """Everything that a column can be mapped to, with its label."""
        labels = {name: field.label for name, field in self.fields.items()}
        return (
            labels
            | {OPTED_IN: "Opted in (No means opted out)", STATUS: "Status or tags (may say Unsubscribed)"}
            | OWN_TYPES
        )


@cache
def load_kind(name: str) -> Kind:
    if name not in KIND_NAMES:
        raise StewardError(f"There is no kind called {name!r}. Choose {', '.join(KIND_NAMES)}.")
    kind, catalogue = resource_toml(f"kinds/{name}"), resource_toml("fields")
    fields = {
        field: Field(name=field, **catalogue[field] | kind.get("field_changes", {}).get(field, {}))
        for field in kind["fields"]
    }
    return Kind(name, kind["plural"], fields)
