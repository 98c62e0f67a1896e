-- An edition is one file of a bulk list, which never changes once it is in use. place counts
-- from 1 for the newest in use, and is 0 for a draft or a retired edition. description is the
-- JSON of a store.Edition. The tables lists and list_rows are emptied into these on first use.
CREATE TABLE editions (
    id          TEXT PRIMARY KEY,
    list        TEXT NOT NULL,
    place       INTEGER NOT NULL,
    changed_at  INTEGER NOT NULL,
    description TEXT NOT NULL
);

-- data is zstd. The datasets package describes what it holds.
CREATE TABLE edition_blocks (
    edition TEXT NOT NULL REFERENCES editions,
    number  INTEGER NOT NULL,
    data    BLOB NOT NULL,
    PRIMARY KEY (edition, number)
);
