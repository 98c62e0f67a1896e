package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

const (
	// retiredFor is how long an edition that is out of use is kept, for a screening that began on it.
	retiredFor = 24 * time.Hour
	// blocksDroppedAtOnce keeps each transaction short, so that thoughts and evidence get their turn.
	blocksDroppedAtOnce = 200
)

// Edition describes one file of a bulk list. It is stored as JSON, to which fields are only ever added.
type Edition struct {
	ID   string `json:"id"`
	List string `json:"list"`
	// DataDate is the date of the file. Dated is set when the publisher gave it.
	DataDate brazil.Date `json:"dataDate"`
	Dated    bool        `json:"dated,omitempty"`
	// FetchedAt is when it was downloaded or imported, and ReplacedAt when a newer edition came.
	FetchedAt  time.Time `json:"fetchedAt"`
	ReplacedAt time.Time `json:"replacedAt,omitzero"`
	// DoubtedAt is when a list was first seen with this edition's doubtful size, if that was before it came.
	DoubtedAt time.Time `json:"doubtedAt,omitzero"`
	URL       string    `json:"url"`
	SHA256    string    `json:"sha256"`
	// Rows counts those of the file, and Matchable those of them that are not damaged.
	Rows      int `json:"rows"`
	Matchable int `json:"matchable"`
	// Lacks tells analysts which part of the list its files did not have.
	Lacks string `json:"lacks,omitempty"`
	// The blocks are numbered from 0: first those of records, and then those of the index.
	RecordBlocks int `json:"recordBlocks"`
	IndexBlocks  int `json:"indexBlocks"`
}

const selectEditions = "SELECT description FROM editions WHERE list = $1 AND place > 0 ORDER BY place"

func editionColumns(e *Edition) []any { return []any{plainJSON{e}} }

// Editions returns the editions of a list that are in use, the newest first.
func (s *Store) Editions(ctx context.Context, list string) ([]Edition, error) {
	return readAll(ctx, s, editionColumns, selectEditions, list)
}

// BeginEdition returns the id of a new draft, which no reader sees until ChangeEditions puts it in use.
func (s *Store) BeginEdition(ctx context.Context, list string) (string, error) {
	id := rand.Text()
	return id, s.exec(ctx, "INSERT INTO editions VALUES ($1, $2, 0, $3, '{}')", id, list, s.options.Now().UnixMilli())
}

// AddBlocks adds blocks to a draft, numbered from first on.
func (s *Store) AddBlocks(ctx context.Context, edition string, first int, blocks [][]byte) error {
	rows := make([][]any, len(blocks))
	for i, block := range blocks {
		rows[i] = []any{edition, first + i, block}
	}
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		return w.insert(ctx, "INSERT INTO edition_blocks (edition, number, data)", rows, "")
	})
}

// Block returns one block of an edition. A block that is missing is an error, and never an empty one.
func (s *Store) Block(ctx context.Context, edition string, number int) ([]byte, error) {
	data, found, err := readFirst(ctx, s, single[[]byte], "SELECT data FROM edition_blocks WHERE edition = $1 AND number = $2", edition, number)
	if err == nil && !found {
		err = errors.New("a part of the stored list is missing")
	}
	return data, err
}

// ChangeEditions puts in use the editions that change returns, given those in use now, and
// retires the others. Other processes wait meanwhile, so change must be quick.
func (s *Store) ChangeEditions(ctx context.Context, list string, change func([]Edition) []Edition) error {
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		if err := w.lock(ctx, "list", list); err != nil {
			return err
		}
		before, err := all(ctx, w, editionColumns, selectEditions, list)
		if err != nil {
			return err
		}
		if err := w.exec(ctx, "UPDATE editions SET place = 0, changed_at = $2 WHERE list = $1 AND place > 0", list, s.options.Now().UnixMilli()); err != nil {
			return err
		}
		for i, edition := range change(before) {
			if err := putInUse(ctx, w, edition, i+1); err != nil {
				return err
			}
		}
		return nil
	})
}

func putInUse(ctx context.Context, w *writer, edition Edition, place int) error {
	description, err := json.Marshal(edition)
	if err != nil {
		return err
	}
	changed, err := w.change(ctx, "UPDATE editions SET place = $2, description = $3 WHERE id = $1", edition.ID, place, string(description))
	if err == nil && changed == 0 {
		return errors.New("the new edition was dropped while it was being written")
	}
	return err
}

// DropEdition deletes a draft or a retired edition, a few blocks at a time. One in use is left alone.
func (s *Store) DropEdition(ctx context.Context, id string) error {
	const unused = "SELECT id FROM editions WHERE id = $1 AND place = 0"
	const someBlocks = "SELECT number FROM edition_blocks WHERE edition = $1 ORDER BY number LIMIT $2"
	for dropped := blocksDroppedAtOnce; dropped == blocksDroppedAtOnce; {
		err := s.write(ctx, func(ctx context.Context, w *writer) (err error) {
			dropped, err = w.change(ctx, "DELETE FROM edition_blocks WHERE edition IN ("+unused+") AND number IN ("+someBlocks+")", id, blocksDroppedAtOnce)
			return err
		})
		if err != nil {
			return err
		}
		// SQLite does not queue the writers of other processes, which get in only while the lock is free.
		if dropped == blocksDroppedAtOnce {
			time.Sleep(10 * time.Millisecond)
		}
	}
	return s.exec(ctx, "DELETE FROM editions WHERE id = $1 AND place = 0", id)
}

// DropRetiredEditions deletes those of a list that went out of use a day ago, and the drafts
// that a crash left as long ago. A time far ahead comes of a wrong clock, and counts as old.
func (s *Store) DropRetiredEditions(ctx context.Context, list string) error {
	const query = "SELECT id FROM editions WHERE list = $1 AND place = 0 AND changed_at NOT BETWEEN $2 AND $3"
	now := s.options.Now()
	ids, err := readAll(ctx, s, single[string], query, list, now.Add(-retiredFor).UnixMilli(), now.Add(retiredFor).UnixMilli())
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := s.DropEdition(ctx, id); err != nil {
			return err
		}
	}
	return nil
}
