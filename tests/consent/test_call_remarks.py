import pytest

from steward.fields.consent import Meaning
from steward.model.entries import ConsentCell

HEADER = "id,First Name,Last Name,Email,Phone"


@pytest.mark.parametrize("remark", ["DO NOT CALL", "(no calls please)", "- nicht anrufen"])
def test_a_refusal_beside_a_number_keeps_all_their_numbers_off_the_send_list(desk, remark):
    desk.load(
        f"{HEADER}\n1,Ada,Quill,ada@quill.example,202-555-0143 {remark}\n2,Bo,Roke,bo@roke.example,202-555-0178 ext 4"
    )
    desk.load(f"{HEADER}\n1,Ada,Quill,ada@quill.example,202-555-0143", "fair")

    assert [row["phone"] for row in desk.export("send-list") if row["phone"]] == ["202-555-0178 ext 4"]


def test_once_answered_it_is_a_do_not_call_and_no_opt_out_of_mail(desk):
    desk.load(f"{HEADER}\n1,Ada,Quill,ada@quill.example,202-555-0143 DO NOT CALL")
    desk.ws.lists.meanings.give([(ConsentCell("crm", "Phone", "202-555-0143 DO NOT CALL"), Meaning.NEVER)])

    assert desk.ws.lists.sizes() == {"Do not call": 1}
    assert [(row["email"], row["phone"]) for row in desk.export("send-list")] == [("ada@quill.example", "")]


@pytest.mark.parametrize("address", ["ivy@rook.example_OLD", "ivy@rook.example.invalid"])
def test_an_address_that_was_spoiled_on_purpose_is_not_mailed(desk, address):
    desk.load(f"{HEADER}\n1,Ivy,Rook,{address},\n2,Bo,Roke,bo_r@roke.example,")

    assert [row["first_name"] for row in desk.export("send-list")] == ["Bo"]
    assert desk.ws.table.rows.view().cell(0, "health_issue") == "unreadable email"
