"""The lasting cleaning rules of one field: its replacements, and the standard that its golden value is put into."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from steward.rules.base import Model
from steward.support.wording import ERASED

PICKLIST = "picklist"
STANDARDS = (
    *("country name", "country code", "state name", "state code"),
    *("e164", "international", "national", "name case", "domain", PICKLIST),
)
"""By their names in the TOML. `standardise/standards.py` applies them."""
StandardName: TypeAlias = Literal[STANDARDS]  # type: ignore[valid-type]
_IN_A_NUMBER = re.compile(r"[\s().-]")


class FieldCleaning(Model):
    """How one field is cleaned. Replacements come first, then survivorship, then the standard."""

    replace: dict[Annotated[str, Field(pattern=r"\S")], str] = {}
    """The new value for each old one. "" takes the old one away."""
    standard: StandardName | None = None
    picklist: list[Annotated[str, Field(pattern=r"\S")]] = []
    """The team's own forms. Giving them is enough to choose the standard `picklist`."""
    country: Annotated[str, Field(pattern=r"^[A-Z]{2}$")] | None = None
    """For a state: the country of the rows that name none."""
    seniority_and_department: bool = False
    """For the title: whether two further fields are worked out from it."""

    @property
    def standard_in_force(self) -> str | None:
        """Return the name of its standard, or None."""
        return PICKLIST if self.picklist else self.standard

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.standard is not None and (self.standard == PICKLIST) != bool(self.picklist):
            raise ValueError("a field has one standard: either a `picklist` with its values, or another")
        if self.country and self.standard not in ("state name", "state code"):
            raise ValueError("`country` goes only with a standard for states")
        return self

    @model_serializer(mode="wrap")
    def _without_blanks(self, serialise: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in serialise(self).items() if value}

    def with_replacements(self, field: str, added: Mapping[str, str]) -> Self:
        """Return a copy with more replacements. Each displaces an earlier one of the same value, or that undoes it."""
        by_key = {replacement_key(field, old): (old, new) for old, new in self.replace.items()}
        for old, new in added.items():
            key, new_key = replacement_key(field, old), replacement_key(field, new)
            by_key[key] = old.strip(), new.strip()
            if _ends_at(field, by_key, key) is None:
                del by_key[new_key]
        return self.model_copy(update={"replace": dict(by_key.values())})

    def without_values(self, unwanted: Callable[[str], bool], unwanted_in_picklist: Callable[[str], bool]) -> Self:
        """Return a copy without the replacements from or to `unwanted` values, and with its picklist likewise."""
        replace = {old: new for old, new in self.replace.items() if not (unwanted(old) or (new and unwanted(new)))}
        picklist = dict.fromkeys(ERASED if unwanted_in_picklist(each) else each for each in self.picklist)
        return self.model_copy(update={"replace": replace, "picklist": list(picklist)})


def replacement_key(field: str, value: str) -> str:
    """Return what a replacement finds a value by. Case and spacing do not count, nor does a phone's punctuation."""
    text = " ".join((value if value.isascii() else unicodedata.normalize("NFC", value)).casefold().split())
    return (field == "phone" and _IN_A_NUMBER.sub("", text)) or text


def final_replacements(field: str, replace: Mapping[str, str]) -> dict[str, str]:
    """Return, by the key of each old value, what it ends as once every replacement has had its turn.

    Raise `ValueError` if a value has two replacements, or if some lead round in a circle.
    """
    by_key: dict[str, tuple[str, str]] = {}
    for old, new in replace.items():
        first, its_new = by_key.setdefault(replacement_key(field, old), (old, new.strip()))
        if its_new != new.strip():
            raise ValueError(f"“{first}” and “{old}” are one value in {field}, so they need the same replacement")
    final = {}
    for key, (old, _) in by_key.items():
        if (end := _ends_at(field, by_key, key)) is None:
            raise ValueError(f"the replacements of “{old}” in {field} lead round in a circle")
        final[key] = end
    return final


def _ends_at(field: str, by_key: Mapping[str, tuple[str, str]], key: str) -> str | None:
    """Follow a chain of replacements, and return its last value, or None if it has no end."""
    seen = set()
    while key not in seen:
        seen.add(key)
        new = by_key[key][1]
        if (following := replacement_key(field, new)) == key or following not in by_key:
            return new
        key = following
    return None
