"""Small journeys through the command line, under default settings.

A scenario has `files` and the commands to `run`, or a consent `column` with the values that are `mailed_if` and
`not_mailed_if`. It expects text that is `mailed` or `not_mailed`, files that `has` or `lacks` some, and their `rows`.
With `may_refuse`, a refusal that names that word is right too.
"""

import shlex
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from steward.cli import main
from tests.desk import read_csv, write_csv

SCENARIOS = {
    name: scenario
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for name, scenario in tomllib.loads(path.read_text("utf-8")).items()
}
FIRST = "Ada Bram Cleo Dov Edda Finn Gwen Hugo Ines Joel Kira Lars Mona Nils Orla Piet"
LAST = "Arkwell Bexley Corran Dunnock Elsworth Farrow Gorse Hallam Ibbot Jessop Kestle Lumb Marl Norrey Oakes Pask"


def with_people(scenario):
    allowed, refused = scenario.get("mailed_if", []), scenario.get("not_mailed_if", [])
    rows = [
        {"id": first, "Name": f"{first} {last}", "Email": f"{first}@{last}.example", scenario["column"]: value}
        for first, last, value in zip(FIRST.split(), LAST.split(), allowed + refused, strict=False)
    ]
    write_csv(Path("crm.csv"), rows)
    emails = [row["Email"] for row in rows]
    return {
        "run": ["import WS crm.csv", "match WS"],
        "mailed": emails[: len(allowed)],
        "not_mailed": emails[len(allowed) :],
    }


def text_of(pattern):
    return b"".join(path.read_bytes() for path in Path().glob(pattern) if path.is_file()).lower()


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenario = SCENARIOS[name]
    for file, text in scenario.get("files", {}).items():
        Path(file).write_text(text, "utf-8")
    scenario = with_people(scenario) if "column" in scenario else scenario
    commands = scenario.get("run") or [f"import WS {' '.join(scenario['files'])}", "match WS"]
    for command in [*commands, "export WS send-list --pending apart -o sent.csv"][
        : None if "mailed" in scenario or "not_mailed" in scenario else -1
    ]:
        done = CliRunner().invoke(main, shlex.split(command.replace("WS", "w.steward")), catch_exceptions=False)
        if done.exit_code:
            assert scenario.get("may_refuse", "\0") in done.output
            return
    has = scenario.get("has", {}) | {"sent.csv": scenario.get("mailed", [])}
    lacks = scenario.get("lacks", {}) | {"sent.csv": scenario.get("not_mailed", [])}
    assert [text for file in has for text in has[file] if text.lower().encode() not in text_of(file)] == []
    assert [text for file in lacks for text in lacks[file] if text.lower().encode() in text_of(file)] == []
    for file, wanted in scenario.get("rows", {}).items():
        assert [
            cells for cells in wanted if not any(cells.items() <= row.items() for row in read_csv(Path(file)))
        ] == []
