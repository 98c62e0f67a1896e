-- bucket is the tag of a key and an alias. The rest is what was learnt from the chain.
CREATE TABLE buckets (
    bucket        TEXT PRIMARY KEY,
    chain_id      INTEGER NOT NULL,
    address       TEXT NOT NULL,
    deployment    TEXT NOT NULL,
    searched_to   INTEGER NOT NULL,
    synced_block  INTEGER NOT NULL
);

-- Finished sessions that wait to be written. tx_hash is the transaction last sent, which
-- holds the first tx_count thoughts.
CREATE TABLE outbox (
    bucket        TEXT NOT NULL,
    owner         TEXT NOT NULL,
    session_id    TEXT NOT NULL,
    thought_count INTEGER NOT NULL,
    tx_hash       TEXT NOT NULL DEFAULT '',
    tx_count      INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (bucket, owner, session_id),
    FOREIGN KEY (owner, session_id) REFERENCES sessions (owner, id) ON DELETE CASCADE
);

-- Records known to be on the chain. They outlive their session, so that one deleted here
-- is not fetched again.
CREATE TABLE chain_records (
    bucket        TEXT NOT NULL,
    tx_hash       TEXT NOT NULL,
    owner         TEXT NOT NULL,
    session_id    TEXT NOT NULL,
    thought_count INTEGER NOT NULL,
    PRIMARY KEY (bucket, tx_hash)
);
CREATE INDEX chain_records_by_session ON chain_records (bucket, owner, session_id, thought_count);

-- Locks between processes, which lapse when their holder dies.
CREATE TABLE leases (
    name       TEXT PRIMARY KEY,
    holder     TEXT NOT NULL,
    expires_at INTEGER NOT NULL
);

-- A session deleted while its transaction was on its way must not come back with it.
CREATE TRIGGER forget_sent BEFORE DELETE ON sessions BEGIN
    INSERT OR IGNORE INTO chain_records
    SELECT bucket, tx_hash, owner, session_id, 0 FROM outbox WHERE owner = old.owner AND session_id = old.id AND tx_hash <> '';
END;

-- Records of another chain or contract say nothing of this one.
CREATE TRIGGER forget_records AFTER UPDATE ON buckets WHEN old.address <> '' AND (new.address <> old.address OR new.chain_id <> old.chain_id) BEGIN
    DELETE FROM chain_records WHERE bucket = old.bucket;
END;
