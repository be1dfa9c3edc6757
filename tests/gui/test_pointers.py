"""A converted lead, from the import to the desk."""

CONTACTS = "Contact ID,First Name,Last Name,Email\n003000000000001AAA,Cora,Vance,cora@fenwyck.example\n"
LEADS = (
    "Lead ID,First Name,Last Name,Email,Converted Contact ID,Converted Account ID\n"
    "00Q000000000001EAA,Cora,Bellow,cb1984@example.com,003000000000001AAA,001000000000001AAA\n"
)


def test_a_converted_lead_merges_and_the_desk_says_why(user):
    user.import_file("contacts.csv", CONTACTS)
    user.start_import("leads.csv", LEADS)
    assert "with the one named in “Converted Contact ID”" in user.sees()
    user.click("Import and match")
    assert user.are_together("contacts:003000000000001AAA", "leads:00Q000000000001EAA")
    user.press("Ctrl+0")
    user.click("Joined by a CRM's own id: 1 person")
    user.find("Cora")
    assert "“Converted Contact ID” in record 2 has the id of record 1" in user.reads()
