-- citations holds all the evidence that a session owns: what its thoughts cite, and what it took up
-- while it went on. It takes up no more for its first settled thoughts.
ALTER TABLE sessions ADD COLUMN settled BIGINT NOT NULL DEFAULT 0;

-- left_behind counts the first thoughts, which were imported without their evidence.
ALTER TABLE sessions ADD COLUMN left_behind BIGINT NOT NULL DEFAULT 0;
