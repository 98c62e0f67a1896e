package thinking

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// filingOnExit bounds the filing of the sessions that are saved only as the store closes.
const filingOnExit = 3 * time.Second

// closingStore is a Store that gives notice before it closes. The thoughts that wait for it then get a last try.
type closingStore interface {
	BeforeClose(save func())
}

// fallBehind notes that sessions have thoughts which the store refused.
func (e *engine) fallBehind(sessions ...*session) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range sessions {
		if len(e.behind) < openSessions {
			e.behind[s] = true
		}
	}
}

// catchUp saves the thoughts that are waiting. It stops if the store still fails, since each try can take seconds.
func (e *engine) catchUp(ctx context.Context) {
	e.mu.Lock()
	behind := slices.Collect(maps.Keys(e.behind))
	clear(e.behind)
	e.mu.Unlock()
	for i, s := range behind {
		stored, err := s.flush(ctx, e.Store)
		switch {
		case casefile.CodeOf(err) == casefile.NotFound:
			// The session was deleted meanwhile, and its thoughts go with it.
		case err != nil:
			e.fallBehind(behind[i:]...)
			return
		case stored.Finished:
			e.file(ctx, s.key.owner, stored, true)
		}
	}
}

func (e *engine) catchUpOnExit() {
	ctx, cancel := context.WithTimeout(context.Background(), filingOnExit)
	defer cancel()
	e.catchUp(ctx)
}
