"""What a workspace remembers of the pulls from a CRM. None of it is secret."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from steward.model.crm import CrmAddress, Organisation

# These stand among the API's field names for columns that Steward fills itself. No CRM has such a name.
ID, CHANGED_AT, SUCCESSOR, ACCOUNT_NAME = ":id", ":changed", ":successor", ":account"


@dataclass(frozen=True)
class Feed:
    """One type of object in a CRM, and the source that it is pulled into. A source of leads and contacts has two."""

    source: str
    object_type: str
    address: CrmAddress
    organisation: Organisation
    columns: Mapping[str, str]
    """The source's header for each field, by the field's API name."""
    writable: Sequence[str] = ()
    """Those of the fields that the user could change at the last pull."""
    cursor: str = ""
    """Where the next pull starts, or "" if it has to read everything."""
    pulled_at: str = ""
    """UTC, in ISO form."""

    @property
    def fields(self) -> list[str]:
        """Return the API names of the CRM's fields that have a column."""
        return [name for name in self.columns if name not in (ID, CHANGED_AT, SUCCESSOR, ACCOUNT_NAME)]
