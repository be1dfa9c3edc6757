"""A full disk and a read-only folder, both real."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.desk import files_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's namespaces and capabilities")


def skip_unless_it_runs(*command):
    if not shutil.which(command[0]) or subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip(f"{command[0]} is not allowed here")


def test_a_full_disk_is_named_and_changes_nothing(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    # The mount belongs to the child's namespace, and goes with it.
    on_small_disk = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=8m none "$0" && exec "$@"', str(disk)]
    skip_unless_it_runs(*on_small_disk)
    command = [*on_small_disk, sys.executable, "-m", "tests.faults.full_disk", disk, tmp_path]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for work, refusals in json.loads(done.stdout).items():
        assert refusals, work
        assert [each for each in refusals if "disk is full" not in each and "free space" not in each] == []


@pytest.fixture
def refusal(desk):
    """Of a command that has no privileges, which root's would override."""
    desk.load("id,name\n1,Ida Renwick")
    desk.ws.backups.save(desk.folder / "old.steward-backup")
    desk.ws.close()
    unprivileged = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else ["env"]
    skip_unless_it_runs(*unprivileged)
    (desk.folder / "locked").mkdir(0o500)

    def run(*arguments):
        before = files_in(desk.folder)
        command = [*unprivileged, sys.executable, "-m", "steward", *arguments]
        done = subprocess.run(command, cwd=desk.folder, capture_output=True, text=True)
        assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
        assert files_in(desk.folder).keys() == before.keys()
        return done.stderr

    yield run
    desk.folder.chmod(0o700)


@pytest.mark.parametrize("read_only", [".", "test.steward"])
def test_a_read_only_workspace_is_refused_untouched(desk, refusal, read_only):
    (desk.folder / read_only).chmod(0o500)
    before = files_in(desk.folder)
    assert "read-only" in refusal("approve", "test.steward", "crm:1")
    assert "read-only" in refusal("restore", "test.steward", "old.steward-backup", "--yes")
    assert files_in(desk.folder) == before


@pytest.mark.parametrize(
    "command",
    [
        "import locked/new.steward crm.csv",
        "export test.steward golden -o locked/golden.csv",
        "backup test.steward -o locked/new.steward-backup",
        "restore locked/new.steward old.steward-backup",
    ],
)
def test_a_read_only_destination_is_named(refusal, command):
    assert "read-only" in refusal(*command.split())
