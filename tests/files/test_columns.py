from pathlib import Path

import pytest

from steward.fields.consent import Meaning, usual_meaning
from steward.files.columns.guessing import guess_fields
from steward.files.columns.ids import guess_id_column
from steward.files.columns.kind import guess_kind
from steward.files.table import Table
from steward.model.kinds import KIND_NAMES, load_kind

EMAILS = ["ann@acme.example", "bob@birch.example", "cy@cedar.example"]
PHONES = ["(202) 555-0143", "+1 202 555 0144", "202-555-0145"]
DATES = ["2024-03-14", "2023-11-02 10:30", "2022-01-25"]
YES_NO = ["Yes", "No", "No"]
WORDS = ["Alder", "Birch", "Cedar"]
IDS = ["48213", "99120", "70331"]


def table_of(columns: dict[str, list[str]]) -> Table:
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Table(Path("list.csv"), list(columns), rows, [], "utf-8", "", [], [])


def guess(columns: dict[str, list[str]], kind: str = "person") -> list[str]:
    return list(guess_fields(table_of(columns), load_kind(kind)).values())


def cases(*groups: tuple[str, list[str], str]) -> list[object]:
    return [
        pytest.param(header.strip(), values, target, id=header.strip())
        for target, values, headers in groups
        for header in headers.split("|")
    ]


# fmt: off
PERSON_HEADERS = cases(
    ("first_name", WORDS, "First Name | FIRSTNAME | givenName | Contact: First Name | Vorname | Prénom | cust_fname"),
    ("first_name", WORDS, "Attendee first name | first | Name (First) | What is your first name? | first_name__c"),
    ("last_name", WORDS, "Surname | Family Name | Nachname | Nom de famille | Apellidos | LNAME | Name - Last"),
    ("full_name", WORDS, "Name | Full Name | Contact Name | Customer name | Your name | Contact | Nombre completo"),
    ("email", EMAILS, "E-mail Address | E-mail 2 Address | E-mail 1 - Value | emailaddress1 | Work Email | Courriel"),
    ("email", EMAILS, "Correo electrónico | E-Mail-Adresse | other_emails | Additional email addresses | Column 3"),
    ("email", EMAILS, "Address | Recipient | Login | Email ID | Unsubscribed email | Business email | Verified email"),
    ("phone", PHONES, "Contact: Phone | MobilePhone | Phone 1 - Value | Business Phone 2 | Tel. | Teléfono | Handy"),
    ("phone", PHONES, "other_phones | telephone1 | Phone # | Mobile No. | Cell # | Column 2 | Number | Téléphone fixe"),
    ("title", WORDS, "Title | Job Title | role | Position | occupation | Organization 1 - Title | Fonction | Cargo"),
    ("company", WORDS, "Company | Account Name | Company / Account | Organization 1 - Name | Firma | Société"),
    ("company", WORDS, "Associated Company | Current employer | Company Name"),
    ("address", WORDS, "Mailing Street | Address 1: Street 1 | Address 1 - Street | addr | Straße | address_line1"),
    ("address", WORDS, "Home address | Street Address | Billing Address Line 1 | Dirección"),
    ("address_2", WORDS, "Address 2 | address_line_2 | Business Street 2 | Address 1: Street 2 | Apt/Suite"),
    ("city", WORDS, "Mailing City | suburb | town | Address 1: City | Ort | Ville | city_name | Town/City"),
    ("region", WORDS, "state | Mailing State/Province | Address 1 - Region | State/Region | Bundesland | County"),
    ("postcode", IDS, "postcode_x | Mailing Zip/Postal Code | ZIP | PLZ | Code postal | Address 1: ZIP/Postal Code"),
    ("country", WORDS, "Business Country/Region | MailingCountry | Land | País | country_code"),
    ("date_of_birth", DATES, "DOB | D.O.B. | Birthdate | Geburtsdatum | Date of birth (DD/MM/YYYY) | patient_dob"),
    ("updated_at", DATES, "LastModifiedDate | last_updated | (Do Not Modify) Modified On | LAST_CHANGED | Updated"),
    ("created_at", DATES, "Create Date | Registered | Signed up | Event date | Connected On | signup_date | Timestamp"),
    ("national_id", IDS, "SSN | soc_sec_id | Passport No | Tax ID | Social Security Number | National ID number"),
    ("identifier", IDS, "Customer Number | member_id | Patient ID | Employee # | Licence No | NPI | Kundennummer"),
    ("identifier", IDS, "Loyalty card number | State provider ID | CustomerID | Membership No."),
    ("email_verified", YES_NO, "Email verified | is_email_verified | email_valid"),
    ("opted_out", YES_NO, "Email Opt Out | HasOptedOutOfEmail | HASOPTEDOUTOFEMAIL | Unsubscribed from all email"),
    ("opted_out", YES_NO, "hs_email_optout | Do not allow Bulk Emails | donotbulkemail | Do Not Contact | Opt-out?"),
    ("opted_out", YES_NO, "Block Listed | No marketing | Exclude from newsletter | Abgemeldet"),
    ("opted_out", YES_NO, "Désabonné | Baja | Not subscribed | Don’t e-mail | is_unsubscribed | Email and SMS opt out"),
    ("opted_out", YES_NO, "No email | Not opted in | Unsubscribed by user | Do not call or email | Do Not Mail"),
    ("opted_out", YES_NO, "Campaign opt out | Opted out of email: Campaign updates | pi__opted_out__c | Unsubscibed"),
    ("opted_out", DATES, "UNSUB_TIME | Unsubscribe date | opted_out_at | Date unsubscribed | Consent withdrawn on"),
    ("opted_in", YES_NO, "Opt-in | Subscribed | Marketing consent | Accepts Email Marketing | Newsletter (yes/no)"),
    ("opted_in", YES_NO, "OK to email | email_optin | Einwilligung | Not opted out | GDPR consent | Can we email you?"),
    ("opted_in", YES_NO, "Consent given on signup | Opt in at event | Happy to be contacted"),
    ("opted_in", YES_NO, "Marketing OK | Agree to marketing | Contact by email | Email me about future events"),
    ("opted_out", YES_NO, "No promotions | No further contact | I do not want to receive emails"),
    ("do_not_call", YES_NO, "Do Not Call | DoNotCall | Do not allow Phone Calls | Contact: Do Not Call | DONOTPHONE"),
    ("opted_in", YES_NO, "Consenso marketing | Toestemming e-mail | Nieuwsbrief | Samtycke | Zgoda marketingowa"),
    ("opted_in", YES_NO, "Inscrito no boletim | Werbeeinwilligung | Newsletter ja/nein | Согласие на рассылку | RGPD"),
    ("opted_out", YES_NO, "Afgemeld | Geen nieuwsbrief | Non contattare | Newsletter abgelehnt | Markkinointikielto"),
    ("opted_out", YES_NO, "Brak zgody | Sin consentimiento | Отказ от рассылки, отписка | emailBlacklisted | Avmeldt"),
    ("opted_in", YES_NO, "Consentimiento de marketing | Einwilligung E-Mail-Werbung | Samtykke til markedsføring"),
    ("opted_in", YES_NO, "I agree to receive the newsletter | Consenso al trattamento per finalità di marketing"),
    ("opted_in", YES_NO, "Email_Opt_In__c | Marketing Opt-In (GDPR) | Consentement pour les offres commerciales"),
    ("consent", YES_NO, "Newsletter beendet | Fotoeinwilligung | Quit mailing list | Zgoda cofnięta"),
    ("on_hold", YES_NO, "Marketing Suspended | On Hold | Email on hold | Email address quarantined"),
    ("on_hold", DATES, "Do not contact until"),
    ("deceased", YES_NO, "Is Deceased | deceased__c | Verstorben | Décédé | Overleden"),
    ("deceased", DATES, "Date of death | Deceased Date"),
    ("customer", YES_NO, "Is Customer | Customer?"),
    ("opportunity", YES_NO, "Has open opportunity"),
    ("flag", YES_NO, "Email Suspended | Credit hold | Spouse deceased"),
    ("note", ["0", "3", "0"], "Marketing emails bounced | Marketing emails opened | Newsletter clicks"),
    ("do_not_call", YES_NO, "Phone opt out | SMS opt-out | Do not contact by phone"),
    ("flag", YES_NO, "Fax Opt Out | HasOptedOutOfFax | Do not allow Faxes | SMS opt-in | VIP | Has email | IsDeleted"),
    ("flag", YES_NO, "Cookie consent | Phone Verified | Marketing qualified"),
    ("email_bounced", YES_NO, "Email Invalid | Hard bounce | Bounced"),
    ("date", DATES, "OPTIN_TIME | Consent date | Renewal | Last email sent | Passport expiry | Last login"),
    ("note", WORDS, "UNSUB_CAMPAIGN_TITLE | OPTIN_IP | Do Not Call Reason | Lead Source | Tags"),
    ("note", WORDS, "Account Owner | Manager's Name | Spouse first name | Lead Status | Lifecycle Stage | Notes"),
    ("note", WORDS, "E-mail 1 - Label | E-mail Display Name | Phone 1 - Type | Inferred City | Last Modified By"),
    ("note", EMAILS, "Owner Email | Assistant email | manager_email | Created by | Referrer | Parent email"),
    ("note", PHONES, "Fax | Business Fax | Assistant's Phone | Company Main Phone | Account: Phone | Asst. Phone"),
    ("note", PHONES, "Emergency contact number | Company Phone"),
    ("note", IDS, "OwnerId | id | Record ID | # | Unnamed: 0 | Lead Score | Order number"),
    ("note", IDS, "MEMBER_RATING | Company tax ID | Customer order ID | LEID"),
    ("text", WORDS, "birth place | City of birth | Department | Program Name | Nickname | Maiden name | Username"),
    ("text", WORDS, "Phonetic First Name | User name | Industry | Last contact | Preferred name | Ville de naissance"),
)
# fmt: on


@pytest.mark.parametrize(("header", "values", "target"), PERSON_HEADERS)
def test_header_of_a_person(header: str, values: list[str], target: str) -> None:
    assert guess({header: values}) == [target]


@pytest.mark.parametrize("kind", KIND_NAMES)
def test_every_guess_is_a_target_and_single_fields_are_used_once(kind: str) -> None:
    columns = {case.values[0]: case.values[1] for case in PERSON_HEADERS}  # type: ignore[attr-defined]
    targets, fields = guess(columns, kind), load_kind(kind).fields
    assert set(targets) <= set(load_kind(kind).targets())
    assert [name for name, field in fields.items() if not field.several and targets.count(name) > 1] == []


@pytest.mark.parametrize(
    ("header", "values", "target"),
    cases(
        ("company", WORDS, "name | Company name | Site name | Account Name | Store Name | Vendor name | Customer"),
        ("phone", PHONES, "Company Phone | Main Phone | Account: Phone"),
        ("city", WORDS, "Billing City | HQ city | Company City"),
        ("national_id", IDS, "VAT number | D-U-N-S Number | Company Number | SIRET"),
        ("identifier", IDS, "Account Number | Supplier No"),
        ("note", WORDS, "Contact first name | Account Owner"),
        ("text", WORDS, "Contact name | Program Name | Director | Parent company"),
    ),
)
def test_header_of_a_company(header: str, values: list[str], target: str) -> None:
    assert guess({header: values}, "company") == [target]


@pytest.mark.parametrize(
    ("header", "values", "target"),
    [
        ("Title", ["Mr.", "Ms", "Dr."], "name_prefix"),
        ("URL", ["https://www.linkedin.com/in/ann-example", "linkedin.com/in/bob-example", ""], "linkedin_url"),
        ("URL", ["https://acme.example", "www.birch.example", ""], "domain"),
        ("URL", ["https://social.example/ann", "https://social.example/bob", ""], "text"),
        ("Column 2", ["acme.example", "birch.example", ""], "domain"),
        ("Avatar", ["https://img.example/a/1.png", "https://img.example/a/2.png", ""], "text"),
        ("State", ["active", "inactive", "active"], "note"),
        ("Status", ["Active", "Inactive", "Declined"], "note"),
        ("Email", ["Allow", "Do Not Allow", "Allow"], "opted_in"),
        ("Phone", ["Allow", "Do Not Allow", "Allow"], "do_not_call"),
        ("Fax", ["Allow", "Do Not Allow", "Allow"], "flag"),
        ("Mobile", YES_NO, "flag"),
        ("Column 1", ["1", "2", "3"], "note"),
    ],
)
def test_values_decide(header: str, values: list[str], target: str) -> None:
    assert guess({header: values}) == [target]


@pytest.mark.parametrize(
    ("header", "statuses", "suppressed"),
    [
        ("Status", ["subscribed", "unsubscribed", "cleaned"], ["unsubscribed"]),
        ("Status", ["Lead", "Customer", "Opted out", ""], ["Opted out"]),
        ("Status", ["Active", "Unsubscribed - complaint"], ["Unsubscribed - complaint"]),
        ("Lead Status", ["Open"] * 5_000 + ["Do Not Contact"], ["Do Not Contact"]),
        ("Email consent", ["Subscribed", "Not subscribed", "Withdrawn", ""], ["Withdrawn"]),
        ("Newsletter", ["Yes", "No", "Unsubscribed"], ["No", "Unsubscribed"]),
        ("Opt in/out", ["Opt in", "Opt out"], ["Opt out"]),
    ],
)
def test_consent_in_words_is_read_the_right_way_round(header: str, statuses: list[str], suppressed: list[str]) -> None:
    (target,) = guess({header: statuses})
    assert [status for status in statuses if usual_meaning(target, header, status) == Meaning.NEVER] == suppressed


def test_the_best_column_wins_a_single_field() -> None:
    columns = {"Other City": WORDS, "Role": WORDS, "City": WORDS, "Job Title": WORDS, "Zip": [""] * 3, "PLZ": IDS}
    assert guess(columns) == ["note", "note", "city", "title", "note", "postcode"]


def test_an_address_is_not_pieced_together_from_two() -> None:
    columns = {"Business Street": [""] * 3, "Business City": WORDS, "Home Street": WORDS, "Home City": WORDS}
    assert guess(columns) == ["note", "note", "address", "city"]


def test_an_unexplained_email_is_not_added_to_the_persons_own() -> None:
    columns = {"Teacher email": EMAILS, "Email": EMAILS, "Email (2)": EMAILS, "Coach": EMAILS}
    assert guess(columns) == ["note", "email", "email", "note"]


def test_a_bare_name_completes_the_part_beside_it() -> None:
    first_names = ["Ann", "Bob", "Cy"]
    assert guess({"Vorname": first_names, "Name": WORDS}) == ["first_name", "last_name"]
    assert guess({"Nombre": first_names, "Apellidos": WORDS}) == ["first_name", "last_name"]
    assert guess({"First name": first_names, "Name": ["Ann Alder", "Bob Birch", ""]}) == ["first_name", "full_name"]


def test_our_own_export() -> None:
    columns = {
        "entity_id": ["E1", "E2", "E3"],
        "status": ["single", "auto", "approved"],
        "record_count": ["1", "1", "1"],
        "suppressed": ["unsubscribe", "", ""],
        "changed_since_approval": YES_NO,
        "email": EMAILS,
        "other_emails": EMAILS,
        "opted_out": YES_NO,
    }
    assert guess(columns) == ["note"] * 5 + ["email", "email", "opted_out"]


@pytest.mark.parametrize("kind", KIND_NAMES)
def test_every_field_is_recognised_by_its_name_and_its_label(kind: str) -> None:
    for name, field in load_kind(kind).fields.items():
        assert guess({name: [""]}, kind) == [name]
        assert guess({field.label: [""]}, kind) == [name]


@pytest.mark.parametrize(
    "header",
    ["id", "contact_id", "Record ID", "Contact ID", "Lead ID", "LEID", "(Do Not Modify) Contact", "CONTACTID",
     "Contact: Contact ID", "Record ID - Contact", "uuid", "Customer ID", "Member No", "hs_object_id", "unique_id",
     "Badge ID", "Kundennummer"],
)  # fmt: skip
def test_own_id_is_found(header: str) -> None:
    assert guess_id_column(table_of({"Account ID": IDS, "Last Name": WORDS, header: IDS})) == header


@pytest.mark.parametrize(
    "header",
    ["Account ID", "OwnerId", "#", "Row", "Unnamed: 0", "row_id", "No.", "Campaign ID", "MasterRecordId", "Tax ID",
     "Record ID - Company", "(Do Not Modify) Row Checksum", "Email ID", "Paid", "Phone number", "Record Type ID"],
)  # fmt: skip
def test_other_numbers_are_not_the_id(header: str) -> None:
    assert guess_id_column(table_of({header: IDS, "Last Name": WORDS})) is None


def test_account_id_is_the_id_of_a_company() -> None:
    assert guess_id_column(table_of({"Owner ID": IDS, "Account ID": IDS, "Account Name": WORDS})) == "Account ID"


def test_an_id_may_have_a_few_gaps_but_must_tell_rows_apart() -> None:
    ids = [f"C{number}" for number in range(18)]
    assert guess_id_column(table_of({"id": [*ids, "", "C1"]})) == "id"
    assert guess_id_column(table_of({"id": ids[:4] * 5})) is None
    assert guess_id_column(table_of({"id": [""] * 20})) is None


@pytest.mark.parametrize(
    ("columns", "kind"),
    [
        ({"Name": WORDS, "Email": EMAILS}, "person"),
        ({"Name": WORDS, "Address": WORDS, "Phone": PHONES}, "person"),
        ({"Name": WORDS, "Email": EMAILS, "Industry": WORDS, "Website": WORDS}, "person"),
        ({"Company": WORDS, "Email": EMAILS}, "person"),
        ({"Company": WORDS, "Industry": WORDS, "Last Name": WORDS}, "person"),
        ({"Email": EMAILS}, "person"),
        ({"Account Name": WORDS, "Billing City": WORDS, "Account Owner": WORDS}, "company"),
        ({"Name": WORDS, "Web site": WORDS, "Address": WORDS}, "company"),
        ({"Name": ["Alder Ltd", "Birch Inc.", "Cedar"], "Email": EMAILS}, "company"),
        ({"Store name": WORDS, "Address": WORDS}, "place"),
        ({"Name": ["Alder Cafe", "Bob's", "Cedar"], "Address": WORDS}, "place"),
    ],
)
def test_kind(columns: dict[str, list[str]], kind: str) -> None:
    assert guess_kind(table_of(columns)) == kind
