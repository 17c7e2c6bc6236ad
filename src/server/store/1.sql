-- One schema serves SQLite and PostgreSQL. The columns are described in records.rs.
-- Moments are milliseconds since 1970, and a column named is_... holds 0 or 1.

CREATE TABLE store (version BIGINT NOT NULL, revision BIGINT NOT NULL);
INSERT INTO store VALUES (0, 0);

CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    username TEXT NOT NULL,
    folded_username TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    is_disabled BIGINT NOT NULL
);
CREATE INDEX accounts_by_revision ON accounts (revision);

CREATE TABLE sessions (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    token_hash TEXT NOT NULL UNIQUE,
    account BIGINT NOT NULL,
    expires_ms BIGINT NOT NULL,
    is_link BIGINT NOT NULL
);
CREATE INDEX sessions_by_revision ON sessions (revision);
CREATE INDEX sessions_by_account ON sessions (account);

CREATE TABLE contests (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    slug TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    title TEXT NOT NULL,
    is_assignment BIGINT NOT NULL,
    scoring TEXT NOT NULL,
    penalty BIGINT NOT NULL,
    join_code TEXT,
    is_hidden BIGINT NOT NULL,
    schedule TEXT NOT NULL,
    thawed_ms BIGINT,
    thawed_revision BIGINT NOT NULL,
    last_revealed BIGINT,
    finalised_ms BIGINT
);

CREATE TABLE packages (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    digest TEXT NOT NULL,
    facts TEXT NOT NULL
);

CREATE TABLE problems (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    contest BIGINT NOT NULL,
    slug TEXT NOT NULL,
    label TEXT NOT NULL,
    package BIGINT NOT NULL,
    origin TEXT NOT NULL,
    origin_digest TEXT NOT NULL
);

CREATE TABLE entrants (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    contest BIGINT NOT NULL,
    account BIGINT NOT NULL,
    UNIQUE (contest, account)
);
CREATE INDEX entrants_by_revision ON entrants (revision);

CREATE TABLE submissions (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    contest BIGINT NOT NULL,
    problem BIGINT NOT NULL,
    account BIGINT NOT NULL,
    language TEXT NOT NULL,
    size BIGINT NOT NULL,
    arrived_ms BIGINT NOT NULL,
    elapsed_ms BIGINT NOT NULL,
    kind TEXT NOT NULL,
    is_struck BIGINT NOT NULL,
    is_revealed BIGINT NOT NULL
);
CREATE INDEX submissions_by_revision ON submissions (revision);
CREATE INDEX submissions_by_account ON submissions (account, arrived_ms);
CREATE INDEX submissions_by_contest ON submissions (contest);

CREATE TABLE judgings (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    submission BIGINT NOT NULL,
    account BIGINT NOT NULL,
    language TEXT NOT NULL,
    package BIGINT NOT NULL,
    rejudge BIGINT,
    standing TEXT NOT NULL,
    state TEXT NOT NULL,
    due_ms BIGINT NOT NULL,
    worker TEXT,
    attempts BIGINT NOT NULL,
    started_ms BIGINT NOT NULL,
    ended_ms BIGINT NOT NULL,
    verdict TEXT,
    score DOUBLE PRECISION,
    cases TEXT NOT NULL
);
CREATE INDEX judgings_by_revision ON judgings (revision);
CREATE INDEX judgings_by_submission ON judgings (submission);
CREATE INDEX the_queue ON judgings (state, due_ms, id);
CREATE INDEX the_queue_by_account ON judgings (state, account);
CREATE UNIQUE INDEX one_current_judging ON judgings (submission) WHERE standing = 'current';

CREATE TABLE rejudges (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    contest BIGINT NOT NULL,
    problem BIGINT,
    replacement BIGINT,
    subject TEXT NOT NULL,
    state TEXT NOT NULL
);

CREATE TABLE messages (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    contest BIGINT NOT NULL,
    from_team BIGINT,
    to_team BIGINT,
    reply_to BIGINT,
    problem BIGINT,
    text TEXT NOT NULL,
    sent_ms BIGINT NOT NULL,
    elapsed_ms BIGINT NOT NULL
);
CREATE INDEX messages_by_revision ON messages (revision);

-- The rest are read when they are needed, and so have no revisions.

CREATE TABLE sources (
    submission BIGINT NOT NULL,
    name TEXT NOT NULL,
    contents BYTEA NOT NULL,
    PRIMARY KEY (submission, name)
);

CREATE TABLE reports (judging BIGINT PRIMARY KEY, report TEXT NOT NULL);

CREATE TABLE blobs (
    digest TEXT NOT NULL,
    part BIGINT NOT NULL,
    contents BYTEA NOT NULL,
    PRIMARY KEY (digest, part)
);

CREATE TABLE workers (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    languages TEXT NOT NULL,
    seen_ms BIGINT NOT NULL
);

-- The argon2 hash of each file of accounts, by which a restart knows that it has not changed.
CREATE TABLE account_files (path TEXT PRIMARY KEY, hash TEXT NOT NULL);
