-- One student's own terms for an assignment.
CREATE TABLE extensions (
    user_id BIGINT NOT NULL REFERENCES users (id),
    assignment TEXT NOT NULL,
    due BIGINT,
    extra_attempts BIGINT NOT NULL,
    -- What `closes` moved to when `due` was given.
    closes BIGINT,
    PRIMARY KEY (user_id, assignment)
);

CREATE TABLE marks (
    user_id BIGINT NOT NULL REFERENCES users (id),
    problem TEXT NOT NULL REFERENCES problems (id),
    rule TEXT NOT NULL,
    -- The one that staff were looking at, or 0 if there was none.
    submission_id BIGINT NOT NULL,
    -- Null for a comment alone.
    points DOUBLE PRECISION,
    comment TEXT NOT NULL,
    marked_at BIGINT NOT NULL,
    PRIMARY KEY (user_id, problem, rule, submission_id)
);

-- What staff have done to grades. A row is never changed or removed.
CREATE TABLE grade_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    made_at BIGINT NOT NULL,
    staff_id BIGINT NOT NULL REFERENCES users (id),
    -- Null if it concerns everyone.
    user_id BIGINT REFERENCES users (id),
    -- A problem's id, or an assignment's.
    subject TEXT NOT NULL,
    words TEXT NOT NULL
);
CREATE INDEX grade_changes_by_user ON grade_changes (user_id, id);

-- All that a grade is worked out from, so that no result need be read for it.
CREATE INDEX submissions_for_grades
    ON submissions (user_id, is_run, problem, id, received_at, status, score, max_score, is_outdated);

CREATE TABLE rejudges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    problem TEXT NOT NULL REFERENCES problems (id),
    staff_id BIGINT NOT NULL REFERENCES users (id),
    asked_at BIGINT NOT NULL,
    is_of_ungraded BIGINT NOT NULL,
    -- The problem's version, and `course.yaml`, as they were then.
    version TEXT NOT NULL,
    syllabus TEXT NOT NULL,
    queued BIGINT NOT NULL,
    -- Null until its grades have been compared. It is 0 unless a later rejudge took over.
    left_over BIGINT
);

CREATE TABLE rejudge_grades (
    rejudge_id BIGINT NOT NULL REFERENCES rejudges (id),
    user_id BIGINT NOT NULL REFERENCES users (id),
    -- As JSON: the grade when the rejudge was asked for, and what it rested on.
    baseline TEXT NOT NULL,
    -- As JSON. Null unless the rejudge changed the grade.
    changed_to TEXT,
    PRIMARY KEY (rejudge_id, user_id)
);

CREATE TABLE workers (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    cores BIGINT NOT NULL,
    -- As JSON.
    languages TEXT NOT NULL,
    seen_at BIGINT NOT NULL
);

-- Of the last try that gave no grade. If that was a rejudge, `record` may still be the earlier result.
ALTER TABLE submissions ADD COLUMN why_ungraded TEXT;
CREATE INDEX submissions_ungraded ON submissions (is_run, problem, id)
    WHERE turn IS NULL AND (score IS NULL OR is_outdated = 1);
