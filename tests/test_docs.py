"""The manual's examples work, its links lead somewhere, and it names only what the product has."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from steward.cli import main
from steward.rules import Rules
from steward.workspace.exports import EXPORTS

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])
TECHNICAL = {"CONTRIBUTING.md", "api.md", "architecture.md", "benchmarks.md", "matching.md"}
MANUAL = [page for page in PAGES if page.name not in TECHNICAL]
NEED_OTHER_SYSTEMS = {"crm-connection.md", "crm-push.md", "databases.md", "scale.md"}
OPEN_THE_WINDOW = ([], ["demo"], ["open"])
OWN_FILES = {
    "members.csv": "Id,Name,Badge\n1,Ida Renwick,X-17\n",
    "newsletter.csv": (
        "Id,Name,Email,Opt In\n1,Ida Renwick,ida@tarn.example,Nej\n2,Bo Fenwick,bo@fen.example,Kod 7\n"
        "3,Cy Marsh,cy@marsh.example,\n4,Di Holt,di@holt.example,se anteckning\n"
    ),
}


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def blocks(language, *pages):
    texts = (page.read_text("utf-8") for page in pages)
    return [block for text in texts for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def commands(page):
    lines = (shlex.split(line, comments=True) for block in blocks("sh", page) for line in block.splitlines())
    return [words[1:] for words in lines if words[:1] == ["steward"]]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Yield the file and the anchor of each link within the project."""
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / target).resolve() if target else page, anchor


def run(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, f"steward {shlex.join(words)}: {result.output}"
    return result.stdout


@pytest.fixture(scope="module")
def sample_folder(tmp_path_factory):
    """The sample files, and the contacts.steward that commands.md says how to make."""
    folder = tmp_path_factory.mktemp("manual")
    for path in (ROOT / "sample_data").rglob("*"):
        if path.suffix in (".csv", ".txt"):
            shutil.copy(path, folder)
    for name, text in OWN_FILES.items():
        (folder / name).write_text(text, "utf-8")
    workspace = str(folder / "contacts.steward")
    run("import", workspace, *(str(folder / f"{name}.csv") for name in ("salesforce", "marketo", "event")))
    run("match", workspace)
    return folder


@each_of([page for page in MANUAL if commands(page) and page.name not in NEED_OTHER_SYSTEMS])
def test_the_commands_run(page, sample_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sample_folder, tmp_path / "sample"))
    for words in commands(page):
        if ">" in words:
            Path(words[-1]).write_text(run(*words[:-2]), "utf-8")
        elif words[:1] not in OPEN_THE_WINDOW:
            run(*words)


@each_of([page for page in MANUAL if page.name in NEED_OTHER_SYSTEMS])
def test_the_commands_that_cannot_run_here_are_well_formed(page):
    for name, *arguments in commands(page):
        main.commands[name].make_context(name, arguments)


@each_of(MANUAL)
def test_every_option_exists(page):
    every = [
        each for command in main.commands.values() for each in (command, *getattr(command, "commands", {}).values())
    ]
    options = {name for command in every for param in command.params for name in (*param.opts, *param.secondary_opts)}
    text = prose(page).replace("pipx install --force", "").replace("--kills 200 --seed 1", "")
    assert set(re.findall(r"(?<=[` ])--[a-z][a-z-]*", text)) - options - {"--help", "--version"} == set()


@each_of(MANUAL)
def test_what_is_in_bold_is_in_the_window(page):
    sources = [*(ROOT / "steward").rglob("*.py"), ROOT / "resources" / "fields.toml"]
    code = "".join(path.read_text("utf-8") for path in sources).replace("&", "")
    bold = re.findall(r"\*\*(.+?)\*\*", " ".join(prose(page).split()))
    labels = {label for path in bold for label in path.split(" → ")}
    assert {label for label in labels if f'"{label}' not in code} == set()


@each_of(PAGES)
def test_links_lead_somewhere(page):
    assert [(to, part) for to, part in links(page) if not to.exists() or (part and part not in anchors(to))] == []


def test_the_readme_links_to_every_page():
    assert set(DOCS.glob("*.md")) - {to for to, _ in links(ROOT / "README.md")} == set()


@pytest.mark.parametrize("toml", blocks("toml", *sorted(DOCS.glob("*.md"))))
def test_rules_are_valid(toml):
    rules = Rules.from_toml(toml)
    assert Rules.from_toml(rules.to_toml()) == rules


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("python", DOCS / "api.md")), {})
    assert "Renwick" in Path("approved.csv").read_text("utf-8")


def test_the_files_that_a_programmer_is_sent_to_exist():
    text = prose(DOCS / "architecture.md") + prose(ROOT / "CONTRIBUTING.md")
    homes = (ROOT, ROOT / "steward", ROOT / "steward" / "workspace")
    named = re.findall(r"`([\w/]+\.(?:py|toml|sql))`", text)
    assert [name for name in named if not any((home / name).exists() for home in homes)] == []


def test_every_command_and_export_is_listed():
    text = (DOCS / "commands.md").read_text("utf-8")
    assert [name for name in (*main.commands, *EXPORTS) if not re.search(rf"`(steward )?{name}[` ]", text)] == []
