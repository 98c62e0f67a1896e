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

// build is the making of one file, a registry or its history, in three stages. The rows are dealt into
// partitions that fit in memory, each partition is packed and indexed, and gatherTerms merges the indexes.
type build struct {
	// textBytes is about how much text the rows take.
	textBytes   int64
	workers     int
	rows, terms *spillFile
	// partners, if set, gets a copy of the partner rows, which spares the history a reading of the whole new registry.
	partners *spillFile
	// establishments counts those of each partition, which fixes where its docs start.
	establishments []atomic.Int64
	db             *sql.DB
	// indexes has one for each worker, which it borrows for a partition.
	indexes chan *index

	mu      sync.Mutex
	summary Summary
	codes   codes
	// rowsRead counts, by zip, the rows that could be read.
	rowsRead map[string]int
	done     float64
	progress func(done, total int64)
}

// advance reports progress, in bytes of text. The caller holds mu.
func (b *build) advance(work float64) {
	b.done += work
	b.progress(min(int64(b.done), b.textBytes), b.textBytes)
}

// newBuild takes the format and the date from summary.
func newBuild(summary Summary, textBytes int64, progress func(done, total int64)) *build {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	partitionBytes := int64(partitionBudget / max(workers, 2))
	summary.Partitions = int(textBytes/partitionBytes) + 1
	summary.Unreadable = map[string]int{}
	indexes := make(chan *index, workers)
	for range workers {
		indexes <- &index{}
	}
	return &build{
		indexes:        indexes,
		textBytes:      textBytes,
		workers:        workers,
		establishments: make([]atomic.Int64, summary.Partitions),
		summary:        summary,
		codes:          codes{},
		rowsRead:       map[string]int{},
		progress:       progress,
	}
}

func (b *build) writeRegistry(ctx context.Context, release *receita.Release, path string) error {
	return b.run(ctx, path, func() error {
		if err := b.scatter(ctx, release.Parts); err != nil {
			return err
		}
		return b.gatherRows(ctx)
	})
}

// run makes the file at path. writeRows inserts its blocks of rows, and spills their terms.
func (b *build) run(ctx context.Context, path string, writeRows func() error) (err error) {
	partitions := b.summary.Partitions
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
	if err := writeRows(); err != nil {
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
