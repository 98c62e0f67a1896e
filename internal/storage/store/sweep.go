package store

import (
	"context"
	"sync"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
)

const (
	maxDisposableBytes    = 500 << 20
	maxDisposableInMemory = 8 << 20
	sweepInterval         = time.Hour
)

type sweepState struct {
	mu      sync.Mutex
	last    time.Time
	written int
}

// due counts the bytes written and reports whether it is time to sweep. If it is, the count starts again.
func (s *sweepState) due(now time.Time, written, limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written += written
	if s.written < limit/100 && now.Sub(s.last) < sweepInterval {
		return false
	}
	s.last = now
	s.written = 0
	return true
}

// sweepIfDue drops what is past its age or the size limit, oldest first. It runs with a
// process's first write, then hourly or after every hundredth of the limit.
func (s *Store) sweepIfDue(ctx context.Context, written int) {
	now := s.options.Now()
	limit := s.options.MaxDisposableBytes
	if s.Volatile() != nil {
		limit = min(limit, maxDisposableInMemory)
	}
	if !s.sweeping.due(now, written, limit) {
		return
	}
	if err := s.write(ctx, func(ctx context.Context, w *writer) error { return sweep(ctx, w, now, limit) }); err != nil {
		s.options.Logger.WarnContext(ctx, "old answers could not be dropped", "error", err)
	}
}

func sweep(ctx context.Context, w *writer, now time.Time, limit int) error {
	if err := w.lock(ctx, "sweep"); err != nil {
		return err
	}
	cutoff := now.Add(-cache.Retention).UnixMilli()
	total, _, err := first(ctx, w, single[int], "SELECT coalesce(sum(size), 0) FROM ("+disposable+") AS items")
	if err != nil {
		return err
	}
	if total > limit {
		// overflow is the time of the newest item that does not fit, counting from the newest.
		overflow, _, err := first(ctx, w, single[int64], `SELECT max(stored_at) FROM
			(SELECT stored_at, sum(size) OVER (ORDER BY stored_at DESC) AS newer FROM (`+disposable+`) AS items) AS totals
			WHERE newer > $1`, limit)
		if err != nil {
			return err
		}
		cutoff = max(cutoff, overflow)
	}
	if err := w.exec(ctx, "DELETE FROM raised_flags WHERE seen_at <= $1", now.Add(-raisedRetention).UnixMilli()); err != nil {
		return err
	}
	if err := w.exec(ctx, "DELETE FROM cache WHERE stored_at <= $1", cutoff); err != nil {
		return err
	}
	return w.exec(ctx, "DELETE FROM evidence WHERE stored_at <= $1 AND "+uncited, cutoff)
}

const (
	uncited    = "NOT EXISTS (SELECT 1 FROM citations WHERE citations.owner = evidence.owner AND evidence_id = evidence.id)"
	disposable = "SELECT stored_at, size FROM cache UNION ALL SELECT stored_at, size FROM evidence WHERE " + uncited
)
