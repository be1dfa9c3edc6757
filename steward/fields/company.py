"""The names of companies and places."""

import re

from cleanco import basename

from steward.fields.text import clean_text, fold
from steward.shipped import resource_toml, words


def clean_company(cell: str) -> str:
    """The folded name without its legal form or filler words: "The Acme Co., Ltd." gives "acme"."""
    if not clean_text(cell) or fold(cell).replace(" ", "") in words("placeholders", "company"):
        return ""
    name = re.sub(r",(?=\S)", ", ", cell[:300])
    for _ in range(2):  # "Co., Ltd." is two legal forms
        name = basename(name) or name
    tokens = fold(name).split()
    spelled_out = resource_toml("words/companies")["abbreviations"]
    kept = [spelled_out.get(token, token) for token in tokens if token not in words("companies", "fillers")]
    return " ".join(kept) or fold(cell)


def initials_of(name: str) -> str:
    tokens = name.split()
    return "".join(token[0] for token in tokens) if len(tokens) > 1 else ""
