"""The default rule. Values are listed oldest first."""

import pytest

from steward.fields.name import split_name
from steward.golden.survivorship import GoldenBuilder
from steward.model.kinds import load_kind
from steward.model.records import Record
from steward.rules import Rules


def golden(*oldest_first, rules=""):
    records = [Record(n, "crm", str(n), values, f"2026-01-{n:02}") for n, values in enumerate(oldest_first, 1)]
    parsed = Rules.from_toml(rules)
    found = GoldenBuilder(load_kind("person").fields, parsed.survivorship, parsed.policy(None)).golden(records, {})
    return {name: (each.value, each.rule) for name, each in found.items()}


@pytest.mark.parametrize(
    ("field", "values", "value", "why"),
    [
        ("first_name", "Kevin|Kvein", "Kevin", "not a typo"),
        ("first_name", "Kevin|Kevinn", "Kevin", "not a typo"),
        ("first_name", "Christopher|Chris", "Christopher", "written in full"),
        ("first_name", "Mary Ann|Mary", "Mary Ann", "written in full"),
        ("first_name", "Ana|A.", "Ana", "more than an initial"),
        ("first_name", "José|JOSE", "José", "keeps its accents"),
        ("first_name", "JOSÉ|Jose", "José", "accents and capitals of two records"),
        ("last_name", "Thorley|Thorley|Thorely", "Thorley", "not a typo"),
        ("last_name", "Müller|Mueller", "Müller", "keeps its accents"),
        ("last_name", "Müller|MÃ¼ller", "Müller", "not garbled"),
        ("last_name", "Müller|M?ller", "Müller", "not a typo"),
        ("last_name", "McKay|Mckay|MCKAY", "McKay", "better capitals"),
        ("last_name", "O'Neil|ONeil", "O'Neil", "better capitals"),
        ("last_name", "van Dillen|Van Dillen|VAN DILLEN", "Van Dillen", "better capitals"),
        ("last_name", "Featherstonehaugh|Featherstoneh", "Featherstonehaugh", "written in full"),
        ("last_name", "García López|Garcia", "García López", "written in full"),
        ("last_name", "Bellow|Bellow|Vance|VANCE", "Vance", "better capitals"),
        ("company", "Tarn Tools Ltd|TARN TOOLS", "Tarn Tools Ltd", "better capitals"),
        ("company", "Tarn|Tarn|Tran", "Tarn", "not a typo"),
        ("company", "IBM|Ibm", "IBM", "better capitals"),
        ("title", "Vice President, Finance|VP Fin", "Vice President, Finance", "written in full"),
        ("title", "CFO|cfo", "CFO", "better capitals"),
        ("title", "Buyer|FALSE", "Buyer", "only value"),
        ("postcode", "04109|4109", "04109", "written in full"),
        ("postcode", "BT48 7AS|BT487AS", "BT48 7AS", "written in full"),
        ("address", "2 Quay St|2 QUAY STREET", "2 Quay St", "better capitals"),
        ("address", "ul. Długa 12|DLUGA 12", "ul. Długa 12", "better capitals"),
        ("name_prefix", "Ms|MS", "Ms", "better capitals"),
        ("city", "Köln|KOELN", "Köln", "keeps its accents"),
        ("email", "dee@fen.example|sales@fen.example", "dee@fen.example", "not a team inbox"),
        ("email", "dee@gmail.com|dee@gmial.com", "dee@gmail.com", "not a typo"),
        ("email", "dee@fen.example|DEE@FEN.EXAMPLE", "dee@fen.example", "better capitals"),
        ("date_of_birth", "1984-06-02|0000-00-00|1970-01-01|01/01/1900", "1984-06-02", "only value"),
    ],
)
def test_the_best_spelling_of_the_current_value_survives_and_says_why(field, values, value, why):
    assert golden(*({field: each} for each in values.split("|")))[field] == (value, why)


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("first_name", "Daniel|Daniel|Danielle"),
        ("first_name", "Danielle|Danielle|Daniel"),
        ("first_name", "Mary and John|Mary"),
        ("first_name", "Kate (left)|Kate"),
        ("first_name", "伟|伟|薇"),
        ("last_name", "Bellow|Bellow|Vance"),
        ("last_name", "Bellow|Bellow|VANCE"),
        ("last_name", "Bergmann|Berg"),
        ("last_name", "Williamson|Williams"),
        ("address_2", "Flat 1A|Flat 1"),
        ("address_2", "Suite 100A|Suite 100A|Suite 100B"),
        ("address_2", "Flat 1/14|FLAT 114"),
        ("last_name", "Lind|Lind|Lind-Moss"),
        ("last_name", "Lind-Moss|Lind|Lind"),
        ("last_name", "Hansen|Hansen|Hansen|Hanson|Hanson"),
        ("last_name", "Lind DUPLICATE|Lind"),
        ("last_name", "Lind PhD|Lind"),
        ("company", "Tarn GmbH|TARN AG"),
        ("company", "Tarn Fund II|Tarn Fund II|Tarn Fund III"),
        ("title", "Senior Buyer|Senior Buyer|Buyer"),
        ("title", "Production Manager|Product Manager"),
        ("title", "HR Director Europe|HR Director Europe|PR Director Europe"),
        ("title", "C++ Developer|C++ Developer|C# Developer"),
        ("title", "Contractor|CTO"),
        ("address", "14 Tern Row|14 Tern Row|15 Tern Row"),
        ("address", "14 Tern Row, Flat A|14 Tern Row, Flat A|14 Tern Row, Flat B"),
        ("email", "j.lind@fen.example|j.lind@fen.example|jlind@fen.example"),
        ("email", "jlind@fen.example|jlind@fen.example|jlind2@fen.example"),
        ("email", "jlind@tarn.de|jlind@tarn.de|jlind@tarn.dk"),
        ("phone", "202-555-0143|202-555-0143|202-555-0144"),
    ],
)
def test_a_real_change_wins(field, values):
    assert golden(*({field: each} for each in values.split("|")))[field][0] == values.rpartition("|")[2]


def test_an_email_shows_which_spelling_is_the_typo():
    old, new = {"last_name": "Hansen"}, {"last_name": "Hanson"}
    assert golden(old | {"email": "k.hansen@x.example"}, new)["last_name"] == ("Hansen", "not a typo")
    assert golden(old, old, new | {"email": "k.hanson@x.example"})["last_name"][0] == "Hanson"


def test_filler_alone_is_blank_unless_it_could_be_real():
    cells = {"title": "FALSE", "created_at": "0000-00-00", "date_of_birth": "1970-01-01", "email_verified": "FALSE"}
    assert golden(cells | {"email": "k@x.example"}).keys() == {"date_of_birth", "email", "email_verified"}


def test_a_name_the_wrong_way_round_is_turned():
    found = golden({"first_name": "Kevin", "last_name": "Okell"}, {"first_name": "Okell", "last_name": "Kevin"})
    assert (found["first_name"], found["last_name"][0]) == (("Kevin", "first and last name were swapped"), "Okell")


def test_a_verified_address_wins_unless_it_is_at_a_former_employer():
    old = {"email": "eli@larkmoor.example", "email_verified": "yes", "company": "Larkmoor"}
    moved = golden(old, {"email": "eli@fenwyck.example", "company": "Fenwyck"})
    assert moved["email"] == ("eli@fenwyck.example", "not at a former employer") and "email_verified" not in moved
    assert golden(old, {"email": "es@larkmoor.example", "company": "Larkmoor"})["email"] == (old["email"], "verified")
    assert golden(old, {"company": "Fenwyck"})["email"][0] == old["email"]
    for private in ("eli@gmail.com", "eli@stroude.example"):
        at_home = old | {"email": private, "last_name": "Stroude"}
        assert golden(at_home, {"email": "eli@fenwyck.example", "company": "Fenwyck"})["email"][0] == private


def test_an_address_that_bounced_takes_no_newer_ones_place():
    dead = {"email": "dee.lorne@fen.example", "email_bounced": "Yes"}
    for newer in ("sales@fen.example", "dee.lorna@fen.example"):
        assert golden(dead, dead, {"email": newer})["email"][0] == newer


def test_a_rule_that_says_newest_takes_the_value_as_written():
    old = {"first_name": "José", "email": "jose@fen.example", "company": "Fen Tools", "title": "Buyer"}
    new = {"first_name": "JOSE", "email": "sales@fen.example", "company": "FEN TOOLS", "title": "BUYER"}
    found = golden(old, new, rules='[survivorship]\ndefault = { rule = "newest" }')
    assert {name: found[name] for name in new} == {name: (value, "newest") for name, value in new.items()}
    found = golden(old, new, rules='[survivorship]\nfields.title = { rule = "newest" }')
    assert (found["title"][0], found["company"][0]) == ("BUYER", "Fen Tools")


HOME = {"address": "8 Fen Rd", "city": "Ely", "postcode": "CB7 5AA"}


@pytest.mark.parametrize(
    ("newer", "street"),
    [
        ({"address": "Gone away"}, "8 Fen Rd"),
        ({"address": "à compléter", "city": "inconnu", "postcode": "99999"}, "8 Fen Rd"),
        ({"address": "Rose Cottage", "city": "Soham"}, "Rose Cottage"),
        ({"address": "Rose Cottage, Soham"}, "Rose Cottage, Soham"),
        ({"address": "3 Mill Lane"}, "3 Mill Lane"),
    ],
)
def test_a_remark_in_place_of_an_address_does_not_replace_one(newer, street):
    found = golden(HOME, newer)
    assert found["address"][0] == street
    assert ("CB7 5AA" in found.get("postcode", ())) == (street == "8 Fen Rd")
    assert golden(HOME, newer, rules='[survivorship.fields.address]\nrule = "newest"')["address"][0] == newer["address"]


@pytest.mark.parametrize(
    ("older", "newer", "name"),
    [
        ("Adébáyọ̀ Ọlátúnjí", "test test", "Adébáyọ̀ Ọlátúnjí|Adébáyọ̀|Ọlátúnjí"),
        ("Kovács Éva", "Eva Kovacs", "Éva Kovács|Éva|Kovács"),
        ("Nguyễn Văn An", "NGUYEN VAN AN", "Nguyễn Văn An|Nguyễn|An"),
        ("Zoë Bellow", "Zoe Vance", "Zoë Vance|Zoë|Vance"),
    ],
)
def test_a_full_name_and_its_parts_agree(older, newer, name):
    found = golden(
        *({"full_name": each} | {k: v for k, v in split_name(each)._asdict().items() if v} for each in (older, newer))
    )
    assert "|".join(found[part][0] for part in ("full_name", "first_name", "last_name")) == name


def test_a_doubled_letter_does_not_win_an_address_by_making_its_name_longer():
    right = {"last_name": "Blackford", "email": "priya.blackford@tarn.example"}
    doubled = {"last_name": "Blackkford", "email": "priya.blackkford@tarn.example"}
    assert golden(doubled, right)["email"][0] == right["email"]
