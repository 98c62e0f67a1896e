package store

import (
	"context"
	"sync"
	"time"
)

const (
	// erasureMark names the row of leases whose holder changes with each erasure. Nothing takes that lease.
	erasureMark = "erasure"
	// erasureDelay is how long a process goes without looking at the mark. An erasure waits as long before it
	// returns, so that no call which begins after it is answered from memory.
	erasureDelay = time.Second
)

// losses tells those who remember what the store holds that some of it is gone.
type losses struct {
	listeners []func()

	mu       sync.Mutex
	mark     string
	markedAt time.Time
}

func (l *losses) announce() {
	for _, forget := range l.listeners {
		forget()
	}
}

// lookForErasure reads the mark if that is due, and announces a new one.
func (l *losses) lookForErasure(ctx context.Context, db database) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if now.Sub(l.markedAt) < erasureDelay {
		return
	}
	// The limit keeps a database that does not answer from holding up cached answers for long.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), erasureDelay)
	defer cancel()
	var mark string
	err := db.read(ctx, func(ctx context.Context, q querier) (err error) {
		mark, _, err = first(ctx, q, single[string], "SELECT holder FROM leases WHERE name = $1", erasureMark)
		return err
	})
	if err != nil {
		l.markedAt = time.Now()
		return
	}
	if mark != l.mark {
		l.announce()
	}
	l.mark, l.markedAt = mark, now
}

// OnLoss names the functions to call when stored answers have gone, because any process erased them or the
// store's file was removed. They must not use the store. OnLoss must be called before the store is first used.
func (s *Store) OnLoss(forget ...func()) { s.losses.listeners = append(s.losses.listeners, forget...) }

// NoticeLoss calls those functions if there is cause. Every read and write does so too, so this is only for
// a caller that is about to answer from its own memory.
func (s *Store) NoticeLoss(ctx context.Context) {
	if db, err := s.current(ctx); err == nil {
		_ = db.volatile() // Asking is what makes a data folder look at its file.
	}
}

// current returns the database, once any erasure in it has been announced.
func (s *Store) current(ctx context.Context) (database, error) {
	db, err := s.open()
	if err == nil {
		s.losses.lookForErasure(ctx, db)
	}
	return db, err
}
