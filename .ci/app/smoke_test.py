"""Check that the packaged app works with no Python in reach, and gives the results of the unpackaged program.

    build/app/venv/bin/python .ci/app/smoke_test.py [FOLDER]

FOLDER holds the two programs of an installed app. Without it, the app in dist/ is copied to an awkward place and tried
there. Linux needs bubblewrap, Xvfb and xdotool.
"""

import csv
import ctypes
import operator
import os
import pkgutil
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import pyarrow.csv
import pyarrow.parquet
from isolation import bare_environment, sandbox, screen
from python_calamine import CalamineWorkbook

import steward
from steward.support.cores import CORES, started_thread
from steward.support.data_files import sample_path
from steward.support.helper import HELPER_ARGUMENT, Helper

ROOT = Path(__file__).resolve().parents[2]
SUFFIX = ".exe" if sys.platform == "win32" else ""
ROWS = 32_000
PATIENCE_SECONDS = 120
# Libraries load these only when a connection is made, or a token kept.
LOADED_LATE = (
    *("psycopg", "sqlalchemy.dialects.postgresql.psycopg", "httpx", "httpcore", "certifi"),
    *{
        "linux": ("keyring.backends.SecretService", "secretstorage"),
        "darwin": ("keyring.backends.macOS.api",),
        "win32": ("keyring.backends.Windows", "win32ctypes.pywin32.win32cred"),
    }[sys.platform],
)


class Copy:
    """A copy of Steward, packaged or not, with a folder of its own to work in."""

    def __init__(self, programs: Path, folder: Path, is_packaged: bool) -> None:
        folder.mkdir()
        self.programs, self.folder, self.helper_seconds = programs, folder, 0.0
        self._before = sandbox(programs, folder) if is_packaged else []
        self._environment = bare_environment(folder) if is_packaged else dict(os.environ)

    def start(self, program: str, *words: str, **streams: object) -> psutil.Popen:
        command = [*self._before, str(self.programs / f"{program}{SUFFIX}"), *words]
        return psutil.Popen(command, cwd=self.folder, env=self._environment, **streams)

    def run(self, *words: str) -> bytes:
        """Run a command and return what it prints. Note how much processor time its helper process took."""
        self.helper_seconds = 0
        with tempfile.TemporaryFile() as printed:
            process = self.start("steward", *words, stdin=subprocess.DEVNULL, stdout=printed)
            while process.poll() is None:
                with suppress(psutil.Error):
                    for child in process.children(recursive=True):
                        if {HELPER_ARGUMENT, "steward.support.helper"} & set(child.cmdline()):
                            self.helper_seconds = max(self.helper_seconds, sum(child.cpu_times()[:2]))
                time.sleep(0.1)
            assert process.returncode == 0, f"steward {' '.join(words)} failed in {self.folder}"
            printed.seek(0)
            return printed.read()

    def code_versions(self, workspace: str) -> list[tuple[str]]:
        """Return the digests by which a workspace knows which code cleaned and chose its values."""
        query = "SELECT DISTINCT recipe FROM cleaned UNION ALL SELECT value FROM settings WHERE key = 'golden_rows'"
        with closing(sqlite3.connect(self.folder / workspace)) as database:
            return database.execute(query).fetchall()


class Both:
    """The packaged app beside the unpackaged program."""

    def __init__(self, packaged: Copy, plain: Copy) -> None:
        self.packaged, self.plain = self.copies = packaged, plain

    def run(self, *words: str) -> None:
        for each in self.copies:
            each.run(*words)

    def give(self, file: Path) -> None:
        for each in self.copies:
            shutil.copy(file, each.folder)

    def agree_on(self, name: str, at_least: int) -> None:
        ours, theirs = (rows_of(each.folder / name) for each in self.copies)
        assert len(ours) >= at_least and ours == theirs, (
            f"{name} differs, or is short: {len(ours)} and {len(theirs)} rows"
        )


def rows_of(file: Path) -> list[list[object]]:
    if file.suffix == ".xlsx":
        with CalamineWorkbook.from_path(file) as book:
            return book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.reader(lines))


def check_the_demo(both: Both, _scratch: Path) -> None:
    assert both.packaged.run("--version") == both.plain.run("--version")
    both.run("demo", "--no-window", "-o", "démo")
    both.give(sample_path("suppression/mailchimp_unsubscribed.csv"))
    both.run("suppress", "démo/workspace.steward", "mailchimp_unsubscribed.csv", "--reason", "unsubscribe")
    both.run("export", "démo/workspace.steward", "send-list", "-o", "send.csv")
    for name in ("démo/golden.csv", "démo/crosswalk.csv", "send.csv"):
        both.agree_on(name, 500)


def check_excel_parquet_and_sql(both: Both, scratch: Path) -> None:
    both.run("export", "démo/workspace.steward", "send-list", "-o", "send.xlsx")
    both.agree_on("send.xlsx", 500)
    pyarrow.parquet.write_table(pyarrow.csv.read_csv(sample_path("companies.csv")), scratch / "companies.parquet")
    with closing(sqlite3.connect(scratch / "crm.db")) as database, database:
        database.execute("CREATE TABLE people AS SELECT 1 AS Id, 'Ida Renwick' AS Name, 'ida@tarn.example' AS Email")
    # Not in UTF-8, so that its encoding has to be worked out.
    (scratch / "old.csv").write_bytes("Id;Name;Ort\n1;Jürgen Großfeld;Köln\n2;Zoë Müller;München\n".encode("cp1252"))
    for name in ("companies.parquet", "crm.db", "old.csv"):
        both.give(scratch / name)
    both.run("dedupe", "companies.parquet", "-o", "companies")
    both.agree_on("companies/golden.csv", 20)
    both.run("connect", "mixed.steward", "sqlite:///crm.db", "--source", "crm", "--query", "SELECT * FROM people")
    both.run("import", "mixed.steward", "send.xlsx", "old.csv")
    both.run("export", "mixed.steward", "golden", "-o", "mixed.csv")
    both.agree_on("mixed.csv", 500)


def check_backups_and_erasure(both: Both, _scratch: Path) -> None:
    both.run("backup", "démo/workspace.steward", "-o", "kept.steward-backup")
    both.run("erase", "démo/workspace.steward", "ENT-0000002", "--yes")
    both.run("restore", "démo/workspace.steward", "kept.steward-backup", "--yes")
    both.run("export", "démo/workspace.steward", "golden", "-o", "restored.csv")
    both.agree_on("restored.csv", 500)
    both.packaged.run("check", "démo/workspace.steward")


def check_that_every_module_loads(both: Both, _scratch: Path) -> None:
    """Have the app's helper import them all. It ends at the first error, and its next task is then done here."""
    modules = [each.name for each in pkgutil.walk_packages(steward.__path__, "steward.") if "__main__" not in each.name]
    process = both.packaged.start("steward", HELPER_ARGUMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with started_thread() as writer, started_thread() as reader:
        helper = Helper(process, writer, reader)
        for module in (*modules, *LOADED_LATE):
            helper.load(module)
        answered_by = helper.submit(operator.call, os.getpid).result()
    process.kill()
    process.wait()
    assert answered_by != os.getpid(), "A module is missing"


def check_a_large_list_and_the_helper(both: Both, scratch: Path) -> None:
    chance, syllables = random.Random(1), "bel cor dun far gal hol jen kir lom mar nor pel ros tav wen".split()  # noqa: SIM905
    people = [["".join(chance.choices(syllables, k=k)).title() for k in (2, 4, 3)] for _ in range(ROWS)]
    with (scratch / "large.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Id", "First Name", "Last Name", "Company", "Email"])
        for number, (first, last, company) in enumerate(chance.choices(people, k=ROWS)):
            writer.writerow([number, first, last, company, f"{first}.{last}@{company}.example"])
    both.give(scratch / "large.csv")
    both.run("dedupe", "large.csv", "-o", "large")
    both.agree_on("large/golden.csv", ROWS // 2)
    both.agree_on("large/crosswalk.csv", ROWS)
    ours, theirs = (each.code_versions("large/workspace.steward") for each in both.copies)
    assert ours and ours == theirs, "The two would each redo the other's stored values"
    # The work of a helper that fails is silently done without it, so only its time shows that it did any.
    ours, theirs = (each.helper_seconds for each in both.copies)
    print(f"  The helper worked for {ours:.1f} s, and the unpackaged one for {theirs:.1f} s.")
    assert CORES > 1 and ours > theirs / 3 > 0, "The helper did not do its share, or there is only one core"


def check_the_window(both: Both, _scratch: Path) -> None:
    with window_on(both.packaged, "steward", "demo", "-o", "shown"):
        pass
    with window_on(both.packaged, "steward-app", str(both.packaged.folder / "shown" / "workspace.steward")):
        if sys.platform == "linux":
            subprocess.run(
                ["xdotool", "windowfocus", "--sync", window_titled("Steward"), "key", "alt+h", "g"], check=True
            )
            wait_until(lambda: window_titled("Steward manual"), "The manual did not open")
    assert not list(both.packaged.folder.rglob("faults.log")), "The window logged a fault"


def check_the_manual_and_licences(both: Both, _scratch: Path) -> None:
    app = both.packaged.programs.parent / "Resources" if sys.platform == "darwin" else both.packaged.programs
    files = {path.name for path in app.rglob("*")}
    wanted = {path.name for path in (ROOT / "docs").rglob("*") if path.suffix in (".md", ".png")}
    assert not (missing := {*wanted, "LGPL-3.txt", "GPL-3.txt"} - files), f"Not packaged: {missing}"


@contextmanager
def window_on(copy: Copy, program: str, *words: str) -> Iterator[None]:
    """Start a program, and wait until its window shows the workspace in the folder "shown"."""
    process = copy.start(program, *words, stdout=subprocess.DEVNULL)

    def is_shown() -> object:
        assert process.poll() is None, f"{program} ended by itself"
        if sys.platform == "win32":
            return ctypes.windll.user32.FindWindowW(None, "shown – Steward")
        if sys.platform == "darwin":  # which shows no titles without a person's permission
            has_qt = (
                "libqcocoa" in subprocess.run(["lsof", "-p", str(process.pid)], capture_output=True, text=True).stdout
            )
            return has_qt and any(each.path.endswith("workspace.steward") for each in process.open_files())
        return window_titled("shown .* Steward")

    try:
        wait_until(is_shown, f"{program} showed no workspace")
        time.sleep(2)
        yield
        assert process.poll() is None, f"{program} ended by itself"
    finally:
        if process.poll() is None:
            started = [*process.children(recursive=True), process]
            for each in started:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            psutil.wait_procs(started, 10)


def window_titled(ending: str) -> str:
    found = subprocess.run(
        ["xdotool", "search", "--onlyvisible", "--name", f"{ending}$"], capture_output=True, text=True
    )
    return found.stdout.partition("\n")[0]


def wait_until(is_so: Callable[[], object], failure: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        assert time.monotonic() < deadline, failure
        time.sleep(0.3)


def moved_app(scratch: Path) -> Path:
    name, inside = ("Steward.app", "Contents/MacOS") if sys.platform == "darwin" else ("Steward", "")
    return shutil.copytree(ROOT / "dist" / name, scratch / name, symlinks=True) / inside


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="Zoë's apps ") as name, screen():
        scratch = Path(name).resolve()
        programs = Path(sys.argv[1]).resolve() if sys.argv[1:] else moved_app(scratch)
        both = Both(
            Copy(programs, scratch / "packaged", True), Copy(Path(sys.executable).parent, scratch / "plain", False)
        )
        for check in (
            check_the_manual_and_licences,
            check_the_demo,
            check_the_window,
            check_excel_parquet_and_sql,
            check_backups_and_erasure,
            check_that_every_module_loads,
            check_a_large_list_and_the_helper,
        ):
            print(check.__name__.replace("_", " ").capitalize(), flush=True)
            check(both, scratch)
    print("The app works.")


if __name__ == "__main__":
    main()
