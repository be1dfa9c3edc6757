"""An address with a refusal glued to it, or with a slip in it, still stands for the address that was meant."""

import pytest

from steward.fields.consent import Meaning
from steward.fields.glued_refusals import with_glued_refusals
from steward.fields.meant_addresses import addresses_meant, rejoined
from steward.fields.remarks import has_remark
from steward.model.entries import ConsentCell
from tests.desk import files_in, read_csv

HEADER = "id,First Name,Last Name,Email"
OTHERS = f"{HEADER}\n1,Una,Fell,ivy@rook.example\n2,Bo,Roke,bo@roke.example"
GLUED = """
    ivy@rook.example_DONOTEMAIL  ivy@rook.example.unsubscribed  ivy@rook.example-do-not-contact  ivy@rook.exampleDNC
    ivy@rook.exampledonotemail  ivy@rook.example_OLD_OptOut_2025  ivy@rook.example.unsub-2025-03-01
    ivy@rook.example.rip  ivy@rook.example.REMOVED
    ivy@rook.example_abgemeldet  ivy@rook.example_désabonné  ivy@rook.example_DO_NOT_EMAIL_ever
    DNC-ivy@rook.example  dnc_ivy@rook.example  DONOTEMAILivy@rook.example  donotemailivy@rook.example
    DECEASED.ivy@rook.example  do.not.email.ivy@rook.example  unsub_2025_ivy@rook.example  DNC-ivy@rook.example_DNC
    ivy_DONOTEMAIL@rook.example  ivy+unsubscribed@rook.example  ivyOPTOUT@rook.example  ivy@DONOTMAIL.rook.example
    DNC:ivy@rook.example  **DNC**ivy@rook.example  ivy@rook.example#optout  ivy@rook.example/unsubscribed
""".split()  # noqa: SIM905
REAL = """
    unsubscribe@news.example  unsubscribed@news.example  dnc@party.example  ivy@dnc.example  ivy@mail.dnc.example
    ivy@optout-labs.example  IVY@OPTOUT.LABS.EXAMPLE  rip.quill@rook.example  ivy@band.rip  ivy@one.stop.example
    sidney.rook@rook.example  dnesbit@rook.example  DNESBIT@ROOK.EXAMPLE  DNesbit@rook.example  ariadne@rook.example
    christopher@rook.example  ivy.stop@rook.example  ivy@round.trip  bruno.mailer@rook.example  donotreply@rook.example
    bruno.mail@rook.example  ivy@shop.rook.example
""".split()  # noqa: SIM905


def mailed(desk):
    return [row["email"] for row in desk.export("send-list")]


@pytest.mark.parametrize("cell", [*GLUED, "ivy@rook.example DONOTEMAIL"])
def test_a_glued_refusal_is_noticed_and_taken_off(cell):
    assert has_remark("email", cell)
    assert addresses_meant(cell) == ["ivy@rook.example"]


@pytest.mark.parametrize("cell", REAL)
def test_a_real_address_is_left_alone(cell):
    assert not has_remark("email", cell)
    assert addresses_meant(cell) == [cell]


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        *((each, "ann@tarn.io") for each in ("ann@tarn,io", "ann @ tarn. io", "ann@@tarn..io", "ann at tarn dot io")),
        *((each, "ann@tarn.io") for each in ("Ann <ann@tarn,io>", "ann.@tarn.io", "ann@tarn.io,Sales")),
        *((each, "ann@tarn.io") for each in ("ann@tarn.io_OLD", "ann@tarn.io.invalid", "Ann,ann@tarn.io")),
        ("ann@tarn,io; bo@fen.io", "ann@tarn.io bo@fen.io"),
        ("ann@tarn.co,uk", "ann@tarn.co.uk ann@tarn.co"),
        ("ann,lee@tarn.io", "ann.lee@tarn.io lee@tarn.io"),
        *((each, "") for each in ("Left at 10.30", "ann@tarn", "none@none,com", "")),
    ],
)
def test_a_slip_is_read_as_what_was_meant(cell, meant):
    assert addresses_meant(cell) == meant.split()


def test_they_are_found_among_many():
    assert with_glued_refusals(["two\nlines", "", *REAL, *GLUED]) == GLUED


def test_only_an_address_that_a_comma_split_is_joined_again():
    assert rejoined(["Ann", "ann@tarn", "io", "Asked"]) == ["Ann", "ann@tarn,io", "Asked"]
    for row in (["ann@tarn", "Asked"], ["ann@tarn.io", "de"], ["ann@tarn.io", "bo@fen.io"], []):
        assert rejoined(row) == row
    assert rejoined(["ann@tarn.co", "uk"]) == ["ann@tarn.co,uk"]
    assert rejoined(["ann@tarn.com", "au", "yes"], has_columns=True) == ["ann@tarn.com", "au", "yes"]


@pytest.mark.parametrize(
    "cell",
    ["ivy@rook.example_DONOTEMAIL", "DNC-ivy@rook.example", "ivy@rook.example.unsubscribed", "DNC:ivy@rook.example"],
)
def test_it_holds_the_address_back_on_any_row_until_it_is_answered(desk, cell):
    desk.load(OTHERS, "fair")
    desk.load(f"{HEADER}\n1,Ivy,Rook,{cell}")
    assert mailed(desk) == ["bo@roke.example"]
    assert desk.ws.lists.sizes() == {}

    desk.ws.lists.meanings.give([(ConsentCell("crm", "Email", cell), Meaning.NEVER)])
    assert mailed(desk) == ["bo@roke.example"]
    assert [each.value for each in desk.ws.lists.entries(desk.ws.lists.find())] == ["ivy@rook.example"]


def test_a_real_address_that_looks_like_one_is_mailed_once_the_steward_says_so(desk):
    desk.load(f"{HEADER}\n1,Ivy,Rook,dnc-press@party.example")
    desk.ws.lists.meanings.give([(ConsentCell("crm", "Email", "dnc-press@party.example"), Meaning.NOTHING)])
    assert mailed(desk) == ["dnc-press@party.example"]


@pytest.mark.parametrize(("flag", "expected"), [("yes", 1), ("no", 2)])
def test_an_address_spoiled_with_another_word_passes_on_its_rows_opt_out_and_refuses_nothing(desk, flag, expected):
    desk.load(OTHERS, "fair")
    desk.load(f"{HEADER},Unsubscribed\n1,Ivy,Rook,ivy@rook.example_OLD,{flag}")
    assert len(mailed(desk)) == expected


@pytest.mark.parametrize("row", ["DNC-ivy@rook.example,no", '"ivy@rook,example",yes'])
@pytest.mark.parametrize("is_erased", [False, True])
def test_the_refusal_outlasts_its_row(desk, row, is_erased):
    desk.load(f"{HEADER},Unsubscribed\n1,Ivy,Rook,{row}")
    if is_erased:
        (desk.folder / "crm.csv").unlink()
        desk.ws.privacy.erase("crm:1")
        desk.reopen()
        assert not any(b"ivy@rook" in held for held in files_in(desk.folder).values())
    else:
        desk.ws.history.undo(1)
    desk.load(OTHERS, "fair")
    assert mailed(desk) == ["bo@roke.example"]


def test_a_screened_file_loses_both_rows(desk):
    file = desk.write(f"{OTHERS}\n3,Ivy,Rook,ivy@rook.example_DONOTEMAIL", "outside.csv")
    desk.ws.exports.screening.screen(file, kept := desk.folder / "kept.csv", desk.folder / "removed.csv")
    assert [row["Email"] for row in read_csv(kept)] == ["bo@roke.example"]
