package server

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

// output writes one JSON-RPC message a line. It is also the client's session for mcp-go,
// which sends notifications through it.
type output struct {
	notifications chan mcp.JSONRPCNotification
	// hangUp is called when the client no longer reads.
	hangUp func()

	mu sync.Mutex
	w  io.Writer
}

func newOutput(w io.Writer, hangUp func()) *output {
	return &output{w: w, hangUp: hangUp, notifications: make(chan mcp.JSONRPCNotification, 16)}
}

func (o *output) Initialize()                                         {}
func (o *output) Initialized() bool                                   { return true }
func (o *output) NotificationChannel() chan<- mcp.JSONRPCNotification { return o.notifications }

// SessionID is empty, since stdio has one client and tracks its requests itself.
func (o *output) SessionID() string { return "" }

func (o *output) send(message mcp.JSONRPCMessage) {
	if message == nil {
		return
	}
	line, encoded := message.(json.RawMessage)
	var err error
	if !encoded {
		line, err = toolkit.Marshal(message)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if err == nil {
		_, err = o.w.Write(append(line, '\n'))
	}
	if err != nil {
		o.hangUp()
	}
}

func (o *output) notify(method string, params map[string]any) {
	o.send(mcp.JSONRPCNotification{
		JSONRPC:      mcp.JSONRPC_VERSION,
		Notification: mcp.Notification{Method: method, Params: mcp.NotificationParams{AdditionalFields: params}},
	})
}

// forwardNotifications sends the notifications that mcp-go itself raises, until ctx ends.
func (o *output) forwardNotifications(ctx context.Context) {
	for {
		select {
		case notification := <-o.notifications:
			o.send(notification)
		case <-ctx.Done():
			return
		}
	}
}

// collect returns the reply function for a batch of count messages. Once it has been called
// for each of them, it sends their answers together, as one array.
func (o *output) collect(count int) func(mcp.JSONRPCMessage) {
	var mu sync.Mutex
	var answers []mcp.JSONRPCMessage
	return func(answer mcp.JSONRPCMessage) {
		mu.Lock()
		defer mu.Unlock()
		if answer != nil {
			answers = append(answers, answer)
		}
		count--
		if count == 0 && len(answers) > 0 {
			o.send(answers)
		}
	}
}
