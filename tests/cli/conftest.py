import json

import pytest
from click.testing import CliRunner

from steward.cli import main

CRM = """id,first_name,last_name,email,title,updated_at
1,Ida,Renwick,ida@tarn.example,Buyer,2026-01-01
2,Ida,Renwick,ida@tarn.example,Director,2026-02-01
3,Sam,Ferrowby,,,
4,Sam,Ferrowby,,,
"""


@pytest.fixture
def steward(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "crm.csv").write_text(CRM)

    def run(*arguments, fails=False):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result.stderr if fails else json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run
