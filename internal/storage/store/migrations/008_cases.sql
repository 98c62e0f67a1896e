-- citations holds all the evidence that a session owns: what its thoughts cite, and what it took up
-- while it went on. It takes up no more for its first settled thoughts.
ALTER TABLE sessions ADD COLUMN settled INTEGER NOT NULL DEFAULT 0;

-- left_behind counts the first thoughts, which were imported without their evidence.
ALTER TABLE sessions ADD COLUMN left_behind INTEGER NOT NULL DEFAULT 0;

-- The report of an older session showed all evidence from a day before its start until its conclusion,
-- or a day after its last thought. It claims what was stored until inherits_until, once, and that becomes 0.
ALTER TABLE sessions ADD COLUMN inherits_until INTEGER NOT NULL DEFAULT 0;
UPDATE sessions SET inherits_until = updated_at + CASE WHEN finished THEN 1 ELSE 86400000 END;
