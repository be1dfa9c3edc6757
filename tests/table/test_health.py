import pytest

from steward.fields.email import mended_address
from steward.workspace.lists import EntryOptions
from steward.workspace.table import Issue
from tests.table.rows import cells

ROWS = {
    "Ada,Quill,ada@quillworks.example,202-555-0143,Quillworks": "",
    "Bo,Nash,bo@quillworks.example,,Quillworks": "",
    "Cy,Orme,cy@quillworks.example,,Quillworks": "",
    "Di,Pratt,di@quilworks.example,,Quillworks": "mistyped mail host",
    "Ed,Roke,ed@gmial.com,,": "mistyped mail host",
    "Flo,Sayle,flo@sayle.con,,": "mistyped mail host",
    "Gus,Tull,gus@ymail.com,,": "",
    "Hal,Ubach,hal@hotmail.dk,n/a,": "",
    "Ian,Abbot,ian@wahoo.com,,": "",
    "Ines,Bassi,ines@libera.it,,Libera Onlus": "",
    "Igor,Cole,igor@mgail.com,,": "mistyped mail host",
    "Mei Ling,Foo,foo@gum.example,,": "",
    "Ruth,Tester,ruth@hazel.example,,": "",
    "Foo,Bar,fb@ivy.example,,": "test row",
    "Fake,Name,fn@juniper.example,,": "test row",
    "Ivy,Varga,ivy @varga.example,,": "unreadable email",
    "Jo,Wyss,ask her,12345,": "unreadable email, unreadable phone",
    "Kit,Yates,sales@yates.example,,": "team inbox",
    "Lou,Zorn,lou@mailinator.com,,": "disposable domain",
    "Test,User 2,tu@alder.example,,": "test row",
    "Mickey,Mouse,mm@birch.example,,": "test row",
    "Mia,Testa,mia@cedar.example,,Test Valley Council": "",
    "NED,MCDONALD,ned@dogwood.example,,IBM": "name in capitals",
    "JP,Li,jp@elm.example,,": "",
    "太郎,山田,taro@fir.example,,": "",
}


@pytest.fixture
def untidy(desk):
    desk.load(
        "\n".join(["id,First Name,Last Name,Email,Phone,Company", *(f"{n:02},{row}" for n, row in enumerate(ROWS))])
    )
    return desk


def fix(desk, issue):
    preview = desk.ws.table.preview_fix(desk.ws.table.rows.view(), issue)
    desk.ws.table.edits.apply(preview)
    return [(each.old, each.new) for each in preview.changes]


def test_each_issue_is_found_and_its_lookalikes_are_not(untidy):
    assert dict(zip(ROWS, cells(untidy.ws.table.rows.view(), "health_issue"), strict=True)) == ROWS


def test_the_fixes(untidy):
    assert fix(untidy, Issue.MISTYPED_HOST) == [
        ("di@quilworks.example", "di@quillworks.example"),
        ("ed@gmial.com", "ed@gmail.com"),
        ("flo@sayle.con", "flo@sayle.com"),
        ("igor@mgail.com", "igor@gmail.com"),
    ]
    assert fix(untidy, Issue.UNREADABLE_EMAIL) == [("ivy @varga.example", "ivy@varga.example"), ("ask her", "")]
    assert fix(untidy, Issue.UNREADABLE_PHONE) == [("12345", "")]
    fix(untidy, Issue.TEST_ROW)

    sent = {row["first_name"] for row in untidy.export("send-list")}
    assert {"Ivy", "Mia"} <= sent and sent.isdisjoint({"Test", "Mickey"})


@pytest.mark.parametrize("listed", ["ed@gmail.com", "ed@gmial.com"])
def test_a_corrected_address_frees_nobody(untidy, listed):
    untidy.ws.lists.add_text(listed, EntryOptions("unsubscribe"))
    fix(untidy, Issue.MISTYPED_HOST)

    assert "Ed" not in {row["first_name"] for row in untidy.export("send-list")}


@pytest.mark.parametrize(
    ("cell", "mended"),
    [
        ("ann@tarn,example", "ann@tarn.example"),
        ("ann@@tarn..example.", "ann@tarn.example"),
        ("ann (at) tarn (dot) example", "ann@tarn.example"),
        ("ann lee@tarn.example", ""),
        ("ann@tarn", ""),
        ("met at the fair. nice", ""),
    ],
)
def test_only_a_plain_slip_is_mended(cell, mended):
    assert mended_address(cell) == mended


@pytest.mark.parametrize("written", ['"opt@tarn,example"', "opt @tarn.example", "opt(at)tarn.example"])
def test_an_opt_out_with_a_slip_in_its_address_covers_the_address_that_was_meant(desk, written):
    rows = f"1,,,{written},yes\n2,Opal,Tarn,opt@tarn.example,no\n3,Bo,Roke,bo@roke.example,no"
    desk.load(f"id,First Name,Last Name,Email,Opted Out\n{rows}")

    assert [row["email"] for row in desk.export("send-list", pending="apart")] == ["bo@roke.example"]
    assert desk.ws.browse.cluster(["crm:2"]).verdicts[0].state != "allowed"
