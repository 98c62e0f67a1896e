package thinking

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/recent"
)

const (
	// remembered bounds each kind of thing that a session keeps track of.
	remembered = 1000
	// maxUnsaved thoughts wait for a store that cannot be written.
	maxUnsaved      = 100
	maxDoubtsNamed  = 30
	maxEntityLength = 120
)

// session is what a session's thoughts add up to. It is rebuilt by absorbing them in order.
type session struct {
	key sessionKey

	mu sync.Mutex
	// stored counts the thoughts absorbed that are in the store.
	stored  int
	unsaved []casefile.Thought
	lost    int
	// spoilt is set once it has absorbed a thought that was then refused.
	spoilt   bool
	window   window
	strategy strategyState
	// doubts holds the entities whose latest assessment is not "known".
	doubts  *recent.Map[string, casefile.Knowledge]
	inquiry *inquiry.Log
}

func newSession(key sessionKey, maxHistory int) *session {
	return &session{
		key: key, window: newWindow(maxHistory),
		doubts: recent.New[string, casefile.Knowledge](remembered), inquiry: inquiry.NewLog(key.id),
	}
}

func (s *session) absorb(thought casefile.Thought) {
	s.window.add(thought)
	s.strategy.absorb(thought)
	s.inquiry.Add(thought)
	for _, knowledge := range thought.Knowledge {
		knowledge.Entity = brazil.Shorten(brazil.CleanText(knowledge.Entity), maxEntityLength)
		if entity := strings.ToUpper(knowledge.Entity); knowledge.Status == "known" {
			s.doubts.Delete(entity)
		} else {
			s.doubts.Set(entity, knowledge)
		}
	}
}

// errTaken is a session that seemed to await a thought, and got another first.
var errTaken = casefile.Errorf(casefile.NotFound, "the session has gone on without this thought")

// save completes the thought, stores it after any that are still unsaved, and absorbs it. With onlyIfAwaited
// it does so only if the session still awaits it. The error says why it will not last; unless that is NotFound, thinking goes on.
func (s *session) save(ctx context.Context, store Store, thought *casefile.Thought, onlyIfAwaited bool, notes *casefile.Notes) (casefile.Session, error) {
	// A thought's stage depends on the one before it, which another process may have written.
	complete := sync.OnceFunc(func() {
		notes.Warn(s.window.doubts(*thought)...)
		notes.Warn(s.strategy.route(thought)...)
		s.absorb(*thought)
	})
	if store == nil {
		complete()
		return casefile.Session{}, errors.New("there is no store")
	}

	taken := false
	stored, err := s.write(ctx, store, func() []casefile.Thought {
		taken = onlyIfAwaited && s.window.fit(*thought) == fitsNot
		if taken {
			return nil
		}
		complete()
		return []casefile.Thought{*thought}
	})
	if taken {
		return stored, errTaken
	}
	if err != nil {
		complete()
		if len(s.unsaved) < min(maxUnsaved, s.window.limit) {
			s.unsaved = append(s.unsaved, *thought)
		} else {
			s.lost++
		}
		return stored, err
	}
	if s.lost > 0 {
		notes.Warn(fmt.Sprintf("The store works again, but %d earlier thoughts of this session were not saved.", s.lost))
	}
	s.lost = 0
	return stored, store.Volatile()
}

// write absorbs what other processes added, and stores the unsaved thoughts followed by next's.
func (s *session) write(ctx context.Context, store Store, next func() []casefile.Thought) (casefile.Session, error) {
	stored, err := store.AppendThoughts(ctx, s.key.owner, s.key.id, s.stored, func(missed []casefile.Thought) []casefile.Thought {
		for _, other := range missed {
			s.absorb(other)
		}
		s.stored += len(missed)
		return slices.Concat(s.unsaved, next())
	})
	if err == nil {
		s.stored, s.unsaved = stored.ThoughtCount, nil
	}
	return stored, err
}

// flush stores the unsaved thoughts. It returns the zero Session if there are none.
func (s *session) flush(ctx context.Context, store Store) (casefile.Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.unsaved) == 0 {
		return casefile.Session{}, nil
	}
	return s.write(ctx, store, func() []casefile.Thought { return nil })
}

// openDoubts is the final thought's warning about entities that never became known.
func (s *session) openDoubts() string {
	var names []string
	for _, knowledge := range s.doubts.All() {
		names = append(names, fmt.Sprintf("%s (%s)", knowledge.Entity, knowledge.Status))
	}
	if len(names) == 0 {
		return ""
	}
	if len(names) > maxDoubtsNamed {
		names = append(names[:maxDoubtsNamed], fmt.Sprintf("and %d more", len(names)-maxDoubtsNamed))
	}
	return "The reasoning ends with entities that are still not known: " + strings.Join(names, ", ") + ". Check them, or say so in the answer."
}
