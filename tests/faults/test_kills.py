import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.faults.soak import WORK


@pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGKILL")
def test_a_kill_in_each_kind_of_work_tears_and_loses_nothing():
    command = [sys.executable, "-m", "tests.faults.soak", "--kills", str(len(WORK)), "--seed", "7"]
    soak = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert soak.returncode == 0, soak.stderr
    assert [line.split()[:2] for line in soak.stdout.splitlines()[-len(WORK) - 2 : -2]] == [
        [each, "1"] for each in WORK
    ]
