"""The manual's examples work, and it names every command and export."""

import re
from pathlib import Path

import pytest

from steward.cli import main
from steward.rules import Rules
from steward.workspace.exports import EXPORTS

DOCS = Path(__file__).parents[1] / "docs"


def blocks(language):
    texts = (path.read_text("utf-8") for path in sorted(DOCS.glob("*.md")))
    return [block for text in texts for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


@pytest.mark.parametrize("toml", blocks("toml"))
def test_rules_are_valid(toml):
    rules = Rules.from_toml(toml)
    assert Rules.from_toml(rules.to_toml()) == rules


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("crm.csv").write_text("id,name\n1,Ida Renwick\n")
    (example,) = blocks("python")
    exec(example)
    assert "Renwick" in Path("golden.csv").read_text("utf-8")


def test_every_command_and_export_is_listed():
    text = (DOCS / "commands.md").read_text("utf-8")
    assert [name for name in (*main.commands, *EXPORTS) if not re.search(rf"`(steward )?{name}[` ]", text)] == []
