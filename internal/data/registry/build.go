package registry

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// partitionBudget is the text that all workers hold at once. Its sorting and index take
	// about eight times as much memory.
	partitionBudget = 24 << 20
	maxWorkers      = 16

	// Each stage's share of the time, for the progress bar.
	scatterWeight, gatherWeight, termsWeight = 0.25, 0.68, 0.07
)

// build is one import, in three stages. scatter deals the rows into partitions that fit in memory,
// gatherRows packs and indexes each partition, and gatherTerms merges the partitions' indexes.
type build struct {
	release     *receita.Release
	workers     int
	rows, terms *spillFile
	// establishments counts those of each partition, which fixes where its docs start.
	establishments []atomic.Int64
	db             *sql.DB

	mu      sync.Mutex
	summary Summary
	codes   codes
	// rowsRead counts, by zip, the rows that could be read.
	rowsRead map[string]int
	done     float64
	progress func(done, total int64)
}

// advance reports progress, in bytes of the release. The caller holds mu.
func (b *build) advance(work float64) {
	b.done += work
	b.progress(min(int64(b.done), b.release.TextBytes), b.release.TextBytes)
}

func buildFile(ctx context.Context, release *receita.Release, path string, progress func(done, total int64)) (Summary, error) {
	b := &build{
		release:  release,
		workers:  min(runtime.GOMAXPROCS(0), maxWorkers),
		codes:    codes{},
		rowsRead: map[string]int{},
		progress: progress,
	}
	err := b.run(ctx, path)
	return b.summary, err
}

func (b *build) run(ctx context.Context, path string) (err error) {
	partitionBytes := int64(partitionBudget / max(b.workers, 2))
	partitions := int(b.release.TextBytes/partitionBytes) + 1
	b.summary = Summary{Format: formatVersion, DataDate: b.release.Date, Unreadable: map[string]int{}, Partitions: partitions}
	b.establishments = make([]atomic.Int64, partitions)
	if b.rows, err = newSpill(path+".rows", partitions); err != nil {
		return err
	}
	defer b.rows.remove()
	if b.terms, err = newSpill(path+".terms", partitions); err != nil {
		return err
	}
	defer b.terms.remove()
	// The file needs no journal, because a draft that is not finished is thrown away.
	address := store.Address(path, "_pragma=journal_mode(off)&_pragma=synchronous(off)")
	if b.db, err = sql.Open("sqlite", address); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.db.Close()) }()
	b.db.SetMaxOpenConns(1)

	if _, err := b.db.ExecContext(ctx, schema); err != nil {
		return err
	}
	if err := b.scatter(ctx); err != nil {
		return err
	}
	if err := b.gatherRows(ctx); err != nil {
		return err
	}
	b.rows.remove()
	if err := b.gatherTerms(ctx); err != nil {
		return err
	}
	return b.finish(ctx)
}

func (b *build) insert(ctx context.Context, statement string, rows [][]any) error {
	// The rows of one call are written in a moment, and watching a context would slow each of them.
	ctx = context.WithoutCancel(ctx)
	tx, err := b.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // After a commit there is nothing to roll back.
	prepared, err := tx.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	defer prepared.Close()
	for _, row := range rows {
		if _, err := prepared.ExecContext(ctx, row...); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func (b *build) finish(ctx context.Context) error {
	var labels [][]any
	for table, entries := range b.codes {
		for code, label := range entries {
			labels = append(labels, []any{table, code, label})
		}
	}
	b.summary.ImportedAt = time.Now().UTC().Truncate(time.Millisecond)
	summary, err := json.Marshal(b.summary)
	if err != nil {
		return err
	}
	if err := b.insert(ctx, "INSERT INTO codes VALUES (?, ?, ?)", labels); err != nil {
		return err
	}
	return b.insert(ctx, "INSERT INTO summary VALUES (?)", [][]any{{string(summary)}})
}
