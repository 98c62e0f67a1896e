// Package evidence keeps each outside answer under an id, for the user who received it.
package evidence

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/recent"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	scheme = "evidence://"
	// resaveAfter spares a cached answer a write each time that it is returned.
	resaveAfter = 10 * time.Minute
)

// Store implements casefile.Keeper. It is safe for concurrent use.
type Store struct {
	store  *store.Store
	logger *slog.Logger

	mu    sync.Mutex
	saved *recent.Map[[2]string, time.Time]
}

// NewStore returns a Store over the database.
func NewStore(database *store.Store, logger *slog.Logger) *Store {
	return &Store{store: database, logger: logger, saved: recent.New[[2]string, time.Time](4096)}
}

// Keep implements casefile.Keeper.
func (s *Store) Keep(ctx context.Context, e casefile.Evidence, answer any) string {
	var err error
	if e.Kind != casefile.KindCompany {
		e.Answer, err = toolkit.Marshal(answer)
	}
	e.ID = idOf(e)

	key := [2]string{caller.From(ctx).Owner, e.ID}
	s.mu.Lock()
	savedAt, _ := s.saved.Get(key)
	s.mu.Unlock()
	if time.Since(savedAt) < resaveAfter {
		return e.ID
	}
	if e.Answer == nil {
		e.Answer, err = toolkit.Marshal(answer)
	}
	if err == nil {
		err = s.store.SaveEvidence(ctx, key[0], e)
	}
	if err != nil {
		s.logger.WarnContext(ctx, "evidence could not be saved", "error", err)
		return ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.saved.Set(key, time.Now())
	return e.ID
}

// idOf returns the id that evidence is kept under. A company's record follows from its source's bytes, which
// spares the busiest call the encoding of its answer. Other answers also depend on what was asked.
func idOf(e casefile.Evidence) string {
	identity := fmt.Appendln(nil, e.Kind, e.Subject, e.Source, e.URL, e.SHA256, e.FetchedAt.UnixMilli(), e.Parts)
	if e.Kind != casefile.KindCompany {
		identity = append(identity, e.Answer...)
	}
	digest := sha256.Sum256(identity)
	return fmt.Sprintf("ev_%x", digest[:8])
}

// asHashed undoes the escapes that an answer gains when it is stored inside other JSON.
var asHashed = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// MatchesID reports whether evidence that was read from the store still gives its own id.
func MatchesID(e casefile.Evidence) bool {
	compact, err := json.Marshal(e.Answer)
	e.Answer = []byte(asHashed.Replace(string(compact)))
	return err == nil && idOf(e) == e.ID
}

// Get returns the calling user's evidence of that id.
func (s *Store) Get(ctx context.Context, id string) (casefile.Evidence, error) {
	e, found, err := s.store.Evidence(ctx, caller.From(ctx).Owner, strings.TrimPrefix(id, scheme))
	if err == nil && !found {
		err = casefile.Errorf(casefile.NotFound, "there is no such evidence; it may have been erased, or dropped after 30 days if no session owned it")
	}
	return e, err
}

// Recent returns the calling user's latest evidence of a kind, the newest first.
func (s *Store) Recent(ctx context.Context, kind string, most int) ([]casefile.Evidence, error) {
	return s.store.RecentEvidence(ctx, caller.From(ctx).Owner, kind, most)
}
