import subprocess
import sys
from dataclasses import replace

import pytest

from steward.model.crm import CrmAddress
from steward.remote.crm.catalogue import open_client, record_page
from steward.remote.crm.client import SignInError
from steward.remote.crm.tokens import Credential, Tokens
from steward.support.errors import StewardError

ADDRESS = CrmAddress("salesforce", "salesforce", "https://fernway.my.salesforce.com", "00D1")


def test_the_environment_comes_before_the_keyring(memory_keyring, monkeypatch):
    Tokens(ADDRESS).save(Credential(" kept\n"))
    assert Tokens(ADDRESS).find().token == "kept"
    monkeypatch.setenv("STEWARD_SALESFORCE_TOKEN", "set\n")
    assert Tokens(ADDRESS).find().token == "set"
    assert Tokens(ADDRESS, Credential("given")).find().token == "given"


@pytest.mark.parametrize("change", [{"organisation": "00D2"}, {"url": "http://127.0.0.1:1"}, {"crm": "hubspot"}])
def test_another_organisation_or_address_finds_no_token(memory_keyring, change):
    Tokens(ADDRESS).save(Credential("kept"))
    with pytest.raises(SignInError, match="not signed in"):
        Tokens(replace(ADDRESS, **change)).find()


def test_forgetting(memory_keyring):
    Tokens(ADDRESS).save(Credential("kept"))
    Tokens(ADDRESS).forget()
    Tokens(ADDRESS).forget()
    assert not memory_keyring.entries


def test_without_a_keyring_the_variable_is_named():
    for use in (Tokens(ADDRESS).find, lambda: Tokens(ADDRESS).save(Credential("kept"))):
        with pytest.raises(SignInError, match=r"no keyring.*STEWARD_SALESFORCE_TOKEN"):
            use()


def test_an_entry_fits_on_windows(memory_keyring):
    Tokens(ADDRESS).save(Credential("x" * 2000, "refresh", "app"))
    with pytest.raises(SignInError, match="too long"):
        Tokens(ADDRESS).save(Credential("x" * 2000))
    assert Tokens(ADDRESS).find() == Credential("", "refresh", "app")


def test_a_credential_shows_nothing():
    assert repr(Credential("a", "b", "c", "d")) == "Credential()"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "httpx", None)
    with pytest.raises(StewardError, match="“crm” add-on"):
        open_client(ADDRESS)


def test_the_catalogue_loads_neither_library():
    code = "import sys, steward.remote.crm.catalogue; print({'httpx', 'keyring'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_records_page():
    assert record_page(ADDRESS, "Lead", "a/b") == "https://fernway.my.salesforce.com/lightning/r/Lead/a%2Fb/view"
