package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// tables has every table, each after those that it refers to.
var tables = []string{
	"sessions", "thoughts", "evidence", "mentions", "citations", "raised_flags", "reviews", "screenings", "suppliers",
	"buckets", "outbox", "chain_records", "lists", "list_rows", "editions", "edition_blocks", "cache", "connections", "budgets", "leases",
}

// Damage reads the whole store, and describes what is damaged in it. It returns "" for one that is whole or yet to be made.
func (s *Store) Damage(ctx context.Context) (string, error) {
	if s.Shared() {
		return s.damageInPostgres(ctx)
	}
	path := filepath.Join(s.options.Dir, FileName)
	if noteFile(path).info == nil {
		return "", nil
	}
	// The file is opened apart, because damage can keep the store itself from opening it.
	pool, err := sql.Open("sqlite", Address(path, fmt.Sprintf(existingFile, busyTimeout.Milliseconds())))
	if err != nil {
		return "", err
	}
	defer pool.Close()
	found, err := damageInFile(ctx, pool)
	return found.description, err
}

// damage is what is wrong with a store, and the tables that this is known to touch.
type damage struct {
	description string
	tables      []string
}

func damageTo(tables []string) damage {
	if len(tables) == 0 {
		return damage{}
	}
	return damage{description: "these tables are missing or cannot be read in full: " + strings.Join(tables, ", "), tables: tables}
}

func damageInFile(ctx context.Context, q querier) (damage, error) {
	scripts, _, versionErr := sqliteSchema.pending(ctx, q)
	present, tablesErr := tablesIn(ctx, q)
	err := cmp.Or(versionErr, tablesErr)
	if isDamage(err) {
		return damage{description: "its file is cut short, or cannot be read as a database"}, nil
	}
	if err != nil {
		return damage{}, err
	}
	var damaged []string
	for _, table := range tables {
		if !slices.Contains(present, table) {
			// A store that has yet to be upgraded lacks the newer tables.
			if len(scripts) == 0 {
				damaged = append(damaged, table)
			}
			continue
		}
		whole, err := isWhole(ctx, q, table)
		if whole {
			whole, err = valuesAreWhole(ctx, q, table)
		}
		if err != nil {
			return damage{}, err
		}
		if !whole {
			damaged = append(damaged, table)
		}
	}
	if len(damaged) > 0 {
		return damageTo(damaged), nil
	}
	whole, err := isWhole(ctx, q, "1")
	if err != nil || whole {
		return damage{}, err
	}
	return damage{description: "its record of the pages in use is wrong"}, nil
}

func tablesIn(ctx context.Context, q querier) ([]string, error) {
	return all(ctx, q, single[string], "SELECT name FROM sqlite_schema WHERE type = 'table'")
}

// isWhole runs SQLite's own check on a table and its indexes. Given "1", it checks the whole file up to the first fault.
func isWhole(ctx context.Context, q querier, scope string) (bool, error) {
	verdict, _, err := first(ctx, q, single[string], "PRAGMA integrity_check("+scope+")")
	if isDamage(err) {
		return false, nil
	}
	return verdict == "ok", err
}

func (s *Store) damageInPostgres(ctx context.Context) (string, error) {
	db, err := s.open()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, upkeepLimit)
	defer cancel()
	var damaged []string
	for _, table := range tables {
		// A write is used because a read has only seconds.
		err := db.write(ctx, func(ctx context.Context, w *writer) error {
			_, err := all(ctx, w, single[int], "SELECT count(whole_row) FROM "+table+" AS whole_row")
			if isPostgresDamage(err) {
				damaged = append(damaged, table)
			}
			return err
		})
		if err != nil && !slices.Contains(damaged, table) {
			return "", err
		}
	}
	return damageTo(damaged).description, nil
}

func isPostgresDamage(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	// The codes are for a missing table, a missing file, damaged data and a damaged index.
	return ok && slices.Contains([]string{"42P01", "58P01", "XX001", "XX002"}, refusal.Code)
}
