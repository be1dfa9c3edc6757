import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.fields.address import clean_postcode, clean_street, country_code
from steward.fields.company import clean_company
from steward.fields.domain import clean_domain, is_disposable, is_free_mail, is_shared_host
from steward.fields.email import clean_emails, is_team_inbox, work_domain
from steward.fields.name import clean_family, clean_given, split_name
from steward.fields.phone import clean_phones
from steward.fields.profile import clean_profile
from steward.fields.values import clean_values
from steward.model.kinds import load_kind
from steward.model.records import Record


@pytest.mark.parametrize(
    ("cell", "keys"),
    [
        ("Ann Lee <Ann.Lee+news@Acme.example>", ("ann.lee@acme.example",)),
        ("mailto:a.n.n+x@googlemail.com", ("ann@gmail.com",)),
        ("o’hara@acme.example\u200b", ("o'hara@acme.example",)),
        ("a@x.example; b@y.example ::: A@x.example", ("a@x.example", "b@y.example")),
        ("na@acme.example", ("na@acme.example",)),
        ("ann@example.com", ("ann@example.com",)),
        *((cell, ()) for cell in ("noemail@noemail.com", "test@test.com", "none@acme.example", "n/a", "ann at acme")),
    ],
)
def test_emails(cell, keys):
    assert clean_emails(cell) == keys


def test_sorts_of_mailbox():
    assert is_team_inbox("sales2@acme.example") and not is_team_inbox("sal@acme.example")
    assert is_free_mail("hey.com") and not is_free_mail("facebook.com") and is_disposable("mailinator.com")
    assert list(map(work_domain, ("gmail.com", "mailinator.com", "acme.example"))) == ["", "", "acme.example"]


@pytest.mark.parametrize(
    ("cell", "region", "keys"),
    [
        ("(202) 555-0143", "US", ("+12025550143",)),
        ("12025550143.0", "US", ("+12025550143",)),
        ("020 7946 0000", "GB", ("+442079460000",)),
        ("0044 20 7946 0000", "US", ("+442079460000",)),
        ("202-555-0143 ext. 12", "US", ("+12025550143x12",)),
        ("202-555-0143, 212-555-0101", "US", ("+12025550143", "+12125550101")),
        ("212/555-0101", "US", ("+12125550101",)),
        ("555-0143", "US", ("5550143",)),
        *((cell, "US", ()) for cell in ("000-000-0000", "+1 999 999 9999", "123-456-7890", "4.42079E+11", "ask Bo")),
    ],
)
def test_phones(cell, region, keys):
    assert clean_phones(cell, region) == keys


@pytest.mark.parametrize(
    ("cell", "key"),
    [
        ("http://de.linkedin.com/in/In%C3%A9s-V-41/?trk=x", "linkedin.com/in/inés-v-41"),
        ("linkedin.com/in/ann-lee/details/experience/", "linkedin.com/in/ann-lee"),
        ("https://www.linkedin.com/pub/ann-lee/12/34/5a6", "linkedin.com/in/ann-lee-5a603412"),
        ("https://www.linkedin.com/", ""),
    ],
)
def test_profiles(cell, key):
    assert clean_profile(cell) == key


def test_names():
    assert split_name("SMITH, Dr. JOHN A, Jr.") == ("Dr.", "JOHN", "A", "SMITH", "Jr.")
    assert split_name("Ines van der Berg").last_name == "van der Berg"
    assert clean_given("Dr. Mary Ann (She/Her)") == ("mary", "ann")
    assert clean_given("Ольга").main == "olga"
    assert clean_family("O’Brien-Müller Jr., Ph.D.") == ("obrien muller", "jr")
    assert [clean_family(name).main for name in ("Null", "null", "Na", "N/A", "Senior")] == [
        "null",
        "",
        "na",
        "",
        "senior",
    ]


@pytest.mark.parametrize(
    ("cell", "key"),
    [
        ("The Acme Co., Ltd.", "acme"),
        ("Acme,Inc", "acme"),
        ("Acme GmbH & Co. KG", "acme"),
        ("Acme S.p.A.", "acme"),
        ("Day Spa", "day spa"),
        ("The Limited", "limited"),
        ("Self-employed", ""),
    ],
)
def test_companies(cell, key):
    assert clean_company(cell) == key


def test_domains():
    assert clean_domain("https://EU.Norvik.co.uk:8080/about?x=1") == "norvik.co.uk"
    assert clean_domain("www.eu.norvik.co.uk", subdomains_apart=True) == "eu.norvik.co.uk"
    assert clean_domain("wren.wordpress.com/shop") == "wren.wordpress.com"
    assert clean_domain("m.facebook.com/profile.php?id=42") == "facebook.com/profile.php/42"
    assert clean_domain("10.1.2.3") == ""
    assert all(map(is_shared_host, ("facebook.com", "gmail.com", "myshopify.com")))
    assert not is_shared_host("fern.myshopify.com")


def test_addresses():
    assert clean_street("", "123 North Main Street, Suite 400", "") == clean_street("123", "N. Main St", "#400")
    assert clean_street("", "Hauptstraße 5", "") == clean_street("", "Hauptstr. 5", "")
    assert clean_street("", "156 Second Ave", "")[:2] == clean_street("", "156 2nd Ave. at 10th St.", "")[:2]
    assert clean_postcode("02134-1234") == clean_postcode("2134")
    assert [country_code(name) for name in ("U.S.", "England", "Deutschland", "Niger")] == ["US", "GB", "DE", "NE"]


@given(st.text(max_size=60) | st.text("0123456789 +-()x@./#,aé", max_size=30))
def test_any_text_cleans_to_text(cell):
    record = Record(1, "crm", "1", {})
    for field in load_kind("person").fields.values():
        assert all(isinstance(value, str) for value in clean_values(field.name, field.type, cell, record))
