-- body is the zstd of a casefile.Evidence. parts is a JSON array of the ids it was made from.
CREATE TABLE evidence (
    owner     TEXT NOT NULL,
    id        TEXT NOT NULL,
    kind      TEXT NOT NULL,
    subject   TEXT NOT NULL,
    stored_at INTEGER NOT NULL,
    size      INTEGER NOT NULL,
    parts     TEXT NOT NULL,
    body      BLOB NOT NULL,
    PRIMARY KEY (owner, id)
);
CREATE INDEX evidence_by_subject ON evidence (owner, subject, kind, stored_at);
CREATE INDEX evidence_by_age ON evidence (stored_at, size, owner, id);

-- The companies that an answer vouches for.
CREATE TABLE mentions (
    owner       TEXT NOT NULL,
    evidence_id TEXT NOT NULL,
    cnpj        TEXT NOT NULL,
    PRIMARY KEY (owner, evidence_id, cnpj),
    FOREIGN KEY (owner, evidence_id) REFERENCES evidence ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX mentions_by_cnpj ON mentions (owner, cnpj);

-- Evidence stays for as long as a session cites it.
CREATE TABLE citations (
    session     INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    owner       TEXT NOT NULL,
    evidence_id TEXT NOT NULL,
    PRIMARY KEY (session, evidence_id)
) WITHOUT ROWID;
CREATE INDEX citations_by_evidence ON citations (owner, evidence_id);

-- The government's bulk lists are public, so they have no owner.
CREATE TABLE lists (
    name       TEXT PRIMARY KEY,
    data_date  TEXT NOT NULL,
    fetched_at INTEGER NOT NULL,
    url        TEXT NOT NULL,
    sha256     TEXT NOT NULL,
    row_count  INTEGER NOT NULL
);

-- party is a CNPJ root, or a person's six public CPF digits and folded name.
-- body is the JSON of a casefile.Record.
CREATE TABLE list_rows (
    list  TEXT NOT NULL,
    party TEXT NOT NULL,
    body  TEXT NOT NULL
);
CREATE INDEX list_rows_by_party ON list_rows (list, party);
