"""Kills pushes to a stand-in CRM at random points, and counts what was repeated or lost.

    python -m tests.benchmarks.kill_pushes salesforce|hubspot [--kills 100] [--seed 1]

Each push runs in a process of its own, which gets SIGKILL during a random request or up to 12 ms after it. The steward
then goes on, pushes anew, or pulls and pushes anew. The waits for a rate limit pass at once.
"""

import argparse
import tempfile
from pathlib import Path

import pytest

from tests.crm_push.crms import CRMS, Steward
from tests.crm_push.killing import Killings
from tests.desk import Desk


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("crm", choices=CRMS)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    words = CRMS[given.crm]
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch, words.server() as stand_in:
        patch.setattr("steward.remote.crm.waiting._sleep", lambda _: None)
        with Desk(Path(folder)) as desk:
            figures = Killings(Steward(desk, words(stand_in), patch), given.kills, given.seed).run()
    for name, number in figures.items():
        print(f"{name:26}{number:>7,}")


if __name__ == "__main__":
    main()
