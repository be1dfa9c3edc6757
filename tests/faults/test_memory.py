"""Running out of memory gives one plain message, and changes nothing."""

import errno
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner

from steward.cli import main
from steward.matching import grading
from steward.support.data_files import sample_path
from steward.support.memory import NOT_ENOUGH_MEMORY
from steward.workspace.core.core import Core
from tests.desk import files_in

# The cap is set once the libraries are loaded, so that it means the same on any machine.
UNDER_A_CAP = """
import resource, sys
import steward.cli, steward.matching.matcher, steward.workspace.jobs
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + int(sys.argv.pop(1)) * 2**20,) * 2)
steward.cli.main()
"""


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def assert_refused(folder, *arguments):
    before = files_in(folder)
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert (result.exit_code, result.output) == (1, f"Error: {NOT_ENOUGH_MEMORY}\n")
    assert files_in(folder) == before


@pytest.fixture
def closed(desk):
    desk.ws.import_files([desk.ws.plan_import(sample_path("salesforce.csv"))])
    desk.ws.close()
    return desk.ws.path


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        OSError(errno.ENOMEM, "Cannot allocate memory"),
        ImportError("libfoo.so: failed to map segment from shared object"),
    ],
)
def test_at_the_very_end_of_each_command(closed, monkeypatch, error):
    folder = closed.parent
    monkeypatch.setattr(Core, "finish", raising(error))
    assert_refused(folder, "import", closed, sample_path("marketo.csv"))
    assert_refused(folder, "import", folder / "new.steward", sample_path("marketo.csv"))
    assert_refused(folder, "match", closed)
    assert_refused(folder, "export", closed, "crosswalk", "-o", folder / "crosswalk.csv")
    assert_refused(folder, "dedupe", sample_path("marketo.csv"), "-o", folder)


def test_in_a_thread(closed, monkeypatch):
    monkeypatch.setattr(grading, "compare", raising(MemoryError()))
    assert_refused(closed.parent, "match", closed)


def test_when_no_thread_can_start(closed, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", raising(RuntimeError("can't start new thread")))
    assert_refused(closed.parent, "match", closed)


def test_another_fault_is_not_taken_for_it(closed, monkeypatch):
    monkeypatch.setattr(Core, "finish", raising(RuntimeError("generator raised StopIteration")))
    assert isinstance(CliRunner().invoke(main, ["match", str(closed)]).exception, RuntimeError)


@pytest.mark.skipif(sys.platform != "linux", reason="The cap is set through /proc and setrlimit.")
@pytest.mark.parametrize("megabytes", [20, 45])
def test_under_a_real_cap(tmp_path, megabytes):
    rows = (f"{n},Ida{n},Renwick{n},ida{n}@tarn.example\n" for n in range(25_000))
    (tmp_path / "list.csv").write_text("".join(["id,first_name,last_name,email\n", *rows]))
    command = [sys.executable, "-c", UNDER_A_CAP, str(megabytes), "dedupe", "list.csv", "-o", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1) and "not enough memory" in done.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["list.csv"]
