-- Moments are milliseconds since 1970. Verdicts are their codes, such as 'AC'.

CREATE TABLE problems (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    place TEXT NOT NULL, -- its real folder; empty for a bundled problem
    UNIQUE (name, place)
) STRICT;

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    user TEXT NOT NULL,
    problem INTEGER NOT NULL REFERENCES problems,
    submitted_ms INTEGER NOT NULL,
    file TEXT NOT NULL,
    language TEXT NOT NULL,
    size INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    score REAL,
    cpu_ms REAL NOT NULL,
    memory_kib INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    cases INTEGER NOT NULL
) STRICT;

CREATE INDEX submissions_by_user ON submissions (user);
CREATE INDEX submissions_by_problem ON submissions (user, problem, verdict, score);

-- Apart from submissions, so that listing reads none of it.
CREATE TABLE details (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    source BLOB NOT NULL,
    report TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE contests (
    id INTEGER PRIMARY KEY,
    sitting TEXT NOT NULL, -- random, to tell this start of it from friends'
    name TEXT NOT NULL,
    title TEXT NOT NULL,
    scoring TEXT NOT NULL,
    penalty INTEGER NOT NULL, -- minutes
    duration_ms INTEGER NOT NULL,
    start_ms INTEGER NOT NULL,
    end_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE contest_problems (
    contest INTEGER NOT NULL REFERENCES contests,
    position INTEGER NOT NULL,
    problem INTEGER NOT NULL REFERENCES problems,
    reference TEXT NOT NULL, -- what loads it
    PRIMARY KEY (contest, position)
) STRICT;

-- What standings are made from: submissions made here, and merged ones.
CREATE TABLE attempts (
    contest INTEGER NOT NULL REFERENCES contests,
    id TEXT NOT NULL, -- random, and the same on every machine
    sitting TEXT NOT NULL,
    user TEXT NOT NULL,
    position INTEGER NOT NULL,
    elapsed_ms INTEGER NOT NULL,
    is_late INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    score REAL,
    is_minimised INTEGER NOT NULL, -- whether a lower score is better
    size INTEGER NOT NULL,
    submission INTEGER REFERENCES submissions, -- null if merged
    PRIMARY KEY (contest, id)
) STRICT, WITHOUT ROWID;

CREATE INDEX attempts_by_submission ON attempts (submission, is_late) WHERE submission IS NOT NULL;
