"""LinkedIn profiles."""

import re
from urllib.parse import unquote

from steward.fields.field_type import FieldType, Locale
from steward.fields.text import is_placeholder, single_spaced

_PROFILE = re.compile(r"(?:linkedin\.com/(?:m/|mwlite/)?|^/?)(in|pub|company|school)/([^\s?#;,]+)")


def clean_profile(cell: str) -> str:
    """Return the canonical form, linkedin.com/in/<name>, or "" for anything that is not a profile."""
    found = _PROFILE.search(unquote(cell).lower())
    if not found:
        return ""
    section, (name, *rest) = found[1], found[2].strip("/").split("/")
    if section == "pub":
        # Old public profiles spell their number backwards over three path parts.
        section, number = "in", "".join(part.zfill(3) for part in reversed(rest[1:3])) + "".join(rest[:1])
        name = f"{name}-{number}" if number else name
    return "" if is_placeholder(name) or name == "dir" else f"linkedin.com/{section}/{name}"


def is_organisation(profile: str) -> bool:
    """Return whether a cleaned profile is a company's or a school's."""
    return profile.startswith(("linkedin.com/company/", "linkedin.com/school/"))


def _standard_form(value: str, _: Locale) -> str:
    profile = clean_profile(value)
    return f"https://www.{profile}" if profile and not is_placeholder(value) else single_spaced(value)


PROFILE_TYPE = FieldType(key=clean_profile, standard_form=_standard_form)
