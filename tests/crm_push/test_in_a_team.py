"""A push waits for a second approval where the team requires one, and a hand-out cannot push."""

import pytest

from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.connectors import Held
from tests.crm_push.crms import add_pair

ASKING = """
[[matching.steps]]
type = "conditions"
name = "Same surname"
then = "review"
conditions = [{ field = "last_name" }]
"""


def test_only_the_opt_out_goes_until_a_second_steward_agrees(crm, steward):
    keep, lose = add_pair(crm, 0, opted_out="true")
    steward.connect()
    rules = steward.ws.rules()
    steward.ws.ruleset.save(
        rules.model_copy(update={"team": rules.team.model_copy(update={"second_approval": ["crm"]})})
    )
    steward.merge(keep, lose)
    preview = steward.preview(merges="all")
    assert [line.change for line in preview.lines] == ["Opt-out"] and preview.held == {Held.AWAITING: 1}

    with Workspace.open(steward.ws.path, author="Robin") as robin:
        agreed = robin.review.second.agree([steward.ref(keep)])
        preview = steward.preview()
        assert "Merge" in [line.change for line in preview.lines]
        robin.history.undo(agreed.action)
    steward.service.send(preview)
    assert crm.at.merges == [] and crm.has_opted_out(keep) and not crm.value(keep, "title")


@pytest.mark.parametrize("crm", ["salesforce"], indirect=True)
def test_a_hand_out_knows_no_crm_and_cannot_push(crm, steward, tmp_path):
    for email in ("ada@larkmoor.example", "aq@norvik.example"):
        crm.add(first="Ada", last="Quillfeather", email=email, phone="+1 415 555 0100")
    steward.connect()
    steward.desk.use(ASKING)
    (share,) = steward.ws.exchange.plan("Robin").shares
    steward.ws.exchange.hand_out(share, tmp_path / "robin.steward")
    with Workspace.open(tmp_path / "robin.steward") as robin:
        assert robin.connectors.crm.feeds() == []
        with pytest.raises(StewardError, match="A hand-out cannot push"):
            robin.connectors.push.preview(steward.source)
