-- Times are Unix milliseconds. value is zstd.
CREATE TABLE cache (
    key       TEXT PRIMARY KEY,
    stored_at INTEGER NOT NULL,
    size      INTEGER NOT NULL,
    value     BLOB NOT NULL
);
CREATE INDEX cache_by_age ON cache (stored_at, size);
