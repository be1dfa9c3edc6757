-- The cells that an entry was read from. A row with no header says that its action had another ground for the entry.
CREATE TABLE entry_cells (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    action_id INTEGER NOT NULL REFERENCES actions,
    source TEXT NOT NULL,  -- its name, or '' for a file that was not imported
    header TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX entry_cells_by_entry ON entry_cells (entry_id);
CREATE INDEX domain_entries ON entries (key) WHERE type = 'domain';
CREATE INDEX phone_entries ON entries (substr(key, instr(key || 'x', 'x') - 6, 6)) WHERE type = 'phone';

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

-- Derived: which records have or had an address, number or employer. Each id is a checksum of that, then a record's id.
CREATE TABLE contact_keys (id INTEGER PRIMARY KEY);
