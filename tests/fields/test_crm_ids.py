import pytest

from steward.fields.crm_ids import is_null_id, is_short_salesforce_id, salesforce_object, short_id

SHORT, LONG = "0035g00000AbCdE", "0035g00000AbCdEAAV"


def test_both_forms_of_a_salesforce_id_have_one_short_form():
    assert short_id(LONG) == short_id(SHORT) == SHORT
    assert is_short_salesforce_id(SHORT)
    assert not is_short_salesforce_id(LONG)


def test_letter_case_tells_short_ids_apart():
    assert short_id(SHORT.lower()) != short_id(SHORT)


@pytest.mark.parametrize(
    "other", ["", "C7", "003", "customer-0000000042", "123456789012345", SHORT + "A", SHORT + "a-9"]
)
def test_other_ids_are_left_alone(other):
    assert (short_id(other), is_short_salesforce_id(other), salesforce_object(other)) == (other, False, "")


@pytest.mark.parametrize(("prefix", "name"), [("001", "Account"), ("003", "Contact"), ("00Q", "Lead"), ("005", "")])
def test_the_prefix_names_the_object(prefix, name):
    assert salesforce_object(prefix + SHORT[3:]) == salesforce_object(prefix + LONG[3:]) == name


def test_an_empty_reference_is_null():
    assert all(map(is_null_id, ["", "0", "000000000000000", "000000000000000AAA"]))
    assert not is_null_id(LONG)
