"""The report for a manager, as HTML."""

from collections import Counter
from html.parser import HTMLParser

import pytest

from steward.fields.values import real_values
from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.lists import EntryOptions
from tests.desk import Desk, files_in
from tests.gui.people import make_workspace

NAMES = ['<img src="http://x.example/a">', "R&D's {0} $x %s", "</td></table><!--", "Клиенты 東京 لقاء", "&amp; \\n"]


class Page(HTMLParser):
    def __init__(self, desk):
        super().__init__()
        self.texts, self.tags, self.attributes = [], set(), set()
        self.figures = desk.ws.exports.report.write(desk.folder / "report.html")
        self.feed((desk.folder / "report.html").read_text("utf-8"))
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, text):
        self.texts += [text] if text.strip() else []


@pytest.fixture
def people(tmp_path):
    with Desk(tmp_path, Workspace.open(make_workspace(tmp_path))) as desk:
        yield desk


def test_every_figure_is_right_for_a_known_workspace(people):
    assert "Not checked yet." in Page(people).text
    review = people.ws.review
    review.spot_checks.draw()
    review.approve(["crm:5"])
    review.approve(["crm:6"])
    review.split([["crm:7"], ["fair:8"]])
    review.bulk.decide(review.bulk.preview([people.ws.browse.review_item("crm:2").item.id], accept=False))
    people.ws.lists.add_text("uma@larkmoor.example", EntryOptions("complaint"))
    text = Page(people).text
    for expected in (
        "16 records − 2 duplicates = 14 people.",
        "crm 2 of 8 fair 2 of 8",
        "Opted out 2 Consent not known 1 Others in review 5 May be mailed 6",
        "Right: 2 of 3 66.6% Likely range 20% to 94%",
        "Decided one by one 3 Decided in bulk 1 Left to review 3",
    ):
        assert expected in text


def test_the_samples_figures_agree_with_its_exports_and_name_nobody(sample):
    page, golden = Page(sample), sample.export("golden", pending="apart")
    reasons = Counter(row["reason"] for row in sample.export("excluded", pending="apart"))
    assert page.figures.opted_out == reasons["unsubscribe"] + reasons["complaint"] + reasons["deceased"] > 0
    assert page.figures.sending[""] == len(sample.export("send-list", repeat_addresses=True))
    assert page.figures.overview.duplicates == sum(int(row["record_count"]) - 1 for row in golden)
    for before, after in page.figures.completeness:
        cells = filter(None, (row[after.field.name] for row in golden))
        assert after.filled == sum(bool(real_values(after.field.type, cell)) for cell in cells)
        assert before.filled + before.missing == page.figures.overview.records
    personal = {row[name] for row in golden for name in ("last_name", "email", "phone")}
    assert personal.isdisjoint(page.text.split())


def test_names_stay_text_and_nothing_is_fetched(tmp_path):
    with Desk(tmp_path, Workspace.create(tmp_path / "R&D's {list} Ω.steward")) as desk:
        for number, name in enumerate(NAMES):
            file = desk.write(f"Id,Email,<b>{{Tier}}\n{number},a{number}@tarn.example,Gold")
            desk.ws.import_files([desk.ws.plan_import(file, source=name)])
        page = Page(desk)
    assert {*NAMES, "R&D's {list} Ω", "<b>{Tier}"} <= set(page.texts)
    assert page.tags.isdisjoint(("img", "b", "a", "link", "script")) and page.attributes.isdisjoint(("src", "href"))
    assert "Not counted." in page.text and "5 records not matched yet" in page.text


def test_a_refusal_leaves_every_file_as_it_was(people):
    def refuse(_):
        raise StewardError("No fonts.")

    (people.folder / "report.pdf").write_text("earlier")
    (people.folder / "folder.html").mkdir()
    before = files_in(people.folder).keys()
    for name, why in (
        ("report.pdf", "No fonts"),
        ("report.csv", "must end in"),
        ("no/report.html", "not there"),
        ("folder.html", "Cannot write"),
    ):
        with pytest.raises(StewardError, match=why):
            people.ws.exports.report.write(people.folder / name, make_pdf=refuse)
    assert files_in(people.folder).keys() == before and (people.folder / "report.pdf").read_text() == "earlier"


def test_an_empty_workspace_has_no_report(desk):
    with pytest.raises(StewardError, match="nothing to report"):
        Page(desk)
