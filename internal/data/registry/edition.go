package registry

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// edition is one open file: a registry or its history.
type edition struct {
	path    string
	db      *sql.DB
	summary Summary
	codes   codes

	blockByKey, blockByDoc, termBlock *sql.Stmt
	roots                             knownRoots
	longLists                         longLists

	// history is that of a registry, and is nil if it has none. historyErr says why one that it has cannot be read.
	history    *edition
	historyErr error
}

func (e *edition) close() {
	_ = e.db.Close() // It was only read.
	if e.history != nil {
		e.history.close()
	}
}

func openEdition(ctx context.Context, path string, newestFormat int) (_ *edition, err error) {
	e := &edition{path: path, codes: codes{}}
	if e.db, err = sql.Open("sqlite", store.Address(path, "mode=ro&immutable=1")); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = e.db.Close()
		}
	}()
	e.db.SetMaxOpenConns(4)
	e.db.SetMaxIdleConns(4)

	var summary []byte
	if err := e.db.QueryRowContext(ctx, "SELECT json FROM summary").Scan(&summary); err != nil {
		return nil, err
	}
	err = json.Unmarshal(summary, &e.summary)
	if err != nil || e.summary.Format < 1 || e.summary.Format > newestFormat || e.summary.Partitions < 1 {
		return nil, fmt.Errorf("it has format %d, and this release reads up to format %d", e.summary.Format, newestFormat)
	}
	if info, err := os.Stat(path); err == nil {
		e.summary.Bytes = info.Size()
	}
	return e, errors.Join(e.prepare(ctx), e.loadCodes(ctx))
}

func (e *edition) prepare(ctx context.Context) (err error) {
	const (
		rowsByKey = "SELECT first_doc, data FROM row_blocks WHERE first_key <= ? ORDER BY first_key DESC LIMIT 1"
		rowsByDoc = "SELECT first_doc, data FROM row_blocks WHERE first_doc <= ? ORDER BY first_doc DESC LIMIT 1"
		terms     = "SELECT first_term, data FROM term_blocks WHERE first_term <= ? ORDER BY first_term DESC LIMIT 1"
	)
	if e.blockByKey, err = e.db.PrepareContext(ctx, rowsByKey); err != nil {
		return err
	}
	if e.blockByDoc, err = e.db.PrepareContext(ctx, rowsByDoc); err != nil {
		return err
	}
	e.termBlock, err = e.db.PrepareContext(ctx, terms)
	return err
}

func (e *edition) loadCodes(ctx context.Context) error {
	rows, err := e.db.QueryContext(ctx, "SELECT list, code, label FROM codes")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var table, code, label string
		if err := rows.Scan(&table, &code, &label); err != nil {
			return err
		}
		if e.codes[table] == nil {
			e.codes[table] = map[string]string{}
		}
		e.codes[table][code] = label
	}
	return rows.Err()
}
