package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Screening is a list of suppliers, as its last finished run left it.
type Screening struct {
	List       string    `json:"list"`
	Runs       int       `json:"runs"`
	FinishedAt time.Time `json:"finishedAt,omitzero"`
	Suppliers  int       `json:"suppliers"`
	// Editions has the SHA-256 of each government list that the run read.
	Editions map[string]string `json:"-"`
}

const selectScreenings = `SELECT list, runs, finished_at, editions,
	(SELECT count(*) FROM suppliers WHERE suppliers.owner = screenings.owner AND suppliers.list = screenings.list)
	FROM screenings WHERE owner = $1 `

func screeningColumns(s *Screening) []any {
	return []any{&s.List, &s.Runs, millis{&s.FinishedAt}, plainJSON{&s.Editions}, &s.Suppliers}
}

// Screening returns the owner's list of that name, which has no runs if it is new.
func (s *Store) Screening(ctx context.Context, owner, list string) (Screening, error) {
	screening, _, err := readFirst(ctx, s, screeningColumns, selectScreenings+"AND list = $2", owner, list)
	screening.List = list
	return screening, err
}

// Screenings returns the owner's lists by name.
func (s *Store) Screenings(ctx context.Context, owner string) ([]Screening, error) {
	return readAll(ctx, s, screeningColumns, selectScreenings+"ORDER BY list", owner)
}

// Seen reads into seen what the last run of a list gave to FinishScreening, if it has one.
func (s *Store) Seen(ctx context.Context, owner, list string, seen any) error {
	columns := func(*struct{}) []any { return []any{plainJSON{seen}} }
	_, _, err := readFirst(ctx, s, columns, "SELECT seen FROM screenings WHERE owner = $1 AND list = $2", owner, list)
	return err
}

// FinishScreening records a run and what it has seen, unless a later one has finished meanwhile.
func (s *Store) FinishScreening(ctx context.Context, owner string, screening Screening, seen any) error {
	// The data folder may have gone since the run began.
	if err := s.OnDisk(); err != nil {
		return err
	}
	editions, err := json.Marshal(screening.Editions)
	if err != nil {
		return err
	}
	seenJSON, err := json.Marshal(seen)
	if err != nil {
		return err
	}
	return s.exec(ctx, `INSERT INTO screenings VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (owner, list) DO UPDATE SET
		runs = $3, finished_at = $4, editions = $5, seen = $6 WHERE screenings.runs <= $3`,
		owner, screening.List, screening.Runs, screening.FinishedAt.UnixMilli(), string(editions), string(seenJSON))
}

// DeleteScreening forgets a list and its suppliers, and reports whether there was one.
func (s *Store) DeleteScreening(ctx context.Context, owner, list string) (bool, error) {
	deleted, err := s.erase(ctx, "DELETE FROM screenings WHERE owner = $1 AND list = $2", owner, list)
	return deleted > 0, err
}

// Suppliers returns what a list knows of each of the companies. Those that it has never seen are left out.
func (s *Store) Suppliers(ctx context.Context, owner, list string, cnpjs []brazil.CNPJ) (map[brazil.CNPJ]string, error) {
	rows, err := readAll(ctx, s, func(r *[2]string) []any { return []any{&r[0], &r[1]} },
		"SELECT cnpj, known FROM suppliers WHERE owner = $1 AND list = $2 AND cnpj IN (SELECT value FROM json_each($3))",
		owner, list, jsonList(cnpjs))
	known := make(map[brazil.CNPJ]string, len(rows))
	for _, row := range rows {
		known[brazil.CNPJ(row[0])] = row[1]
	}
	return known, err
}

// SuppliersOf returns every company that a list has had.
func (s *Store) SuppliersOf(ctx context.Context, owner, list string) ([]brazil.CNPJ, error) {
	return readAll(ctx, s, single[brazil.CNPJ], "SELECT cnpj FROM suppliers WHERE owner = $1 AND list = $2 ORDER BY cnpj", owner, list)
}

// CountSuppliers counts those of the companies that a list has had.
func (s *Store) CountSuppliers(ctx context.Context, owner, list string, cnpjs []brazil.CNPJ) (int, error) {
	count, _, err := readFirst(ctx, s, single[int],
		"SELECT count(*) FROM suppliers WHERE owner = $1 AND list = $2 AND cnpj IN (SELECT value FROM json_each($3))", owner, list, jsonList(cnpjs))
	return count, err
}

// SaveSuppliers replaces what a list knows of the companies.
func (s *Store) SaveSuppliers(ctx context.Context, owner, list string, known map[brazil.CNPJ]string) error {
	rows := make([][]any, 0, len(known))
	for cnpj, body := range known {
		rows = append(rows, []any{owner, list, string(cnpj), body})
	}
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		if err := w.lock(ctx, "screening", owner, list); err != nil {
			return err
		}
		if err := w.exec(ctx, "INSERT INTO screenings VALUES ($1, $2, 0, 0, '{}', '{}') ON CONFLICT DO NOTHING", owner, list); err != nil {
			return err
		}
		return w.insert(ctx, "INSERT INTO suppliers", rows, "ON CONFLICT (owner, list, cnpj) DO UPDATE SET known = excluded.known")
	})
}
