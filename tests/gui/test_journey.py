"""From two files to an export, in the window alone."""

from tests.gui.people import CRM, FAIR, RULES, write
from tests.gui.user import User


def test_import_review_and_export(user: User) -> None:
    user.will_pick(write(user.folder, "crm.csv", CRM), write(user.folder, "fair.csv", FAIR))
    user.click("Choose files")
    user.choose(user.window.import_page.forms[1].targets["Extra"], "title")
    user.click("Import and match")
    assert "fair.csv as “fair”: 8 rows read (8 new" in user.sees()

    user.press("Ctrl+5")
    user.will_pick(write(user.folder, "rules.toml", RULES))
    user.click("Load from a file")
    user.apply_rules()
    user.click("Start reviewing")
    assert "0 decided today · 4 left" in user.sees()

    user.find("brisco")
    assert "Record 2 opted out. A merge extends that to walt@larkmoor.example." in user.sees()
    user.click_cell("first_name", 1)
    user.press("P", "A")
    user.find("holm")
    user.press("N")
    user.find("okell")
    user.press("S", "A", "A", "B", "Return")
    user.find("reyle")
    user.press("L")
    assert "3 decided today · 1 left" in user.sees()

    user.press("Ctrl+3")
    user.find("voss")
    user.click_cell("title", 1)
    user.press("E")
    user.type("Founder")
    user.press("Return")
    user.find("tarn")
    user.press("N")
    assert not user.are_together("crm:6", "fair:7")

    user.restart()
    user.click("People")
    user.press("Ctrl+Z")
    assert user.comparison.title.text() == "Finn Tarn"

    user.press("Ctrl+6")
    user.click("Share the clean list")
    assert "− 2 In review" in user.reads()
    rows = user.export()
    shown = ("first_name", "last_name", "title", "status", "record_count", "suppressed")
    assert sorted(tuple(row[name] for name in shown) for row in rows) == [
        ("Ada", "Voss", "Founder", "auto", "2", ""),
        ("Finn", "Tarn", "Captain", "auto", "2", ""),
        ("Greta", "Holm", "Analyst", "single", "1", ""),
        ("Gustav", "Lind", "Baker", "auto", "2", ""),
        ("Mirabel", "Okell", "Senior chemist", "approved", "2", ""),
        ("Nils", "Holm", "Driver", "single", "1", ""),
        ("Tom", "Okell", "Joiner", "approved", "1", ""),
        ("Uma", "Roth", "Lawyer", "single", "1", ""),
        ("Walt", "Brisco", "Head buyer", "approved", "2", "unsubscribe"),
    ]


def test_the_sample_opens_at_its_queue_with_evidence_that_adds_up(user: User) -> None:
    user.click("Try the sample")
    assert user.workspace.path.is_relative_to(user.folder)
    user.press("B")
    user.click("As numbers")
    for _ in range(10):
        breakdown = user.comparison.details.breakdown
        numbers = [line.number.text() for line in (*breakdown.lines, breakdown.total) if line.isVisible()]
        *parts, total = (round(10 * float(each.replace("−", "-"))) for each in numbers if each)
        assert len(parts) > 1
        assert sum(parts) == total
        assert breakdown.total.says.text() in user.comparison.headline.text()
        user.press("Down")
