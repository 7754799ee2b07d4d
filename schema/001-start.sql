-- A migration never changes once it is released: a later file alters what it made.

PRAGMA application_id = 0x74726e64; -- "trnd"

-- One row, about this installation.
CREATE TABLE instance (
    id TEXT NOT NULL, -- random; tells its Slurm jobs and job folders from another's
    url TEXT          -- where the daemon last served its page
) STRICT;
INSERT INTO instance (id) VALUES (lower(hex(randomblob(8))));

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    admin INTEGER NOT NULL,
    disabled INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL,
    served_turn INTEGER NOT NULL DEFAULT 0 -- the latest turn at which a job of theirs started
) STRICT;

CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user INTEGER NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    hash BLOB NOT NULL UNIQUE,
    created TEXT NOT NULL
) STRICT;
CREATE INDEX tokens_by_user ON tokens (user);

CREATE TABLE sign_in_codes (
    hash BLOB PRIMARY KEY,
    user INTEGER NOT NULL REFERENCES users,
    expires TEXT NOT NULL
) STRICT;

-- All that a user owns, whether input or job.
CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection TEXT NOT NULL, -- as in the API: datasets, networks, ..., jobs
    kind TEXT NOT NULL,       -- of input or of job
    name TEXT NOT NULL,
    owner INTEGER NOT NULL REFERENCES users,
    shared INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL,
    bytes INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX items_to_list ON items (collection, id, owner, shared, kind, name);
CREATE INDEX items_by_owner ON items (owner, bytes);

CREATE TABLE inputs (
    id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    sha256 TEXT NOT NULL,
    rows INTEGER NOT NULL,
    samples INTEGER,
    origin TEXT,         -- JSON
    report TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    state TEXT NOT NULL CHECK (state IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')),
    turn INTEGER NOT NULL,   -- the round of the queue in which it starts
    params TEXT NOT NULL,    -- JSON
    threads INTEGER NOT NULL,
    memory INTEGER NOT NULL, -- the estimate, in bytes
    parts INTEGER NOT NULL,  -- that a cluster can run side by side; 0 if it cannot be spread
    started TEXT,
    finished TEXT,
    model INTEGER REFERENCES items ON DELETE SET NULL,
    error TEXT,  -- JSON
    tables TEXT, -- JSON
    summary TEXT -- JSON; last, so that reading the others does not read it
) STRICT;
CREATE INDEX jobs_in_turn ON jobs (state, turn);
CREATE INDEX jobs_to_list ON jobs (id, state);
CREATE INDEX jobs_by_model ON jobs (model) WHERE model IS NOT NULL;

-- The inputs of the jobs that have not ended. They cannot be deleted.
CREATE TABLE needs (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    param TEXT NOT NULL,
    input INTEGER NOT NULL REFERENCES inputs,
    PRIMARY KEY (job, param)
) STRICT;
CREATE INDEX needs_by_input ON needs (input);

CREATE TRIGGER ended_jobs_need_nothing AFTER UPDATE OF finished ON jobs BEGIN
    DELETE FROM needs WHERE job = new.id;
END;

-- An item's files. One with no item is garbage, unless it is a draft that is still being written.
CREATE TABLE blobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item INTEGER REFERENCES items ON DELETE SET NULL,
    name TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    draft INTEGER NOT NULL DEFAULT 1,
    UNIQUE (item, name)
) STRICT;

CREATE TABLE chunks (
    id INTEGER PRIMARY KEY, -- the blob's id times 2^24, plus the chunk's place in it
    data BLOB NOT NULL
) STRICT;
