CREATE TABLE sessions (
    ref           INTEGER PRIMARY KEY,
    owner         TEXT NOT NULL,
    id            TEXT NOT NULL,
    key           TEXT NOT NULL,
    created_at    INTEGER NOT NULL,
    updated_at    INTEGER NOT NULL,
    finished      INTEGER NOT NULL,
    thought_count INTEGER NOT NULL,
    -- The hash of the latest thought, which shows when the end of a session was removed.
    head          TEXT NOT NULL,
    UNIQUE (owner, id),
    UNIQUE (owner, key)
);
CREATE INDEX sessions_by_age ON sessions (owner, created_at, id);

-- position counts from 1. body is the thought's JSON, exactly as it was hashed.
CREATE TABLE thoughts (
    session  INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    position INTEGER NOT NULL,
    body     TEXT NOT NULL,
    hash     TEXT NOT NULL,
    PRIMARY KEY (session, position)
);
