"""Saving an export with its options."""

from dataclasses import fields

import pytest

from steward.rules.sending import ExportPreset
from steward.support.errors import StewardError
from steward.workspace.exports import Options
from steward.workspace.exports.presets import OF_ONE_RUN


def test_every_option_that_outlasts_one_run_can_be_saved():
    assert {each.name for each in fields(Options)} - ExportPreset.model_fields.keys() == set(OF_ONE_RUN)


def test_a_saved_send_list_keeps_its_limit(desk):
    desk.load("id,Email\n1,ida@tarn.example\n2,bo@fen.example")
    desk.ws.exports.presets.save("Trial", "send-list", limit=1)
    desk.reopen()
    what, options = desk.ws.exports.presets.get("Trial")
    assert len(desk.export(what, **options)) == 1
    with pytest.raises(StewardError, match="never have a row"):
        desk.ws.exports.presets.save("None", "send-list", limit=0)
