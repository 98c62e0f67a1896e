-- The tables of SQLite's versions 1 to 6, which describe the columns. rowid stands for SQLite's own.
CREATE TABLE cache (
    key       TEXT PRIMARY KEY,
    stored_at BIGINT NOT NULL,
    size      BIGINT NOT NULL,
    value     BYTEA NOT NULL
);
CREATE INDEX cache_by_age ON cache (stored_at, size);

CREATE TABLE sessions (
    ref           BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    owner         TEXT NOT NULL,
    id            TEXT NOT NULL,
    key           TEXT NOT NULL,
    created_at    BIGINT NOT NULL,
    updated_at    BIGINT NOT NULL,
    finished      BOOLEAN NOT NULL,
    thought_count BIGINT NOT NULL,
    head          TEXT NOT NULL,
    UNIQUE (owner, id),
    UNIQUE (owner, key)
);
CREATE INDEX sessions_by_age ON sessions (owner, created_at, id);

CREATE TABLE thoughts (
    session  BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    position BIGINT NOT NULL,
    body     TEXT NOT NULL,
    hash     TEXT NOT NULL,
    PRIMARY KEY (session, position)
);

CREATE TABLE buckets (
    bucket       TEXT PRIMARY KEY,
    chain_id     BIGINT NOT NULL,
    address      TEXT NOT NULL,
    deployment   TEXT NOT NULL,
    searched_to  BIGINT NOT NULL,
    synced_block BIGINT NOT NULL
);

CREATE TABLE outbox (
    bucket        TEXT NOT NULL,
    owner         TEXT NOT NULL,
    session_id    TEXT NOT NULL,
    thought_count BIGINT NOT NULL,
    tx_hash       TEXT NOT NULL DEFAULT '',
    tx_count      BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (bucket, owner, session_id),
    FOREIGN KEY (owner, session_id) REFERENCES sessions (owner, id) ON DELETE CASCADE
);

CREATE TABLE chain_records (
    bucket        TEXT NOT NULL,
    tx_hash       TEXT NOT NULL,
    owner         TEXT NOT NULL,
    session_id    TEXT NOT NULL,
    thought_count BIGINT NOT NULL,
    PRIMARY KEY (bucket, tx_hash)
);
CREATE INDEX chain_records_by_session ON chain_records (bucket, owner, session_id, thought_count);

CREATE TABLE leases (
    name       TEXT PRIMARY KEY,
    holder     TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE FUNCTION forget_sent() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO chain_records
    SELECT bucket, tx_hash, owner, session_id, 0 FROM outbox WHERE owner = old.owner AND session_id = old.id AND tx_hash <> ''
    ON CONFLICT DO NOTHING;
    RETURN old;
END $$;
CREATE TRIGGER forget_sent BEFORE DELETE ON sessions FOR EACH ROW EXECUTE FUNCTION forget_sent();

CREATE FUNCTION forget_records() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    DELETE FROM chain_records WHERE bucket = old.bucket;
    RETURN NULL;
END $$;
CREATE TRIGGER forget_records AFTER UPDATE ON buckets FOR EACH ROW
WHEN (old.address <> '' AND (new.address <> old.address OR new.chain_id <> old.chain_id)) EXECUTE FUNCTION forget_records();

CREATE TABLE evidence (
    owner     TEXT NOT NULL,
    id        TEXT NOT NULL,
    kind      TEXT NOT NULL,
    subject   TEXT NOT NULL,
    stored_at BIGINT NOT NULL,
    size      BIGINT NOT NULL,
    parts     JSON NOT NULL,
    body      BYTEA NOT NULL,
    rowid     BIGINT GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (owner, id)
);
CREATE INDEX evidence_by_subject ON evidence (owner, subject, kind, stored_at);
CREATE INDEX evidence_by_age ON evidence (stored_at, size, owner, id);

CREATE TABLE mentions (
    owner       TEXT NOT NULL,
    evidence_id TEXT NOT NULL,
    cnpj        TEXT NOT NULL,
    PRIMARY KEY (owner, evidence_id, cnpj),
    FOREIGN KEY (owner, evidence_id) REFERENCES evidence ON DELETE CASCADE
);
CREATE INDEX mentions_by_cnpj ON mentions (owner, cnpj);

CREATE TABLE citations (
    session     BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    owner       TEXT NOT NULL,
    evidence_id TEXT NOT NULL,
    PRIMARY KEY (session, evidence_id)
);
CREATE INDEX citations_by_evidence ON citations (owner, evidence_id);

CREATE TABLE lists (
    name       TEXT PRIMARY KEY,
    data_date  TEXT NOT NULL,
    fetched_at BIGINT NOT NULL,
    url        TEXT NOT NULL,
    sha256     TEXT NOT NULL,
    row_count  BIGINT NOT NULL
);

CREATE TABLE list_rows (
    list  TEXT NOT NULL,
    party TEXT NOT NULL,
    body  TEXT NOT NULL,
    rowid BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY
);
CREATE INDEX list_rows_by_party ON list_rows (list, party);

CREATE TABLE screenings (
    owner       TEXT NOT NULL,
    list        TEXT NOT NULL,
    runs        BIGINT NOT NULL,
    finished_at BIGINT NOT NULL,
    editions    TEXT NOT NULL,
    PRIMARY KEY (owner, list)
);

CREATE TABLE suppliers (
    owner TEXT NOT NULL,
    list  TEXT NOT NULL,
    cnpj  TEXT NOT NULL,
    known TEXT NOT NULL,
    PRIMARY KEY (owner, list, cnpj),
    FOREIGN KEY (owner, list) REFERENCES screenings ON DELETE CASCADE
);

CREATE TABLE connections (
    id         TEXT PRIMARY KEY,
    owner      TEXT NOT NULL,
    session_id TEXT NOT NULL,
    seen_at    BIGINT NOT NULL
);
CREATE INDEX connections_by_age ON connections (seen_at);

CREATE TABLE budgets (
    source TEXT PRIMARY KEY,
    state  TEXT NOT NULL
);
