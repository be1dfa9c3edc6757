-- The current format. `tables.py` gives each column a role, and `upgrading.py` lists what older files lack.

-- `settings.py` lists the keys.
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- The history. Undoing an action sets `undone_by`, and leaves the rows that it wrote in other tables.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    type TEXT NOT NULL,
    summary TEXT NOT NULL DEFAULT '',
    note TEXT NOT NULL DEFAULT '',
    undone_by INTEGER REFERENCES actions,
    about INTEGER REFERENCES actions,  -- for an undo or a redo, its target
    uid TEXT NOT NULL DEFAULT ''  -- 32 hex digits, which name it in every copy of the workspace
);
CREATE UNIQUE INDEX actions_by_uid ON actions (uid);
CREATE INDEX actions_by_target ON actions (about) WHERE about IS NOT NULL;

-- Facts, written by imports, and the notes that erasures and backups leave.

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    columns TEXT NOT NULL,  -- JSON: [header, target] pairs; none once its first import is undone
    id_column TEXT,
    region TEXT NOT NULL,
    date_order TEXT,
    kind TEXT NOT NULL DEFAULT ''  -- person, company or place
);

CREATE TABLE imports (
    id INTEGER PRIMARY KEY,
    action_id INTEGER NOT NULL REFERENCES actions,
    source_id INTEGER NOT NULL REFERENCES sources,
    follows INTEGER NOT NULL,  -- the action that had last imported this source, or 0
    path TEXT NOT NULL,
    report TEXT NOT NULL,  -- JSON
    other_source TEXT NOT NULL,  -- JSON: the source's row as an undo, or else a redo, would make it
    reading TEXT NOT NULL DEFAULT ''  -- JSON: a `Reading`, or null if it was no file; '' if imported in format 1
);

CREATE TABLE set_aside_rows (
    import_id INTEGER NOT NULL REFERENCES imports,
    line INTEGER NOT NULL,
    reason TEXT NOT NULL,
    cells TEXT NOT NULL  -- JSON
);

CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER NOT NULL REFERENCES sources,
    key TEXT NOT NULL,
    cells TEXT NOT NULL,  -- JSON: as written, in the order of the source's columns
    as_of TEXT NOT NULL,
    imported_in INTEGER NOT NULL REFERENCES actions,
    created_in INTEGER NOT NULL REFERENCES actions,
    seen_in INTEGER NOT NULL REFERENCES actions,
    retired INTEGER NOT NULL DEFAULT 0,
    replaced_in INTEGER NOT NULL DEFAULT 0,
    entered_in INTEGER NOT NULL,  -- the import, or the redo, that put it here
    touched_in INTEGER NOT NULL,  -- the last action that changed its values or how they are read
    UNIQUE (source_id, key)
);
CREATE INDEX records_replaced ON records (id) WHERE replaced_in;
CREATE INDEX records_by_touch ON records (touched_in, entered_in);

-- Rows of `records` as undoing an import, or else redoing it, would make them. An undone import's new records are
-- only here, which is why other tables name records without a foreign key.
CREATE TABLE other_records AS SELECT 0 AS action_id, * FROM records;
CREATE UNIQUE INDEX other_records_by_action ON other_records (action_id, id);

-- The records that are not of the workspace's main kind. A row outlasts an undo, since its number is never used again.
CREATE TABLE other_kinds (its_record INTEGER PRIMARY KEY, its_kind TEXT NOT NULL);

-- Where the id of a record that an undo withdrew now leads.
CREATE TABLE successors (record_id INTEGER PRIMARY KEY, successor INTEGER NOT NULL);

CREATE TABLE earlier_versions (
    record_id INTEGER NOT NULL,
    cells TEXT NOT NULL,
    as_of TEXT NOT NULL,
    imported_in INTEGER NOT NULL REFERENCES actions,
    seen_in INTEGER NOT NULL REFERENCES actions,
    superseded_in INTEGER NOT NULL REFERENCES actions
);
CREATE INDEX earlier_versions_by_record ON earlier_versions (record_id);

-- Hashes keyed by the workspace's own secret, by which an erased person's rows are known and kept out.
CREATE TABLE erased (hash TEXT PRIMARY KEY) WITHOUT ROWID;

-- Where backups were saved: each manual one, and each folder of automatic ones. An erasure names those out of its reach.
CREATE TABLE backups (path TEXT NOT NULL, at TEXT NOT NULL, is_folder INTEGER NOT NULL);

-- Decisions, and the copies that have been made. Each belongs to an action.

CREATE TABLE judgements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action_id INTEGER NOT NULL REFERENCES actions,
    verdict TEXT NOT NULL,
    groups TEXT NOT NULL,  -- JSON: lists of record ids
    approved TEXT NOT NULL  -- JSON: for each group, a digest of each golden value
);
CREATE INDEX judgements_by_action ON judgements (action_id);

-- The records in each judgement's groups, so that its judgements can be found from a record.
CREATE TABLE judged_records (
    record_id INTEGER NOT NULL,
    judgement_id INTEGER NOT NULL REFERENCES judgements,
    PRIMARY KEY (record_id, judgement_id)
) WITHOUT ROWID;
CREATE INDEX judged_records_by_judgement ON judged_records (judgement_id);

CREATE TABLE lock_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action_id INTEGER NOT NULL REFERENCES actions,
    record_id INTEGER NOT NULL,
    field TEXT NOT NULL,
    value TEXT,  -- NULL unlocks
    holds TEXT NOT NULL  -- JSON: record ids
);
CREATE INDEX lock_changes_by_record ON lock_changes (record_id, field);
CREATE INDEX lock_changes_by_field ON lock_changes (field);
CREATE INDEX lock_changes_by_action ON lock_changes (action_id);

-- Each lock change's anchor and the records that it holds, so that its locks can be found from a record.
CREATE TABLE held_records (
    record_id INTEGER NOT NULL,
    lock_id INTEGER NOT NULL REFERENCES lock_changes,
    PRIMARY KEY (record_id, lock_id)
) WITHOUT ROWID;

-- A steward's yes or no to a person's account, or to a company's parent.
CREATE TABLE link_decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action_id INTEGER NOT NULL REFERENCES actions,
    from_record INTEGER NOT NULL,
    to_record INTEGER NOT NULL,
    is_yes INTEGER NOT NULL,
    holds TEXT NOT NULL  -- JSON: of a yes, the records that were one entity with `from_record`
);
CREATE INDEX link_decisions_by_from ON link_decisions (from_record);
CREATE INDEX link_decisions_by_to ON link_decisions (to_record);
CREATE INDEX link_decisions_by_action ON link_decisions (action_id);

-- A question for another steward, its answer, or agreement with a decision. Its words are the action's note.
CREATE TABLE comments (
    action_id INTEGER NOT NULL REFERENCES actions,
    record_id INTEGER NOT NULL,
    type TEXT NOT NULL,  -- flag, answer or agree: the type of its action, which a hand-out does not keep
    about TEXT NOT NULL,  -- the uid of the question or decision, or ''
    asked TEXT NOT NULL  -- whom a question is for, or ''
);
CREATE INDEX comments_by_record ON comments (record_id);
CREATE INDEX comments_by_action ON comments (action_id, type);

-- What was done under a former name, up to a moment, is the work of the steward who has the new one.
CREATE TABLE name_changes (
    former TEXT NOT NULL,
    name TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (former, name, at)
) WITHOUT ROWID;

-- Opt-outs in imported rows are entries too, so that no later version, mapping or undone import can lift one.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action_id INTEGER NOT NULL REFERENCES actions,
    type TEXT NOT NULL,
    value TEXT NOT NULL,
    key TEXT NOT NULL,
    reason TEXT NOT NULL,
    list TEXT NOT NULL,
    origin TEXT NOT NULL,
    date TEXT NOT NULL,
    expires TEXT NOT NULL,
    record_id INTEGER,
    owner TEXT NOT NULL,
    note TEXT NOT NULL,
    author TEXT NOT NULL
);
CREATE INDEX entries_by_key ON entries (key);
CREATE INDEX entries_by_reason ON entries (reason, record_id);
CREATE INDEX entries_by_record ON entries (record_id) WHERE record_id IS NOT NULL;
CREATE INDEX domain_entries ON entries (key) WHERE type = 'domain';
CREATE INDEX possible_phone_entries ON entries (id) WHERE type NOT IN ('email', 'entity', 'domain', 'linkedin');
CREATE INDEX phone_entries ON entries (substr(key, instr(key || 'x', 'x') - 6, 6)) WHERE type = 'phone';

-- The cells that an entry was read from. A row with no header says that its action had another ground for the entry.
CREATE TABLE entry_cells (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    action_id INTEGER NOT NULL REFERENCES actions,
    source TEXT NOT NULL,  -- its name, or '' for a file that was not imported
    header TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX entry_cells_by_entry ON entry_cells (entry_id);

-- Files of entries or pairs that were loaded, so that no export is written over one.
CREATE TABLE list_files (
    action_id INTEGER PRIMARY KEY REFERENCES actions,
    path TEXT NOT NULL,
    reading TEXT NOT NULL DEFAULT '',  -- as in `imports`
    list TEXT NOT NULL DEFAULT ''  -- the list that the steward named, if any
);

-- Files that the weekly run leaves out, until they are imported or loaded again.
CREATE TABLE stopped_files (
    action_id INTEGER NOT NULL REFERENCES actions,
    taken_in INTEGER NOT NULL REFERENCES actions,
    path TEXT NOT NULL
);

-- Later actions that named an entry again. It stays listed while any of them is in force.
CREATE TABLE entry_repeats (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    action_id INTEGER NOT NULL REFERENCES actions,
    PRIMARY KEY (entry_id, action_id)
) WITHOUT ROWID;

CREATE TABLE entry_removals (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    action_id INTEGER NOT NULL REFERENCES actions,
    PRIMARY KEY (entry_id, action_id)
) WITHOUT ROWID;

-- The entries that stand, each with the action that removed it, if any. The types of action named here are those
-- that keep their opt-outs when undone (`Trait.KEEPS_OPT_OUTS`).
CREATE VIEW listed_entries AS
SELECT entries.*, (
    SELECT max(removal.id) FROM entry_removals JOIN actions AS removal ON removal.id = entry_removals.action_id
    WHERE entry_id = entries.id AND removal.undone_by IS NULL
) AS removed_in
FROM entries JOIN actions ON actions.id = entries.action_id
WHERE actions.undone_by IS NULL OR actions.type = 'import' OR EXISTS (
    SELECT 1 FROM entry_repeats JOIN actions AS repeat ON repeat.id = entry_repeats.action_id
    WHERE entry_id = entries.id AND (repeat.undone_by IS NULL OR repeat.type = 'import')
);

-- What a steward said that a value means. The newest row in force counts.
CREATE TABLE meanings (
    action_id INTEGER NOT NULL REFERENCES actions,
    source TEXT NOT NULL,
    header TEXT NOT NULL,
    target TEXT NOT NULL,  -- what the column was mapped to then
    value TEXT NOT NULL,
    meaning TEXT NOT NULL
);

-- Whether the workspace holds all the records, or only those of another engine's borderline pairs.
CREATE TABLE extents (action_id INTEGER NOT NULL REFERENCES actions, is_whole INTEGER NOT NULL);

CREATE TABLE rule_changes (action_id INTEGER PRIMARY KEY REFERENCES actions, rules TEXT NOT NULL);

-- The query that feeds a source, or where to write back. The newest row for a name is in force. No secret is here.
CREATE TABLE connections (
    action_id INTEGER NOT NULL REFERENCES actions,
    name TEXT NOT NULL,
    query TEXT NOT NULL,
    settings TEXT  -- JSON; NULL disconnects
);

-- Each pull of one type of object into a source. The newest row in force says where the next starts. No secret is here.
CREATE TABLE crm_pulls (
    action_id INTEGER NOT NULL REFERENCES actions,
    source_id INTEGER NOT NULL REFERENCES sources,
    object_type TEXT NOT NULL,
    settings TEXT  -- JSON; NULL disconnects
);

-- The web address of a source's records. The newest row in force counts, and '' is none.
CREATE TABLE source_links (
    action_id INTEGER NOT NULL REFERENCES actions,
    source_id INTEGER NOT NULL REFERENCES sources,
    pattern TEXT NOT NULL,
    PRIMARY KEY (action_id, source_id)
);

-- Each renaming of a source. Every other table has the name in force: `source_names.py` rewrites them.
CREATE TABLE source_names (
    action_id INTEGER PRIMARY KEY REFERENCES actions,
    source_id INTEGER NOT NULL REFERENCES sources,
    old TEXT NOT NULL,
    new TEXT NOT NULL
);

CREATE TABLE spot_checks (
    action_id INTEGER NOT NULL REFERENCES actions,
    members TEXT NOT NULL,  -- JSON: the record ids of one sampled entity
    kind TEXT NOT NULL DEFAULT ''
);

CREATE TABLE snapshots (
    action_id INTEGER PRIMARY KEY REFERENCES actions,
    name TEXT NOT NULL,
    policy TEXT,
    fields TEXT NOT NULL,
    kind TEXT NOT NULL DEFAULT ''
);

CREATE TABLE snapshot_rows (
    snapshot_id INTEGER NOT NULL REFERENCES snapshots,
    entity_id INTEGER NOT NULL,
    status TEXT NOT NULL,
    changed INTEGER NOT NULL,
    members TEXT NOT NULL,  -- JSON: record ids
    golden TEXT NOT NULL,  -- JSON: by field
    PRIMARY KEY (snapshot_id, entity_id)
) WITHOUT ROWID;

CREATE TABLE exports (
    action_id INTEGER NOT NULL REFERENCES actions,
    what TEXT NOT NULL,
    path TEXT NOT NULL,
    records BLOB NOT NULL,  -- zlib: a byte for each record id, 1 where the file held that record's entity
    digests BLOB,  -- zlib JSON, for golden records and send lists: by entity, a keyed hash of its row
    kind TEXT NOT NULL DEFAULT ''
);

-- Hand-outs. Each is numbered by the action that made it.

CREATE TABLE hand_outs (
    action_id INTEGER PRIMARY KEY REFERENCES actions,
    uid TEXT NOT NULL,
    recipient TEXT NOT NULL,
    place INTEGER NOT NULL,  -- the last action that it could see
    waiting INTEGER NOT NULL  -- how many approvals and questions went with it, besides its items
);

-- Each record's entity and review item when it was handed out. The item is 0 if it went for a link's sake.
CREATE TABLE handed_records (
    hand_out INTEGER NOT NULL REFERENCES actions,
    record_id INTEGER NOT NULL,
    entity_id INTEGER NOT NULL,
    item_id INTEGER NOT NULL,
    PRIMARY KEY (record_id, hand_out)
) WITHOUT ROWID;
CREATE INDEX handed_records_by_item ON handed_records (hand_out, item_id);

-- Who has each review item, or each entity's question about a link. Either action ends that while it is in force.
CREATE TABLE held_items (
    hand_out INTEGER NOT NULL REFERENCES actions,
    item_id INTEGER NOT NULL,
    is_question INTEGER NOT NULL,
    taken_back_in INTEGER REFERENCES actions,
    answered_in INTEGER REFERENCES actions,
    PRIMARY KEY (item_id, is_question, hand_out)
) WITHOUT ROWID;

CREATE TABLE hand_ins (
    action_id INTEGER PRIMARY KEY REFERENCES actions,
    hand_out INTEGER NOT NULL REFERENCES actions,
    switched TEXT NOT NULL  -- JSON: [action, whether in force] for each action whose state it changed
);

-- The actions that hand-ins brought. `model/clashes.py` explains the columns, under `Origin`.
CREATE TABLE carried_actions (
    action_id INTEGER PRIMARY KEY REFERENCES actions,
    hand_in INTEGER NOT NULL REFERENCES actions,
    hand_out INTEGER NOT NULL REFERENCES actions,
    their_uid TEXT NOT NULL,
    is_kept INTEGER NOT NULL,  -- whether it holds opt-outs, and so outlasts an undo of its hand-in
    number INTEGER NOT NULL,
    branch TEXT NOT NULL,
    branch_from INTEGER NOT NULL,
    place INTEGER NOT NULL,  -- its hand-out's
    since INTEGER NOT NULL,
    changed TEXT NOT NULL  -- JSON: record ids
);
CREATE INDEX carried_actions_by_hand_out ON carried_actions (hand_out);
CREATE INDEX carried_actions_by_uid ON carried_actions (their_uid);

-- The records that were erased in a hand-out. In the main workspace, they wait for a steward to confirm it.
CREATE TABLE erasure_requests (action_id INTEGER NOT NULL REFERENCES actions, record_id INTEGER NOT NULL);
-- The hashes by which the hand-out knows that person. They join `erased` when the request is confirmed.
CREATE TABLE requested_hashes (action_id INTEGER NOT NULL REFERENCES actions, hash TEXT NOT NULL);

-- In a hand-out: its items, once for each of their records, and its questions about links, as they were given.
CREATE TABLE kept_items (record_id INTEGER PRIMARY KEY, records TEXT NOT NULL, item TEXT NOT NULL);
CREATE TABLE kept_questions (entity_id INTEGER PRIMARY KEY, candidates TEXT NOT NULL, question TEXT NOT NULL);

-- Derived: the judgements ('grouping'), lock changes ('lock') and link decisions ('link') that do not count.
CREATE TABLE suspended (
    about TEXT NOT NULL,
    id INTEGER NOT NULL,
    record_id INTEGER NOT NULL,
    PRIMARY KEY (about, id)
) WITHOUT ROWID;
CREATE INDEX suspended_by_record ON suspended (record_id);

-- Derived: each `OpenClash` as JSON, once for each of its records.
CREATE TABLE clashes (record_id INTEGER NOT NULL, clash TEXT NOT NULL);
CREATE INDEX clashes_by_record ON clashes (record_id);

-- Each set of changes that was confirmed for a CRM.
CREATE TABLE pushes (
    action_id INTEGER PRIMARY KEY REFERENCES actions,
    source_id INTEGER NOT NULL REFERENCES sources,
    crm TEXT NOT NULL,
    organisation TEXT NOT NULL,
    organisation_name TEXT NOT NULL,
    options TEXT NOT NULL,  -- JSON
    reverts INTEGER NOT NULL,  -- another push, or 0
    stopped TEXT NOT NULL,
    was_checked INTEGER NOT NULL  -- whether it read back the organisation's first merges
);

-- Those changes. `OutboxRow` explains the columns.
CREATE TABLE outbox (
    push_id INTEGER NOT NULL REFERENCES pushes,
    number INTEGER NOT NULL,
    change TEXT NOT NULL,
    object_type TEXT NOT NULL,
    state TEXT NOT NULL,
    turn INTEGER NOT NULL DEFAULT 0,  -- rises with each change that is made, and is 0 until then
    sent_after INTEGER NOT NULL,
    record_id INTEGER NOT NULL,
    duplicate INTEGER NOT NULL,
    members TEXT NOT NULL,  -- JSON: record ids, with those two among them
    crm_id TEXT NOT NULL,
    duplicate_id TEXT NOT NULL,
    id_after TEXT NOT NULL,
    label TEXT NOT NULL,
    why TEXT NOT NULL,
    cells TEXT NOT NULL,  -- JSON, like the next three
    before TEXT NOT NULL,
    duplicate_before TEXT NOT NULL,
    after TEXT NOT NULL,
    PRIMARY KEY (push_id, number)
);
CREATE INDEX outbox_by_state ON outbox (push_id, state, change);
CREATE INDEX outbox_by_turn ON outbox (turn);
CREATE INDEX outbox_by_record ON outbox (record_id);
CREATE INDEX outbox_by_duplicate ON outbox (duplicate);

-- The judgements and locks in force.
CREATE VIEW live_judgements AS
SELECT judgements.* FROM judgements JOIN actions ON actions.id = action_id WHERE undone_by IS NULL
    AND NOT EXISTS (SELECT 1 FROM suspended WHERE suspended.about = 'grouping' AND suspended.id = judgements.id);

CREATE VIEW live_locks AS
SELECT change.*, author, at, note FROM lock_changes AS change JOIN actions ON actions.id = action_id
WHERE undone_by IS NULL AND value IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM lock_changes AS later JOIN actions AS later_action ON later_action.id = later.action_id
    WHERE later.record_id = change.record_id AND later.field = change.field AND later.id > change.id
        AND later_action.undone_by IS NULL
        AND NOT EXISTS (SELECT 1 FROM suspended WHERE suspended.about = 'lock' AND suspended.id = later.id)
) AND NOT EXISTS (SELECT 1 FROM suspended WHERE suspended.about = 'lock' AND suspended.id = change.id);

-- Pairs that another engine scored.

CREATE TABLE loaded_pairs (
    left INTEGER NOT NULL,
    right INTEGER NOT NULL,
    action_id INTEGER NOT NULL REFERENCES actions,
    weight REAL NOT NULL,
    fields TEXT NOT NULL,  -- JSON: each comparison's name and weights, and none of the values compared
    PRIMARY KEY (left, right, action_id)
) WITHOUT ROWID;
CREATE INDEX loaded_pairs_by_right ON loaded_pairs (right);
CREATE INDEX loaded_pairs_by_action ON loaded_pairs (action_id);

-- Each pair's newest score, while both records are there and neither id has changed hands since.
CREATE VIEW live_loaded_pairs AS
SELECT pair.* FROM loaded_pairs AS pair
CROSS JOIN records AS one ON one.id = pair.left AND one.replaced_in < pair.action_id
CROSS JOIN records AS other ON other.id = pair.right AND other.replaced_in < pair.action_id
WHERE pair.action_id = (
    SELECT max(action_id) FROM loaded_pairs AS rival JOIN actions ON actions.id = rival.action_id
    WHERE rival.left = pair.left AND rival.right = pair.right AND undone_by IS NULL
);

-- The matcher's last run. Each kind has a model and a report.

CREATE TABLE model (
    fitted_in INTEGER NOT NULL REFERENCES actions,
    updated_in INTEGER NOT NULL REFERENCES actions,
    rules TEXT NOT NULL,  -- the rules that the pairs were found by
    model TEXT NOT NULL,  -- JSON
    kind TEXT NOT NULL DEFAULT ''
);

CREATE TABLE last_match (report TEXT NOT NULL, kind TEXT NOT NULL DEFAULT '');  -- the report is JSON

CREATE TABLE pairs (
    left INTEGER NOT NULL,
    right INTEGER NOT NULL,
    weight REAL NOT NULL,
    caution INTEGER NOT NULL,
    reason TEXT NOT NULL,
    step INTEGER NOT NULL,
    direct INTEGER NOT NULL,
    doubts INTEGER NOT NULL,
    settles INTEGER NOT NULL,
    PRIMARY KEY (left, right, step)
) WITHOUT ROWID;
CREATE INDEX pairs_by_right ON pairs (right);

-- What each version of a record says of an employer or a parent, as a JSON list of `Clue`s.
CREATE TABLE link_clues (record_id INTEGER PRIMARY KEY, clues TEXT NOT NULL);

-- The records that parent ids join into families. A family and a place in it are each numbered by a record.
CREATE TABLE relatives (
    record_id INTEGER PRIMARY KEY,
    family INTEGER NOT NULL,
    place INTEGER NOT NULL,
    differs_from INTEGER NOT NULL  -- its parent, if that has another name, or 0
);

-- Derived: all of it can be rebuilt from the above.

CREATE TABLE members (record_id INTEGER PRIMARY KEY, entity_id INTEGER NOT NULL);
CREATE INDEX members_by_entity ON members (entity_id);

CREATE TABLE entities (
    id INTEGER PRIMARY KEY,
    status TEXT NOT NULL,
    records INTEGER NOT NULL,
    suggested_id INTEGER NOT NULL,
    item_id INTEGER
);
CREATE INDEX entities_by_size ON entities (records DESC, id, status);
CREATE INDEX entities_by_item ON entities (item_id) WHERE item_id IS NOT NULL;

CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    probability REAL NOT NULL,
    reason TEXT NOT NULL,
    priority REAL NOT NULL,
    records INTEGER NOT NULL,
    left INTEGER NOT NULL,
    right INTEGER NOT NULL,
    postponed INTEGER NOT NULL,
    sources TEXT NOT NULL  -- the names of its records' sources, in order, each between two U+001F
);
CREATE INDEX items_by_use ON items (postponed, priority DESC, id);
CREATE INDEX items_by_reason ON items (reason);

-- Each person's account and past accounts, and each company's parent.
CREATE TABLE links (
    entity_id INTEGER NOT NULL,
    relation TEXT NOT NULL,
    to_entity INTEGER NOT NULL,
    how TEXT NOT NULL,
    why TEXT NOT NULL,
    is_past INTEGER NOT NULL,
    last_seen TEXT NOT NULL,
    made_in INTEGER NOT NULL,  -- a steward's action, or 0
    PRIMARY KEY (entity_id, to_entity)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (to_entity);

CREATE TABLE link_questions (
    entity_id INTEGER PRIMARY KEY,
    relation TEXT NOT NULL,
    why TEXT NOT NULL,
    choices INTEGER NOT NULL,
    first_choice INTEGER NOT NULL,
    candidates TEXT NOT NULL  -- JSON: [entity, why] pairs
);
CREATE INDEX link_questions_in_order ON link_questions (relation, choices, first_choice);

CREATE TABLE unknown_employers (entity_id INTEGER PRIMARY KEY, name TEXT NOT NULL, domain TEXT NOT NULL);

-- Checksums of the names, domains and records by which accounts are found, and by which others look for them.
CREATE TABLE link_keys (
    entity_id INTEGER NOT NULL,
    side INTEGER NOT NULL,
    key INTEGER NOT NULL,
    PRIMARY KEY (entity_id, side, key)
) WITHOUT ROWID;
CREATE INDEX link_keys_by_key ON link_keys (key, side);

-- The last action that changed each entity's link or question.
CREATE TABLE link_changes (entity_id INTEGER PRIMARY KEY, action_id INTEGER NOT NULL);

-- Every record's cleaned values as arrays, in named parts, as they stood after an action.
CREATE TABLE cleaned (
    part TEXT NOT NULL,
    recipe TEXT NOT NULL,
    as_of INTEGER NOT NULL,
    data BLOB NOT NULL,
    kind TEXT NOT NULL DEFAULT ''
);
CREATE TRIGGER cleaned_holds_no_deleted_record AFTER DELETE ON records BEGIN DELETE FROM cleaned; END;

-- Each entity's golden values and marks as one text, as they stood after the action that `settings` names.
CREATE TABLE golden_rows (entity_id INTEGER PRIMARY KEY, packed TEXT NOT NULL);

-- The last action that regrouped each record, or changed what its values are chosen by. Record 0 stands for all.
CREATE TABLE golden_changes (record_id INTEGER PRIMARY KEY, action_id INTEGER NOT NULL);

-- Which records have or had an address, number or employer. Each id is a checksum of that, then a record's id.
CREATE TABLE contact_keys (id INTEGER PRIMARY KEY);

-- The text by which each record is found. Its rowid is the record's id, and a space comes before each word.
CREATE VIRTUAL TABLE search USING fts5 (text, tokenize = ascii, detail = none, columnsize = 0);
INSERT INTO search (search, rank) VALUES ('automerge', 16);
