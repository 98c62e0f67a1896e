-- A list of suppliers. runs counts those that finished. editions is a JSON object with the
-- SHA-256 of each government list that the last of them read.
CREATE TABLE screenings (
    owner       TEXT NOT NULL,
    list        TEXT NOT NULL,
    runs        INTEGER NOT NULL,
    finished_at INTEGER NOT NULL,
    editions    TEXT NOT NULL,
    PRIMARY KEY (owner, list)
);

-- known is the JSON of all that the list's runs have learnt about a supplier.
CREATE TABLE suppliers (
    owner TEXT NOT NULL,
    list  TEXT NOT NULL,
    cnpj  TEXT NOT NULL,
    known TEXT NOT NULL,
    PRIMARY KEY (owner, list, cnpj),
    FOREIGN KEY (owner, list) REFERENCES screenings ON DELETE CASCADE
);
