"""The main job opens no network connection, and writes no personal data anywhere but where it was told to."""

import json
import os
import re
import subprocess
import sys

from steward.support.data_files import sample_path
from tests.desk import read_csv

WATCHED = """
import json, logging, pathlib, sys
OUTWARD = ("socket.", "urllib.", "http.", "smtplib.", "ftplib.", "webbrowser.", "subprocess.", "os.system", "os.exec")
events = []
sys.addaudithook(lambda event, _: event.startswith(OUTWARD) and events.append(event))
logging.basicConfig(level=1, filename="everything.log", encoding="utf-8")
logging.captureWarnings(True)
from steward.cli import main
for command in json.loads(sys.argv[1]):
    main(command, standalone_mode=False)
seen = list(events)
# Both watches must be shown to work, or an empty result proves nothing.
import socket
socket.socket().close()
logging.getLogger("steward.any").debug("the log is on")
pathlib.Path("events.json").write_text(json.dumps([seen, events]))
"""


def test_the_main_job_opens_no_connection_and_logs_nobody(tmp_path):
    files = [str(sample_path(name)) for name in ("salesforce.csv", "marketo.csv", "event.csv")]
    workspace = "out/workspace.steward"
    commands = [
        ["dedupe", *files, "-o", "out"],
        ["suppress", workspace, str(sample_path("suppression/mailchimp_unsubscribed.csv"))],
        ["export", workspace, "send-list", "-o", "out/send.xlsx"],
        ["export", workspace, "review-sheet", "-o", "out/review.csv"],
        ["check", workspace],
    ]
    (home := tmp_path / "home").mkdir()
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    result = subprocess.run(
        [sys.executable, "-W", "always", "-c", WATCHED, json.dumps(commands)],
        cwd=tmp_path,
        env=kept | {"HOME": str(home), "TMPDIR": str(home)},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert json.loads((tmp_path / "events.json").read_text()) == [[], ["socket.__new__"]]
    assert "2,003 records" in result.stdout and "the log is on" in (tmp_path / "everything.log").read_text("utf-8")

    golden = read_csv(tmp_path / "out/golden.csv")
    personal = {
        row[field].lower() for row in golden for field in ("email", "phone", "last_name") if len(row[field]) > 6
    }
    elsewhere = [each for each in tmp_path.rglob("*") if each.is_file() and tmp_path / "out" not in each.parents]
    text = " ".join([result.stderr, *(each.read_text("utf-8", "replace") for each in elsewhere)]).lower()
    assert len(personal) > 1_000
    assert [each for each in personal if each in text and re.search(rf"\b{re.escape(each)}\b", text)] == []
