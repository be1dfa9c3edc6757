"""The report for a manager, from the window and as a PDF."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from steward.gui.shared.report_pdf import pdf_of
from steward.workspace import Workspace
from tests.gui.people import make_workspace, write
from tests.gui.user import User

NAMES = ["<b>R&D</b> {0}", "Office “fluff” &amp; 'co'", "Клиенты Ω"]


def pages_in(pdf: Path) -> int:
    return len(re.findall(rb"/Type /Page\b", pdf.read_bytes()))


@pytest.mark.parametrize(
    ("key", "entry", "name", "start"),
    [("Ctrl+0", "As a PDF…", "r.pdf", b"%PDF"), ("Ctrl+6", "As a web page (HTML)…", "r.html", b"<!DOCTYPE")],
)
def test_it_is_saved_and_opened(
    reviewer: User, monkeypatch: pytest.MonkeyPatch, key: str, entry: str, name: str, start: bytes
) -> None:
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    reviewer.press(key)
    reviewer.will_pick(reviewer.folder / name)
    reviewer.click("Report for a manager")
    reviewer.pick(entry)
    reviewer.click("Open it")
    assert [Path(each).read_bytes().startswith(start) for each in opened] == [True]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext, from poppler-utils")
def test_the_pdf_is_one_sound_page_of_literal_text(qapp: QApplication, tmp_path: Path) -> None:
    with Workspace.create(tmp_path / "R&D {list}.steward") as workspace:
        for number, name in enumerate([*NAMES, *(f"{each} {'W' * 40} {'long name ' * 9}end" for each in range(9))]):
            file = write(tmp_path, "crm.csv", f"Id,Email,<i>Tier\n{number},a{number}@tarn.example,Gold\n")
            workspace.import_files([workspace.plan_import(file, source=name)])
        workspace.exports.report.write(tmp_path / "r.pdf", make_pdf=pdf_of)
    read = subprocess.run(["pdftotext", "-layout", tmp_path / "r.pdf", "-"], capture_output=True, encoding="utf-8")
    text = " ".join(read.stdout.split())
    assert [each for each in (*NAMES, "R&D {list}", "<i>Tier", "Decided in bulk") if each not in text] == []
    assert (pages_in(tmp_path / "r.pdf"), read.stderr) == (1, "")


def test_the_command_writes_a_pdf(tmp_path: Path) -> None:
    """In a process of its own, since it starts and ends Qt."""
    command = [sys.executable, "-m", "steward", "report", make_workspace(tmp_path), "-o", tmp_path / "r.pdf"]
    subprocess.run(command, check=True)
    assert pages_in(tmp_path / "r.pdf") == 1
