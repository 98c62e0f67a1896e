package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// cancellationPoll is how often a long call looks for a cancellation that another replica received.
const cancellationPoll = time.Second

// connections are the protocol's sessions. They live in the store, so any replica serves any of them.
type connections struct {
	store     *store.Store
	idleLimit time.Duration
	logger    *slog.Logger

	mu      sync.Mutex
	cancels map[string]context.CancelFunc
	// lastTurns holds a channel for each connection, which is closed when its latest ordered call ends.
	lastTurns map[turnKey]chan struct{}
}

type turnKey struct{ owner, connectionID string }

// takeTurn waits for the connection's ordered calls that reached this replica earlier.
// Calling end lets the next one run.
func (c *connections) takeTurn(r *http.Request) (end func()) {
	key := turnKey{owner: ownerOf(r), connectionID: r.Header.Get(mcpserver.HeaderKeySessionID)}
	own := make(chan struct{})
	c.mu.Lock()
	before := c.lastTurns[key]
	c.lastTurns[key] = own
	c.mu.Unlock()
	if before != nil {
		<-before
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		close(own)
		if c.lastTurns[key] == own {
			delete(c.lastTurns, key)
		}
	}
}

// storeFailed reports whether err is set, and if so writes the refusal.
func storeFailed(w http.ResponseWriter, err error) bool {
	if err != nil {
		retryAfter(w, time.Second)
		refuse(w, http.StatusServiceUnavailable, casefile.Unavailable, "the store cannot be used, so nothing was done; try again")
	}
	return err != nil
}

// open starts a connection and puts its id in the response's header. If it fails, it writes the refusal itself.
func (c *connections) open(w http.ResponseWriter, r *http.Request) (store.Connection, bool) {
	connection := store.Connection{ID: rand.Text(), Owner: ownerOf(r), SeenAt: time.Now()}
	if storeFailed(w, c.store.OpenConnection(r.Context(), connection, c.expiry())) {
		return connection, false
	}
	w.Header().Set(mcpserver.HeaderKeySessionID, connection.ID)
	return connection, true
}

// expiry returns the cutoff: a connection last seen before it has expired. It allows a tenth more than
// the idle limit, because find records a connection's use only once in each tenth of the limit.
func (c *connections) expiry() time.Time { return time.Now().Add(-c.idleLimit - c.idleLimit/10) }

// find returns the connection that the request names. If it fails, it writes the refusal itself.
// Another user's connection is refused like an unknown one, so that its existence cannot be inferred.
func (c *connections) find(w http.ResponseWriter, r *http.Request) (store.Connection, bool) {
	id := r.Header.Get(mcpserver.HeaderKeySessionID)
	if id == "" {
		message := "the Mcp-Session-Id header is missing; send initialize first, or use protocol version " + mcp.ProtocolVersion20260728
		refuse(w, http.StatusBadRequest, casefile.InvalidInput, message)
		return store.Connection{}, false
	}
	connection, found, err := c.store.Connection(r.Context(), ownerOf(r), id)
	if storeFailed(w, err) {
		return connection, false
	}
	if !found || connection.SeenAt.Before(c.expiry()) {
		refuse(w, http.StatusNotFound, casefile.NotFound, "this MCP session is unknown or has expired; send initialize again")
		return connection, false
	}
	if time.Since(connection.SeenAt) > c.idleLimit/10 {
		err = c.store.TouchConnection(r.Context(), id, time.Now())
	}
	return connection, !storeFailed(w, err)
}

// close ends a connection, and writes the response whether or not that works.
func (c *connections) close(w http.ResponseWriter, r *http.Request, connection store.Connection) {
	if !storeFailed(w, c.store.CloseConnection(r.Context(), connection.ID)) {
		w.WriteHeader(http.StatusOK)
	}
}

func (c *connections) caller(ctx context.Context, connection store.Connection) *caller.Connection {
	who := &caller.Connection{Owner: connection.Owner, Name: passOf(ctx).user.Name, Remote: true}
	_ = who.SetSession(connection.SessionID) // SetSession cannot fail here, because Remember is not set yet.
	if connection.ID != "" {
		who.Remember = func(session string) error { return c.store.SetConnectionSession(ctx, connection.ID, session) }
	}
	return who
}

func callKey(connection store.Connection, id json.RawMessage) string {
	return fmt.Sprintf("withdrawn:%s:%x", connection.ID, sha256.Sum256(id))
}

// cancellable lets the connection that made a tool call cancel it, through any replica.
// A call that has no connection is cancelled only when its client hangs up.
func (c *connections) cancellable(ctx context.Context, connection store.Connection, head heading) (_ context.Context, finish func()) {
	if connection.ID == "" || head.Method != mcp.MethodToolsCall {
		return ctx, func() {}
	}
	key := callKey(connection, head.ID)
	ctx, cancel := context.WithCancel(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cancels[key] = cancel
	watch := time.AfterFunc(cancellationPoll, func() {
		for c.store.Shared() && ctx.Err() == nil {
			if withdrawn, _ := c.store.Parked(context.WithoutCancel(ctx), key, new(bool)); withdrawn {
				cancel()
			}
			time.Sleep(cancellationPoll)
		}
	})
	return ctx, func() {
		watch.Stop()
		cancel()
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.cancels, key)
	}
}

// cancelCall cancels a call that runs here. Otherwise it leaves a note in a shared store, for the replica that runs it.
func (c *connections) cancelCall(ctx context.Context, connection store.Connection, id json.RawMessage) {
	key := callKey(connection, id)
	c.mu.Lock()
	cancel := c.cancels[key]
	c.mu.Unlock()
	if cancel != nil {
		cancel()
	} else if connection.ID != "" && c.store.Shared() {
		if err := c.store.Park(ctx, key, true); err != nil {
			c.logger.WarnContext(ctx, "a cancellation could not be passed on", "error", err)
		}
	}
}
