package store

import (
	"context"
	"time"
)

// Connection is an HTTP client's MCP session, which any replica may serve.
type Connection struct {
	ID, Owner string
	// SessionID is its current thinking session.
	SessionID string
	SeenAt    time.Time
}

// OpenConnection adds a connection, and drops all that were last seen before idleSince.
func (s *Store) OpenConnection(ctx context.Context, c Connection, idleSince time.Time) error {
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		if err := w.lock(ctx, "connections"); err != nil {
			return err
		}
		if err := w.exec(ctx, "DELETE FROM connections WHERE seen_at < $1", idleSince.UnixMilli()); err != nil {
			return err
		}
		return w.exec(ctx, "INSERT INTO connections VALUES ($1, $2, '', $3)", c.ID, c.Owner, c.SeenAt.UnixMilli())
	})
}

// Connection returns the owner's connection of that id, if there is one.
func (s *Store) Connection(ctx context.Context, owner, id string) (Connection, bool, error) {
	columns := func(c *Connection) []any { return []any{&c.ID, &c.Owner, &c.SessionID, millis{&c.SeenAt}} }
	return readFirst(ctx, s, columns, "SELECT id, owner, session_id, seen_at FROM connections WHERE id = $1 AND owner = $2", id, owner)
}

// TouchConnection keeps a connection from expiring.
func (s *Store) TouchConnection(ctx context.Context, id string, seenAt time.Time) error {
	return s.exec(ctx, "UPDATE connections SET seen_at = $2 WHERE id = $1", id, seenAt.UnixMilli())
}

// SetConnectionSession changes a connection's current thinking session.
func (s *Store) SetConnectionSession(ctx context.Context, id, sessionID string) error {
	return s.exec(ctx, "UPDATE connections SET session_id = $2 WHERE id = $1", id, sessionID)
}

// CloseConnection removes a connection.
func (s *Store) CloseConnection(ctx context.Context, id string) error {
	return s.exec(ctx, "DELETE FROM connections WHERE id = $1", id)
}
