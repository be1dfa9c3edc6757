from collections import Counter

import pytest

from steward.files.columns.guessing import guess_fields
from steward.files.reading.tables import read_table
from steward.files.vocabulary import phrases
from steward.model.kinds import KIND_NAMES, load_kind
from steward.support.data_files import resource_toml

BY_TYPE = {
    "email": "ida@tarn.example",
    "phone": "202-555-0143",
    "profile": "linkedin.com/in/ida",
    "domain": "tarn.example",
    "date": "2026-01-31",
    "flag": "yes",
    "consent": "no",
}


@pytest.mark.parametrize("kind", [load_kind(name) for name in KIND_NAMES], ids=KIND_NAMES)
def test_every_field_is_recognised_by_its_own_name(kind, tmp_path):
    path = tmp_path / "list.csv"
    path.write_text(
        f"{','.join(kind.fields)}\n{','.join(BY_TYPE.get(each.type, 'Tarn') for each in kind.fields.values())}\n"
    )
    assert guess_fields(read_table(path), kind) == {name: name for name in kind.fields}


@pytest.mark.parametrize("section", ["fields", "plain_fields"])
def test_no_header_is_listed_for_two_fields(section):
    listed = Counter(phrase for field in resource_toml("header_aliases")[section] for phrase in phrases(section, field))
    assert [phrase for phrase, count in listed.items() if count > 1] == []
