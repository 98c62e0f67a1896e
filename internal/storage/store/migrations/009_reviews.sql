-- A flag that an owner has been shown, which is what lets them review it by its id. about is JSON.
CREATE TABLE raised_flags (
    owner   TEXT NOT NULL,
    id      TEXT NOT NULL,
    about   TEXT NOT NULL,
    seen_at INTEGER NOT NULL,
    PRIMARY KEY (owner, id)
);

-- Rows are only ever added, and a flag's latest is the one that counts. about is copied from raised_flags, which is swept.
CREATE TABLE reviews (
    owner    TEXT NOT NULL,
    flag     TEXT NOT NULL,
    made_at  INTEGER NOT NULL,
    decision TEXT NOT NULL,
    note     TEXT NOT NULL,
    made_by  TEXT NOT NULL,
    last_day TEXT NOT NULL,
    about    TEXT NOT NULL,
    PRIMARY KEY (owner, flag, made_at)
);

-- seen is the JSON of the suppliers that the list's last run had, and of the flags that its runs have reported.
ALTER TABLE screenings ADD COLUMN seen TEXT NOT NULL DEFAULT '{}';
