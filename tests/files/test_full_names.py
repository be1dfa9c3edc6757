from dataclasses import replace

import pytest

from steward.fields.name import split_family_name_first
from steward.model.sources import SourceColumn
from steward.workspace.imports.source_update import source_after
from steward.workspace.planning import plan_import
from tests.files.test_columns import WORDS, cases, guess, table_of


@pytest.mark.parametrize(
    ("header", "values", "target"),
    cases(
        ("full_name", WORDS, "Nazwisko i imię | Name, Vorname | Nachname/Vorname | Apellidos y nombre | Last, First"),
        ("full_name", WORDS, "Voor- en achternaam | För- och efternamn | Etu- ja sukunimi | Nome e apelido"),
        (
            "full_name",
            WORDS,
            "Surname & Forename | Member last name, first name | Cognome Nome | Imię/nazwisko klienta",
        ),
        ("last_name", WORDS, "name.surname | Name (Last name) | Client nom de famille"),
        ("first_name", WORDS, "name.first_name | Cliente nombre de pila"),
        ("note", WORDS, "Spouse surname and forename"),
        ("text", WORDS, "First and last contact"),
    ),
)
def test_a_header_that_names_both_parts_is_a_full_name(header: str, values: list[str], target: str) -> None:
    assert guess({header: values}) == [target]


@pytest.mark.parametrize(
    ("whole", "first", "last"),
    [
        ("Borowik Łucja", "Łucja", "Borowik"),
        ("Borowik, Łucja", "Łucja", "Borowik"),
        ("van der Eik Sanne", "Sanne", "van der Eik"),
        ("Robledo Quintana Nuria", "Nuria", "Robledo Quintana"),
        ("LE GOFFIC Maëlle Soizic", "Maëlle", "LE GOFFIC"),
        ("Dr. Erlbach Anna Lotte", "Anna", "Erlbach"),
    ],
)
def test_names_with_the_family_name_first(whole: str, first: str, last: str) -> None:
    parts = split_family_name_first(whole)
    assert (parts.first_name, parts.last_name) == (first, last)


@pytest.mark.parametrize(
    ("header", "name"),
    [("Nom et prénom", "Aubrelle Anne"), ("Nom et prénom", "Anne Aubrelle"), ("Nom", "Anne Aubrelle")],
)
def test_the_header_gives_the_order_unless_the_names_deny_it(header: str, name: str) -> None:
    source = source_after(plan_import(table_of({header: [name]}), "person"), None)
    assert source.values([name])["last_name"] == "Aubrelle"


def test_a_source_keeps_the_order_that_it_had() -> None:
    table = table_of({"Nom et prénom": ["Aubrelle Anne"]})
    earlier = replace(
        source_after(plan_import(table, "person"), None), columns=[SourceColumn(*table.headers, "full_name")]
    )
    source = source_after(plan_import(table, "person", [earlier]), earlier)
    assert source.values(table.rows[0]) == earlier.values(table.rows[0])
