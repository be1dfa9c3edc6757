import pytest

SAME_EMAIL = '[[matching.steps]]\ntype = "conditions"\nname = "Email"\nconditions = [{ field = "email" }]'


@pytest.mark.parametrize("setting", ['then = "review"', "merge_at = 1.0"])
def test_a_merge_is_not_credited_to_a_step_that_only_asked(desk, setting):
    desk.load("id,first_name,last_name,email\n1,Ida,Renwick,ida@tarn.example\n2,Ida,Renwick,ida@tarn.example")
    desk.use(f'[[matching.steps]]\ntype = "learned"\n{setting}\n{SAME_EMAIL}')
    assert desk.ws.why("crm:1", "crm:2").outcome == "Merged by the step “Email”."
