package pncp

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// Progress is what a Reading has to remember in order to go on in another process. The replies themselves are in the cache.
type Progress struct {
	// Today is the last day of every list, and stays the same while the reading lasts.
	Today brazil.Date `json:"today"`
	// Started tells this reading's second asking of something from an earlier one's.
	Started time.Time `json:"started"`
	// Failed has the requests that were given up, and Interrupted counts the times that each was cut short.
	Failed      map[string]source.Failure `json:"failed,omitempty"`
	Interrupted map[string]int            `json:"interrupted,omitempty"`
	// InARow counts each service's latest failures, and Down has the cause of those that are no longer asked.
	InARow map[string]int            `json:"inARow,omitempty"`
	Down   map[string]source.Failure `json:"down,omitempty"`
	// Oldest is when the oldest reply was fetched. Stale is set if an expired one stood in.
	Oldest time.Time `json:"oldest,omitzero"`
	Stale  bool      `json:"stale,omitempty"`
}

// Reading is one audit's use of PNCP. It is not safe for concurrent use.
type Reading struct {
	*Client
	*Progress
	// OnReply, if set, is told after each page or result how many rows were new.
	OnReply func(rows int)
}

// Resume returns a Reading that goes on from progress, and keeps it up to date.
func (c *Client) Resume(progress *Progress) *Reading {
	if progress.Failed == nil {
		progress.Failed = map[string]source.Failure{}
	}
	if progress.Interrupted == nil {
		progress.Interrupted = map[string]int{}
	}
	if progress.InARow == nil {
		progress.InARow = map[string]int{}
	}
	if progress.Down == nil {
		progress.Down = map[string]source.Failure{}
	}
	return &Reading{Client: c, Progress: progress}
}

const (
	// savedFor is how long a reply spares its request, so that an audit can be resumed or repeated.
	savedFor = 3 * 24 * time.Hour
	// After failuresInARow, a service is taken to be down.
	failuresInARow = 2
	// A request that mostInterruptions of its caller's calls did not see the end of will not be answered in another.
	mostInterruptions = 4
)

var (
	errRefused = source.Failure{Code: casefile.GapRefused, Text: "A fonte recusou a consulta. Não é uma queda, nem quer dizer que nada consta."}
	// errAbsent is a 404, which PNCP also sends when it is overloaded.
	errAbsent = source.Failure{Code: casefile.GapNotFound, Text: "A fonte respondeu que não tem isso, o que ela também faz quando está sobrecarregada."}
)

// query is one request. variant tells apart the readings of one address that must not stand in for each other.
type query struct{ base, path, variant string }

// fetch returns a reply as read makes it, from the cache or else from the service. Only what read returns is stored, so it masks
// the CPFs. The error is a source.Failure, unless ctx has ended.
func fetch[T any](ctx context.Context, r *Reading, q query, read func(*httpclient.Response) (T, error)) (value T, err error) {
	key := "pncp:" + q.base + q.path + " " + q.variant
	failure, givenUp := r.givenUp(q.base, key)
	entry, err := r.cache.Fetch(ctx, key, savedFor, func(ctx context.Context) ([]byte, error) {
		if givenUp {
			return nil, failure
		}
		return ask(ctx, r.services[q.base], q.base+q.path, read)
	})
	if ctx.Err() != nil {
		r.noteInterruption(q.base, key)
		return value, ctx.Err()
	}
	if !givenUp {
		r.noteOutcome(q.base, key, cmp.Or(err, entry.Failure))
	}
	if err != nil {
		return value, source.Explain(err)
	}
	r.Stale = r.Stale || entry.Failure != nil
	if r.Oldest.IsZero() || entry.StoredAt.Before(r.Oldest) {
		r.Oldest = entry.StoredAt
	}
	if json.Unmarshal(entry.Value, &value) != nil {
		return value, source.ErrUnreadable
	}
	return value, nil
}

func (p *Progress) givenUp(base, key string) (source.Failure, bool) {
	if failure, failed := p.Failed[key]; failed {
		return failure, true
	}
	failure, down := p.Down[base]
	return failure, down
}

func (p *Progress) noteInterruption(base, key string) {
	p.Interrupted[key]++
	if p.Interrupted[key] >= mostInterruptions {
		p.Down[base] = source.Explain(context.DeadlineExceeded)
	}
}

func (p *Progress) noteOutcome(base, key string, err error) {
	if err == nil {
		p.InARow[base] = 0
		return
	}
	failure := source.Explain(err)
	p.Failed[key] = failure
	// Many items have no result, and that is no outage.
	if failure == errAbsent && base == resultsBase {
		return
	}
	if p.InARow[base]++; p.InARow[base] >= failuresInARow {
		p.Down[base] = failure
	}
}
