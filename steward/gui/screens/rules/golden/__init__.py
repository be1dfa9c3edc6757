"""The tabs for how golden values are chosen and refreshed. They all edit one `RulesDraft`."""
