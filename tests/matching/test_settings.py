"""The learned step, a team's own steps and the list of ignored values all read a cell the same way."""

import pytest

from tests.desk import Desk

SUBDOMAINS_APART = "[matching]\nsubdomains_are_one_account = false\n"


def same(field):
    return f'[[matching.steps]]\ntype = "conditions"\nname = "Same"\nconditions = [{{ field = "{field}" }}]\n'


@pytest.fixture
def firms(tmp_path):
    with Desk(tmp_path, kind="company") as desk:
        desk.load(
            """
            id,company,website
            1,Norvik,eu.norvik.example
            2,Norvik,https://eu.norvik.example/about
            3,Norvik,us.norvik.example
            """
        )
        yield desk


def test_an_own_step_keeps_subdomains_apart(firms):
    firms.use(same("domain"))
    assert firms.groups() == {"1+2+3"}
    firms.use(SUBDOMAINS_APART + same("domain"))
    assert firms.groups() == {"1+2", "3"}


def test_a_subdomain_can_be_ignored(firms):
    firms.use(SUBDOMAINS_APART + same("domain"))
    firms.ws.ruleset.set_ignored("domain", "www.EU.norvik.example", True)
    firms.ws.match()
    assert firms.ws.rules().matching.ignored_values == {"domain": ["eu.norvik.example"]}
    assert firms.groups() == {"1", "2", "3"}


def test_an_own_step_skips_an_identifier_that_many_share(desk):
    desk.load(
        """
        id,first_name,last_name,Member number
        1,Ada,Quill,AB-100
        2,Bruno,Marsh,AB-100
        3,Cleo,Weston,AB-100
        4,Dev,Lister,CD-200
        5,Dev,Lister,cd200
        """
    )
    desk.use(same("Member number"))
    assert [(each.field, each.value) for each in desk.ws.ruleset.shared_values()] == [("Member number", "ab100")]
    assert desk.groups() == {"1", "2", "3", "4+5"}


@pytest.mark.parametrize("steps", ["", same("phone")], ids=["learned", "own"])
def test_a_value_of_an_uncleaned_field_is_ignored_as_written(desk, steps):
    desk.load("id,first_name,last_name,phone\n1,Dev,Lister,212-555-0188\n2,Dev,Lister,212-555-0188")
    desk.use('[matching]\nnot_cleaned = ["phone"]\n' + steps)
    assert desk.groups() == {"1+2"}
    desk.ws.ruleset.set_ignored("phone", "212-555-0188", True)
    desk.ws.match()
    assert desk.groups() == {"1", "2"}
