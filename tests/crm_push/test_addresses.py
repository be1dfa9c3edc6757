"""A push opts out exactly a person's own addresses, and keeps a good one."""

import pytest

pytestmark = pytest.mark.parametrize("crm", ["hubspot"], indirect=True)


def test_part_of_an_address_is_not_opted_out_since_it_may_be_someone_elses(crm, steward):
    work = crm.add(first="Sal", last="Marks", email="sales/uk@firm.example")
    crm.add(first="Una", last="King", email="uk@firm.example")
    home = crm.add(first="Sal", last="Marks", email="sal@home.example", opted_out="true")
    steward.connect()
    steward.merge(work, home)
    steward.push()
    assert crm.at.unsubscribed == {"sales/uk@firm.example", "sal@home.example"}


@pytest.mark.parametrize("has_moved", [False, True])
def test_a_work_email_gives_way_to_a_newer_one_only_with_another_account(crm, steward, has_moved):
    tarn, weir = (crm.add(crm.companies, name=name, website=f"{name}.example") for name in ("tarn", "weir"))
    old = crm.add(first="Dara", last="Thorne", email="dara@tarn.example", account=tarn)
    crm.at.wait(days=1)
    new = crm.add(first="Dara", last="Thorne", email="dara@weir.example", account=weir if has_moved else "")
    steward.connect(crm.people, crm.companies)
    steward.merge(old, new)
    steward.push()
    assert crm.value(old, "email") == ("dara@weir.example" if has_moved else "dara@tarn.example")
