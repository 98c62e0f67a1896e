package store

import (
	"context"
	"crypto/rand"
	"sync"
	"time"
)

const (
	leasePoll = 25 * time.Millisecond
	// leaseTerm is the longest that a holder that has died keeps the others waiting. A live holder keeps renewing its lease.
	leaseTerm = 6 * time.Second
)

// Exclusively runs work while no other process or goroutine does under the same name.
// work's context ends within limit, or sooner if the lease is lost.
func (s *Store) Exclusively(ctx context.Context, name string, limit time.Duration, work func(context.Context) error) error {
	holder := rand.Text()
	for pause := leasePoll; ; pause = min(pause+leasePoll/5, 10*leasePoll) {
		taken, err := s.lease(ctx, name, holder)
		if err != nil {
			return err
		}
		if taken {
			break
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer s.exec(ctx, "DELETE FROM leases WHERE name = $1 AND holder = $2", name, holder) //nolint:errcheck // A lease lapses anyway.

	ctx, cancel := context.WithTimeout(ctx, limit)
	var renewing sync.WaitGroup
	defer renewing.Wait()
	defer cancel()
	renewing.Go(func() {
		s.keepLease(ctx, name, holder)
		cancel()
	})
	return work(ctx)
}

// keepLease renews a lease until ctx ends or the lease is lost. A lease counts as lost when another
// holder has it, or when renewals have failed for half its term.
func (s *Store) keepLease(ctx context.Context, name, holder string) {
	renewed := time.Now()
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(leaseTerm / 3):
		}
		held, err := s.lease(ctx, name, holder)
		if held {
			renewed = time.Now()
		} else if err == nil || time.Since(renewed) > leaseTerm/2 {
			return
		}
	}
}

// lease takes a lease that is free or has lapsed, or renews the holder's own.
func (s *Store) lease(ctx context.Context, name, holder string) (held bool, err error) {
	err = s.write(ctx, func(ctx context.Context, w *writer) error {
		now := time.Now()
		changed, err := w.change(ctx, `INSERT INTO leases (name, holder, expires_at) VALUES ($1, $2, $3) ON CONFLICT (name)
			DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at WHERE leases.expires_at < $4 OR leases.holder = $2`,
			name, holder, now.Add(leaseTerm).UnixMilli(), now.UnixMilli())
		held = changed == 1
		return err
	})
	return held && err == nil, err
}
