"""The rules for what goes out."""

from typing import Annotated, Literal

from pydantic import Field

from steward.rules.base import Model

Days = Annotated[int, Field(ge=0, le=36500)]


class Sending(Model):
    """The rules for send lists."""

    contacted_days: Days = 30
    """Someone contacted within this many days is left out of a send list."""
    cover_families: bool = False
    """Whether an account that covers its people also covers every company under its ultimate parent, and theirs."""


class ExportPreset(Model):
    """An export and its options, saved under a name."""

    what: str
    pending: Literal["hold", "apart"] | None = None
    approved: bool | None = None
    policy: str | None = None
    snapshot: str | None = None
    since: str | None = None
    segment: str | None = None
    where: dict[str, str] | None = None
    columns: list[str] | None = None
    include_customers: bool | None = None
    owner: str | None = None
    contacted_days: Days | None = None
    per_account: Annotated[int, Field(ge=1)] | None = None
    one_per_household: bool | None = None
    repeat_addresses: bool | None = None
    mark_contacted: bool | None = None
    source: str | None = None
    crm: str | None = None
    accounts: str | None = None
    overwrite: Literal["changes", "never", "always"] | None = None
    list_name: str | None = None
    hashed: str | None = None
    limit: Annotated[int, Field(ge=1)] | None = None
