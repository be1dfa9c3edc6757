"""The exports in a steward's words."""

GROUPS = {
    "Contact lists": ("send-list", "golden", "excluded", "updates"),
    "For the CRM": ("crm-updates", "merge-plan", "crosswalk", "retired-ids"),
    "For colleagues and partners": ("review-sheet", "spot-check", "suppression", "labels"),
    "Reports": ("changes", "consent-conflicts", "timelines", "job-changes", "due", "disputes", "history", "set-aside"),
}
PURPOSES = {
    "send-list": "Only those who may be contacted, each with a usable address.",
    "golden": "The clean list: one row for each {kind}, suppressed or not. To write to them, use the send list.",
    "excluded": "Everyone whom the send list leaves out under these options, and why.",
    "updates": "Rows added, changed, merged or removed. Choose the options that the earlier export had.",
    "crm-updates": "New values, locks and opt-outs for one source's records, under its own ids.",
    "merge-plan": "Which duplicate to merge into which survivor, never across systems.",
    "crosswalk": "Every source record, with the id of the {kind} it belongs to.",
    "retired-ids": "Each id that a merge retired, with the id that it now leads to.",
    "suppression": "Plain, it loads into another workspace whole. Hashed, it is one column of emails' hashes.",
    "consent-conflicts": (
        "A file imported after the opt-out says “subscribed”. The opt-out holds until you remove its entry."
    ),
    "changes": "Who was added, merged, split off or removed, and each value that changed.",
    "review-sheet": "The open questions, for a colleague to answer in a spreadsheet.",
    "spot-check": "The sampled merges still to be checked.",
    "labels": "Each pair of records that a person called the same (1) or different (0), to train or test Splink.",
    "timelines": "Every title and company, with when it was first and last seen.",
    "job-changes": "Who was promoted or moved to another company, the latest first.",
    "due": "Values that should be checked again, the longest overdue first.",
    "disputes": "Locked values that a newer source value contradicts. Each lock holds until you change it.",
    "history": "Every action, with who did it and when.",
    "set-aside": "The rows that imports could not read.",
}
WHEN_EMPTY = {
    "send-list": "Nobody may be contacted under these options.",
    "excluded": "Nobody is left out.",
    "updates": "Nothing has changed.",
    "crm-updates": "No record of this source needs changing.",
    "merge-plan": "No source has duplicates of its own to merge.",
    "retired-ids": "No id has been retired.",
    "suppression": "There is no entry to write.",
    "consent-conflicts": "No import has contradicted an opt-out.",
    "review-sheet": "The review queue is empty, so there is nothing to ask.",
    "spot-check": "Draw a spot check under Review first.",
    "changes": "Nothing has changed.",
    "labels": "No item has been decided one by one yet.",
    "timelines": "No record has a title or a company.",
    "job-changes": "None has been seen. They show once a newer file gives a new title or company.",
    "due": "Nothing is due. How often each field falls due is set under Rules.",
    "disputes": "No source has contradicted a locked value.",
    "set-aside": "Every row of every file was read.",
}
