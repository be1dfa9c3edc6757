import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.model.explanations import Evidence, Explanation

SAME_EMAIL = '[[matching.steps]]\ntype = "conditions"\nname = "Email"\nconditions = [{ field = "email" }]'


@pytest.mark.parametrize("setting", ['then = "review"', "merge_at = 1.0"])
def test_a_merge_is_not_credited_to_a_step_that_only_asked(desk, setting):
    desk.load("id,first_name,last_name,email\n1,Ida,Renwick,ida@tarn.example\n2,Ida,Renwick,ida@tarn.example")
    desk.use(f'[[matching.steps]]\ntype = "learned"\n{setting}\n{SAME_EMAIL}')
    assert desk.ws.matcher.explainer.why("crm:1", "crm:2").outcome == "Merged by the step “Email”."


@given(st.lists(st.floats(-60, 60), min_size=1, max_size=20))
def test_rounded_weights_add_up_and_stay_close(weights: list[float]) -> None:
    parts, total = Explanation([Evidence("", "", each) for each in weights], sum(weights)).shown_weights()
    assert sum(parts) == total == round(sum(weights) * 10)
    assert all(abs(part - weight * 10) <= 1 for part, weight in zip(parts, weights, strict=True))
