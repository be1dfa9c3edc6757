import os
import subprocess
import sys
from pathlib import Path

import pytest

from steward.support.data_files import sample_path
from steward.workspace import Workspace, jobs
from tests.faults.soak import WORK

# With so small a cache, new pages reach the file long before the commit, as those of a large list do.
KILLED_WHILE_FILLING = """
import os, pathlib, sys
from steward.workspace import jobs
path, file = map(pathlib.Path, sys.argv[1:])
with jobs.importing(path, jobs.plan_files(path, [file])) as (workspace, _):
    workspace._core.store.connection.run("PRAGMA cache_size = 5")
    workspace.match()
    os._exit(0)
"""


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_first_import_that_is_killed_leaves_an_empty_workspace(tmp_path, is_deleted):
    path, file = tmp_path / "new.steward", sample_path("salesforce.csv")
    subprocess.run([sys.executable, "-c", KILLED_WHILE_FILLING, path, file], check=True)
    assert b"@" in path.read_bytes() and path.with_suffix(".steward-journal").exists()
    if is_deleted:
        path.unlink()
    else:
        with Workspace.open(path) as workspace:
            assert (workspace.revision(), workspace.entities.check()) == (0, [])
        assert file.read_bytes().split(b"@")[1][:8] not in path.read_bytes()
    with jobs.importing(path, jobs.plan_files(path, [file])):
        pass
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes()[18] == 2  # the header's mark of a write-ahead log
    with Workspace.open(path) as workspace:
        assert (workspace.revision(), workspace.entities.check()) == (1, [])


@pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGKILL")
def test_a_kill_in_each_kind_of_work_tears_and_loses_nothing():
    command = [sys.executable, "-m", "tests.faults.soak", "--kills", str(len(WORK)), "--seed", "7"]
    soak = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert soak.returncode == 0, soak.stderr
    assert [line.split()[:2] for line in soak.stdout.splitlines()[-len(WORK) - 2 : -2]] == [
        [each, "1"] for each in WORK
    ]
