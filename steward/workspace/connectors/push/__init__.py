"""Sending updates, opt-outs, links and merges to a CRM, through an outbox in the workspace."""
