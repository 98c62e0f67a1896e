// Package caller carries, in a context, who is calling and over which connection.
package caller

import (
	"context"
	"sync"
)

// Local owns everything stored over stdio and from the command line.
const Local = "local"

// Connection is one client's link to the server.
type Connection struct {
	// Owner is the user whose sessions and evidence the connection may see.
	Owner string
	// Name is what an identity provider calls the owner, if it said. It is only for showing.
	Name string
	// Remote is set over HTTP, where no tool may touch the server's files.
	Remote bool
	// Notify, when set, sends the client a notification ahead of the call's reply.
	Notify func(method string, params map[string]any)
	// Remember, when set, stores a new current session for the connection's later requests.
	Remember func(session string) error

	mu      sync.Mutex
	session string
}

type key struct{}

// With returns a context whose calls belong to the connection.
func With(ctx context.Context, connection *Connection) context.Context {
	return context.WithValue(ctx, key{}, connection)
}

// From returns the context's connection, or a fresh one for the local user.
func From(ctx context.Context) *Connection {
	if connection, ok := ctx.Value(key{}).(*Connection); ok {
		return connection
	}
	return &Connection{Owner: Local}
}

// Session returns the id of the connection's current thinking session, if it has one.
func (c *Connection) Session() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session
}

// SetSession makes id the connection's current thinking session.
func (c *Connection) SetSession(id string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	changed := c.session != id
	c.session = id
	if changed && c.Remember != nil {
		return c.Remember(id)
	}
	return nil
}
