-- Times are milliseconds since 1970. A flag is 0 or 1.

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    login TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    is_staff BIGINT NOT NULL,
    -- Under argon2. Null until one is chosen.
    password TEXT
);

CREATE TABLE credentials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    -- Null for the link that makes the first staff account.
    user_id BIGINT REFERENCES users (id),
    label TEXT NOT NULL,
    made_at BIGINT NOT NULL,
    expires_at BIGINT
);
CREATE INDEX credentials_by_user ON credentials (user_id);

CREATE TABLE blobs (
    digest TEXT PRIMARY KEY,
    content BLOB NOT NULL
);

CREATE TABLE version_files (
    version TEXT NOT NULL,
    path TEXT NOT NULL,
    digest TEXT NOT NULL REFERENCES blobs (digest),
    PRIMARY KEY (version, path)
);

CREATE TABLE problems (
    id TEXT PRIMARY KEY,
    -- The last good one.
    version TEXT,
    seed BIGINT NOT NULL,
    -- What is wrong with its files now.
    mistake TEXT,
    is_in_course BIGINT NOT NULL
);

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id BIGINT NOT NULL REFERENCES users (id),
    problem TEXT NOT NULL REFERENCES problems (id),
    language TEXT NOT NULL,
    is_run BIGINT NOT NULL,
    received_at BIGINT NOT NULL,
    bytes BIGINT NOT NULL,
    idempotency_key TEXT,
    request_digest TEXT,
    -- The result that counts, and its totals. The score is null if that is ungraded.
    result_id BIGINT,
    status TEXT,
    score DOUBLE PRECISION,
    max_score DOUBLE PRECISION
);
CREATE INDEX submissions_by_user ON submissions (user_id, received_at);
CREATE INDEX submissions_by_problem ON submissions (is_run, problem, user_id, score);
CREATE UNIQUE INDEX submissions_by_key ON submissions (user_id, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE works (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    files TEXT NOT NULL
);

CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    submission_id BIGINT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    version TEXT NOT NULL,
    seed BIGINT NOT NULL,
    judged_at BIGINT NOT NULL,
    -- An entry of version 1 of the JSON results, with hidden rules in full.
    record TEXT NOT NULL
);
CREATE INDEX results_by_submission ON results (submission_id);

CREATE TABLE jobs (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    -- Who is waiting for it. Null for a rejudge.
    user_id BIGINT,
    -- The lowest goes first.
    turn BIGINT NOT NULL,
    tries BIGINT NOT NULL DEFAULT 0,
    lease BIGINT NOT NULL DEFAULT 0,
    leased_until BIGINT NOT NULL DEFAULT 0,
    -- The record so far.
    progress TEXT
);
CREATE INDEX jobs_by_turn ON jobs (turn, submission_id);
CREATE INDEX jobs_by_user ON jobs (user_id, leased_until);

CREATE TABLE drafts (
    user_id BIGINT NOT NULL REFERENCES users (id),
    problem TEXT NOT NULL REFERENCES problems (id),
    language TEXT NOT NULL,
    revision BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    files TEXT NOT NULL,
    PRIMARY KEY (user_id, problem, language)
);

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
