-- Times are milliseconds since 1970. A flag is 0 or 1.

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    login TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    -- For finding their row in a gradebook. Empty if not known.
    school_id TEXT NOT NULL,
    lms_id TEXT NOT NULL,
    -- All of the above, as a search compares them.
    search_text TEXT NOT NULL,
    is_staff BIGINT NOT NULL,
    signed_up BIGINT NOT NULL,
    is_revoked BIGINT NOT NULL DEFAULT 0,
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

-- Also the queue, so that taking a job and finishing it are one statement each.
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

    -- Null unless it is to be judged. The lowest goes first. With a result already, that is a rejudge.
    turn BIGINT,
    tries BIGINT NOT NULL DEFAULT 0,
    lease BIGINT NOT NULL DEFAULT 0,
    leased_until BIGINT NOT NULL DEFAULT 0,

    -- Null until it has been judged, and the score also if it is ungraded.
    status TEXT,
    score DOUBLE PRECISION,
    max_score DOUBLE PRECISION,
    -- Set from when a rejudge is asked for until one succeeds.
    is_outdated BIGINT NOT NULL DEFAULT 0,
    judged_at BIGINT,
    version TEXT,
    seed BIGINT,
    -- An entry of version 1 of the JSON results, with hidden rules in full; and one that is under way.
    record TEXT,
    progress TEXT
);
CREATE INDEX submissions_by_user ON submissions (user_id, received_at);
CREATE INDEX submissions_by_problem ON submissions (is_run, problem, user_id, score, max_score, is_outdated);
CREATE UNIQUE INDEX submissions_by_key ON submissions (user_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX submissions_by_turn ON submissions (turn, id) WHERE turn IS NOT NULL;
CREATE INDEX submissions_unjudged ON submissions (user_id, leased_until) WHERE status IS NULL;

CREATE TABLE works (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    files TEXT NOT NULL
);

-- Those that a rejudge was to replace.
CREATE TABLE earlier_results (
    submission_id BIGINT NOT NULL REFERENCES submissions (id),
    judged_at BIGINT NOT NULL,
    version TEXT NOT NULL,
    seed BIGINT NOT NULL,
    score DOUBLE PRECISION,
    record TEXT NOT NULL,
    PRIMARY KEY (submission_id, judged_at)
);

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
