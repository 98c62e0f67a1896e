package server

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
)

const (
	// maxRunning bounds the calls in progress, which keeps a flood of them from filling memory.
	// At the limit, stdio waits before it reads on, and HTTP refuses the request.
	maxRunning = 1024
	// handOverDelay is how long a call may keep the next message from being read.
	handOverDelay = 5 * time.Millisecond
)

// stdio serves one client on a pair of pipes. It replaces mcp-go's own loop, which reorders pipelined calls,
// has no size limit, and drops the calls in flight when input ends.
//
// The goroutine that read a call also runs it, since waking another takes longer than most
// calls do. If the call outlasts handOverDelay, a new goroutine takes over the reading.
type stdio struct {
	server *Server
	input  *bufio.Reader
	output *output
	// ended receives the error that ended the input, or nil at its normal end.
	ended chan error
	// listening ends with the input. It stops subscriptions, which would otherwise never end.
	listening context.Context //nolint:containedctx // It is the lifetime of the input.

	// running holds one value for each call in progress.
	running chan struct{}
	calls   sync.WaitGroup
	// lastOrdered is closed when the latest ordered call has been answered.
	// It needs no lock, because only the goroutine that is reading uses the field.
	lastOrdered chan struct{}

	mu      sync.Mutex
	cancels map[string]context.CancelCauseFunc
}

var errCancelledByClient = errors.New("the client cancelled the request")

// ServeStdio answers the messages of in on out, until in has ended and every call has
// been answered, or ctx ends.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	listening, stopListening := context.WithCancel(ctx)
	defer stopListening()
	c := &stdio{
		server:    s,
		input:     bufio.NewReaderSize(in, 64<<10),
		output:    newOutput(s.outgoing(out), stop),
		listening: listening,
		ended:     make(chan error, 1),
		running:   make(chan struct{}, maxRunning),
		cancels:   map[string]context.CancelCauseFunc{},
	}
	go c.output.forwardNotifications(ctx)
	connection := &caller.Connection{Owner: caller.From(ctx).Owner, Notify: c.output.notify}
	// Reading has a goroutine of its own, because a read cannot be interrupted when ctx ends.
	go c.read(caller.With(s.mcp.WithContext(ctx, c.output), connection))

	select {
	case err := <-c.ended:
		stopListening()
		go func() {
			c.calls.Wait()
			stop()
		}()
		<-ctx.Done()
		return err
	case <-ctx.Done():
		return nil
	}
}

// read handles messages until the input ends or another goroutine has taken over the reading.
func (c *stdio) read(ctx context.Context) {
	for {
		line, tooLong, err := readLine(c.input)
		call := c.admit(ctx, c.server.options.Redactor.Bytes(line), tooLong)
		switch {
		case call == nil:
		case err != nil || c.input.Buffered() > 0:
			go call()
		default:
			handOver := time.AfterFunc(handOverDelay, func() { c.read(ctx) })
			call()
			if !handOver.Stop() {
				return // The timer fired, so another goroutine is reading now.
			}
		}
		if errors.Is(err, io.EOF) {
			c.ended <- nil
			return
		}
		if err != nil {
			c.ended <- err
			return
		}
	}
}

// admit handles one line. It answers at once if that is quick, and otherwise returns the call to be run.
// It starts the calls of a batch itself.
func (c *stdio) admit(ctx context.Context, line []byte, tooLong bool) (call func()) {
	var batch []json.RawMessage
	switch {
	case tooLong:
		c.output.send(refuseTooLarge(line, errTooLong))
	case hasTooManyItems(line):
		c.output.send(refuseTooLarge(line, errTooManyItems))
	case len(line) == 0:
	case line[0] == '[' && json.Unmarshal(line, &batch) == nil && len(batch) > 0:
		reply := c.output.collect(len(batch))
		for _, message := range batch {
			if call := c.dispatch(ctx, message, reply); call != nil {
				go call()
			}
		}
	default:
		return c.dispatch(ctx, line, c.output.send)
	}
	return nil
}

// dispatch answers one message, or returns the call that will. Either way reply is called
// exactly once, with nil when the message has no answer.
func (c *stdio) dispatch(ctx context.Context, message []byte, reply func(mcp.JSONRPCMessage)) (call func()) {
	if direct, ok := c.server.asDirect(message); ok {
		answer := func(ctx context.Context) mcp.JSONRPCMessage { return c.server.answerDirect(ctx, direct) }
		return c.prepare(ctx, direct.id, direct.request.Params.Name, reply, answer)
	}
	var head heading
	_ = json.Unmarshal(message, &head) // mcp-go words the error for a malformed message.
	answer := func(ctx context.Context) mcp.JSONRPCMessage { return c.server.handle(ctx, head, message) }
	switch head.Method {
	case mcp.MethodNotificationCancelled:
		c.cancelCall(head.Params.RequestID)
		reply(nil)
	case mcp.MethodSubscriptionsListen:
		ctx, cancel := context.WithCancel(ctx)
		context.AfterFunc(c.listening, cancel)
		return c.prepare(ctx, head.ID, "", reply, answer)
	case mcp.MethodToolsCall, mcp.MethodResourcesRead:
		return c.prepare(ctx, head.ID, head.Params.Name, reply, answer)
	default:
		reply(answer(ctx))
	}
	return nil
}

// prepare gives a call its turn and makes it cancellable before it runs, so that no cancellation is missed.
func (c *stdio) prepare(
	ctx context.Context, id json.RawMessage, tool string,
	reply func(mcp.JSONRPCMessage), answer func(context.Context) mcp.JSONRPCMessage,
) (call func()) {
	c.running <- struct{}{}
	c.calls.Add(1)
	var before, done chan struct{}
	if c.server.tools[tool].Ordered {
		before = c.lastOrdered
		done = make(chan struct{})
		c.lastOrdered = done
	}
	ctx, cancel := context.WithCancelCause(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cancels[string(id)] = cancel
	return func() {
		defer func() {
			cancel(nil)
			<-c.running
			c.calls.Done()
		}()
		if done != nil {
			defer close(done)
		}
		if before != nil {
			<-before
		}
		var message mcp.JSONRPCMessage
		if ctx.Err() == nil {
			message = answer(ctx)
		}
		c.mu.Lock()
		delete(c.cancels, string(id))
		c.mu.Unlock()
		if errors.Is(context.Cause(ctx), errCancelledByClient) {
			message = nil
		}
		reply(message)
	}
}

func (c *stdio) cancelCall(id json.RawMessage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.cancels[string(id)]; cancel != nil {
		cancel(errCancelledByClient)
	}
}
