-- An HTTP client's MCP session. session_id is its current thinking session, or ''.
CREATE TABLE connections (
    id         TEXT PRIMARY KEY,
    owner      TEXT NOT NULL,
    session_id TEXT NOT NULL,
    seen_at    INTEGER NOT NULL
);
CREATE INDEX connections_by_age ON connections (seen_at);

-- state is the JSON of an httpclient.Budget.
CREATE TABLE budgets (
    source TEXT PRIMARY KEY,
    state  TEXT NOT NULL
);
