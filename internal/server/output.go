package server

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// output writes one JSON-RPC message a line. It is also the client's session for mcp-go,
// which sends notifications through it.
type output struct {
	notifications chan mcp.JSONRPCNotification
	// hangUp is called when the client no longer reads.
	hangUp func()

	mu      sync.Mutex
	encoder *json.Encoder
}

func newOutput(w io.Writer, hangUp func()) *output {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return &output{encoder: encoder, hangUp: hangUp, notifications: make(chan mcp.JSONRPCNotification, 16)}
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
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.encoder.Encode(message) != nil {
		o.hangUp()
	}
}

func (o *output) notify(method string, params map[string]any) {
	o.send(mcp.JSONRPCNotification{
		JSONRPC:      mcp.JSONRPC_VERSION,
		Notification: mcp.Notification{Method: method, Params: mcp.NotificationParams{AdditionalFields: params}},
	})
}

// forwardNotifications sends those of mcp-go itself.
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

// collect returns a send for a batch: its count answers go out together, as one array.
func (o *output) collect(count int) func(mcp.JSONRPCMessage) {
	var mu sync.Mutex
	var answers []mcp.JSONRPCMessage
	return func(answer mcp.JSONRPCMessage) {
		mu.Lock()
		defer mu.Unlock()
		if answer != nil {
			answers = append(answers, answer)
		}
		if count--; count == 0 && len(answers) > 0 {
			o.send(answers)
		}
	}
}
