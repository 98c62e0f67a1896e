package main

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// killWhen starts a command that opens the store, and kills it once the migration is seen to be under way.
func (w *world) killWhen(underWay func() bool) {
	w.t.Helper()
	command := w.command("sessions", "list")
	WantEqual(w.t, command.Start(), nil)
	defer func() {
		_ = command.Process.Kill()
		WantEqual(w.t, command.Wait() != nil, true)
	}()
	Until(w.t, "the migration began", underWay)
}

func TestAKillDuringTheMigrationOfSQLiteLosesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	w.place(frozen(t, "store-6.db.zst"), "store.db")
	// Migration 8 updates the sessions. This makes it write more than SQLite holds in memory, and then never end.
	w.sql(`CREATE TRIGGER stall AFTER UPDATE ON sessions BEGIN
		INSERT INTO cache VALUES ('ballast', 0, 0, zeroblob(8000000));
		SELECT count(*) FROM (WITH RECURSIVE endless (n) AS (SELECT 1 UNION ALL SELECT n FROM endless) SELECT n FROM endless);
		END`)
	w.killWhen(func() bool {
		log, err := os.Stat(filepath.Join(w.home, "store.db-wal"))
		return err == nil && log.Size() > 4_000_000
	})

	db := w.database()
	WantEqual(t, NumberFrom(t, db, "PRAGMA user_version"), 6)
	WantEqual(t, NumberFrom(t, db, "SELECT count(*) FROM sqlite_schema WHERE name = 'editions'"), 0)
	w.sql("DROP TRIGGER stall")
	wantFrozenStore(t, w, false)
	w.json(0, "doctor").Want(t, "data.sources.0.status", "ok")
}

func TestAKillDuringTheMigrationOfPostgresLosesNothing(t *testing.T) {
	t.Parallel()
	postgres := NewPostgres(t)
	Must(postgres.Open().Exec(string(frozen(t, "postgres-1.sql.zst"))))(t)
	w, db := newWorld(t, "DADOSBR_OFFLINE=true").replica(postgres), postgres.Open()
	// Migration 4 ends by altering this table, and waits here with all the rest done.
	holder := Must(db.Begin())(t)
	Must(holder.Exec("LOCK TABLE screenings IN ACCESS SHARE MODE"))(t)
	w.killWhen(func() bool {
		return NumberFrom(t, db, "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'screenings'::regclass") == 1
	})
	WantEqual(t, holder.Rollback(), nil)

	WantEqual(t, NumberFrom(t, db, "SELECT max(version) FROM dadosbr_schema"), 1)
	WantEqual(t, NumberFrom(t, db, "SELECT count(*) FROM pg_tables WHERE tablename = 'editions'"), 0)
	wantFrozenStore(t, w, false)
}
