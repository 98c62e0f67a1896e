package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const maxBatch = 50

// endpoint serves /mcp. mcp-go speaks the protocol, as if there were no sessions. Sessions and
// cancellation are handled here, because mcp-go ties its own to one process and to no user.
type endpoint struct {
	server      *Server
	protocol    http.Handler
	connections *connections
	// running holds one value for each request in progress.
	running chan struct{}
	// serving ends when the server starts to shut down. It stops subscriptions, which would otherwise never end.
	serving context.Context //nolint:containedctx // It is the lifetime of the service.
}

func (s *Server) newEndpoint(serving context.Context, db *store.Store, idleLimit time.Duration) *endpoint {
	attachNotifier := func(ctx context.Context, _ *http.Request) context.Context {
		caller.From(ctx).Notify = func(method string, params map[string]any) {
			_ = s.mcp.SendNotificationToClient(ctx, method, params) // Progress that finds the queue full is dropped.
		}
		return ctx
	}
	return &endpoint{
		server:  s,
		serving: serving,
		running: make(chan struct{}, maxRunning),
		connections: &connections{
			store:     db,
			idleLimit: idleLimit,
			logger:    s.options.Logger,
			cancels:   map[string]context.CancelFunc{},
			lastTurns: map[turnKey]chan struct{}{},
		},
		protocol: mcpserver.NewStreamableHTTPServer(s.mcp,
			mcpserver.WithStateLess(true),
			mcpserver.WithDisableLocalhostProtection(true), // The gate checks the Host header instead.
			mcpserver.WithHTTPContextFunc(attachNotifier),
		),
	}
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	stateless := mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion))
	switch {
	case r.Method == http.MethodDelete && !stateless:
		if connection, ok := e.connections.find(w, r); ok {
			e.connections.close(w, r, connection)
		}
		return
	case r.Method != http.MethodPost: // The server sends nothing unasked, so there is no stream to GET.
		w.Header().Set("Allow", "POST, DELETE")
		refuse(w, http.StatusMethodNotAllowed, casefile.InvalidInput, "send MCP messages with POST")
		return
	}
	select {
	case e.running <- struct{}{}:
		defer func() { <-e.running }()
	default:
		retryAfter(w, time.Second)
		refuse(w, http.StatusServiceUnavailable, casefile.Unavailable, "too many calls are running; try again")
		return
	}
	if body, ok := e.readBody(w, r); ok {
		e.post(w, r, body, stateless)
	}
}

func (e *endpoint) readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	if err == nil {
		// The body's deadline is lifted so that it cannot cancel the call, which has a time limit of its own.
		// After a failure it must stay, because the server reads the rest of a body before it answers.
		_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
	}
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		refuse(w, http.StatusRequestEntityTooLarge, casefile.TooLarge, "too_large: "+errTooLong.Error())
	case hasTooManyItems(body):
		refuse(w, http.StatusRequestEntityTooLarge, casefile.TooLarge, "too_large: "+errTooManyItems.Error())
	case err != nil:
		refuse(w, http.StatusRequestTimeout, casefile.InvalidInput, "the message did not arrive whole")
	default:
		return bytes.TrimSpace(e.server.options.Redactor.Bytes(body)), true
	}
	return nil, false
}

func (e *endpoint) post(w http.ResponseWriter, r *http.Request, body []byte, stateless bool) {
	var head heading
	_ = json.Unmarshal(body, &head) // mcp-go words the error for a malformed message.
	connection := store.Connection{Owner: ownerOf(r)}
	ok := true
	switch {
	case stateless || mcp.IsModernProtocol(head.Params.Meta.Version) || !json.Valid(body):
		// A stateless message needs no connection, nor does one that mcp-go will refuse as malformed.
	case head.Method == mcp.MethodInitialize:
		connection, ok = e.connections.open(w, r)
	default:
		if e.server.tools[head.Params.Name].Ordered {
			endTurn := e.connections.takeTurn(r)
			defer endTurn()
		}
		connection, ok = e.connections.find(w, r)
	}
	if !ok {
		return
	}
	ctx := caller.With(r.Context(), e.connections.caller(r.Context(), connection))

	var batch []json.RawMessage
	switch {
	case head.Method == mcp.MethodNotificationCancelled:
		e.connections.cancelCall(ctx, connection, head.Params.RequestID)
		w.WriteHeader(http.StatusAccepted)
	case connection.ID != "" && body[0] == '[' && json.Unmarshal(body, &batch) == nil && len(batch) > 0:
		e.batch(ctx, w, connection, batch)
	default:
		ctx, finish := e.connections.cancellable(ctx, connection, head)
		defer finish()
		if head.Method == mcp.MethodToolsCall {
			// A cancelled call ends without an answer, as an empty stream. For any other, mcp-go sets the type again.
			w.Header().Set("Content-Type", "text/event-stream")
		}
		if head.Method == mcp.MethodSubscriptionsListen {
			var stop context.CancelFunc
			ctx, stop = context.WithCancel(ctx)
			defer stop()
			defer context.AfterFunc(e.serving, stop)()
		}
		forwarded := r.WithContext(ctx)
		forwarded.Body = io.NopCloser(bytes.NewReader(body))
		forwarded.ContentLength = int64(len(body))
		forwarded.Header.Del(mcpserver.HeaderKeySessionID)
		e.protocol.ServeHTTP(w, forwarded)
	}
}

// batch answers a batch's messages one at a time. Protocol version 2025-03-26 requires a server to accept batches.
func (e *endpoint) batch(ctx context.Context, w http.ResponseWriter, connection store.Connection, messages []json.RawMessage) {
	if len(messages) > maxBatch {
		refuse(w, http.StatusRequestEntityTooLarge, casefile.TooLarge, "too_large: a batch is limited to 50 messages")
		return
	}
	// Each message counts as a request, and the gate has counted the first.
	if !passOf(ctx).spend(w, len(messages)-1) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, drainLimit)
	defer cancel()
	var answers []mcp.JSONRPCMessage
	for _, message := range messages {
		var head heading
		_ = json.Unmarshal(message, &head) // mcp-go words the error for a malformed message.
		if head.Method == mcp.MethodNotificationCancelled {
			e.connections.cancelCall(ctx, connection, head.Params.RequestID)
		} else if answer := e.server.handle(ctx, head, message); answer != nil {
			answers = append(answers, answer)
		}
	}
	if len(answers) == 0 {
		w.WriteHeader(http.StatusAccepted)
	} else {
		respond(w, http.StatusOK, answers)
	}
}
