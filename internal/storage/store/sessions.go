package store

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// errNoSession is also the answer for another user's session, so that its existence cannot be inferred.
var errNoSession = casefile.Errorf(casefile.NotFound, "there is no such session; it may have been deleted")

type sessionRow struct {
	ref int64
	casefile.Session
}

const selectSessions = "SELECT ref, id, key, created_at, updated_at, finished, thought_count, head FROM sessions WHERE owner = $1 "

func sessionColumns(r *sessionRow) []any {
	return []any{&r.ref, &r.ID, &r.Key, millis{&r.CreatedAt}, millis{&r.UpdatedAt}, &r.Finished, &r.ThoughtCount, &r.Head}
}

func sessionByID(ctx context.Context, q querier, owner, id string) (sessionRow, bool, error) {
	return first(ctx, q, sessionColumns, selectSessions+"AND id = $2", owner, id)
}

// lockedSession is sessionByID for a transaction that will add to the session.
func lockedSession(ctx context.Context, w *writer, owner, id string) (sessionRow, bool, error) {
	if err := w.lock(ctx, "session", owner, id); err != nil {
		return sessionRow{}, false, err
	}
	return sessionByID(ctx, w, owner, id)
}

// Session returns the owner's session that has this id or key.
func (s *Store) Session(ctx context.Context, owner, idOrKey string) (casefile.Session, error) {
	row, found, err := readFirst(ctx, s, sessionColumns, selectSessions+"AND id = $2 UNION ALL "+selectSessions+"AND key = $3",
		owner, strings.ToLower(idOrKey), idOrKey)
	if err == nil && !found {
		err = errNoSession
	}
	return row.Session, err
}

// Sessions returns up to limit of the owner's sessions, newest first, that come after
// the given one in that order. The zero Session starts from the newest.
func (s *Store) Sessions(ctx context.Context, owner string, after casefile.Session, limit int) ([]casefile.Session, error) {
	createdAt := int64(math.MaxInt64)
	if after.ID != "" {
		createdAt = after.CreatedAt.UnixMilli()
	}
	rows, err := readAll(ctx, s, sessionColumns,
		selectSessions+"AND (created_at, id) < ($2, $3) ORDER BY created_at DESC, id DESC LIMIT $4",
		owner, createdAt, after.ID, limit)
	return sessionsOf(rows), err
}

// UnfinishedSessions returns up to limit of the owner's sessions whose latest thought is not a final one, and came since a time.
func (s *Store) UnfinishedSessions(ctx context.Context, owner string, since time.Time, limit int) ([]casefile.Session, error) {
	rows, err := readAll(ctx, s, sessionColumns, selectSessions+"AND NOT finished AND updated_at >= $2 LIMIT $3", owner, since.UnixMilli(), limit)
	return sessionsOf(rows), err
}

func sessionsOf(rows []sessionRow) []casefile.Session {
	sessions := make([]casefile.Session, len(rows))
	for i, row := range rows {
		sessions[i] = row.Session
	}
	return sessions
}

// DeleteSessions removes sessions with their thoughts, and returns how many.
func (s *Store) DeleteSessions(ctx context.Context, owner string, ids []string) (int, error) {
	return s.erase(ctx, "DELETE FROM sessions WHERE owner = $1 AND id IN (SELECT value FROM json_each($2))", owner, jsonList(ids))
}

// PruneSessions removes the sessions with no thought since before, and returns how many.
func (s *Store) PruneSessions(ctx context.Context, owner string, before time.Time) (int, error) {
	return s.erase(ctx, "DELETE FROM sessions WHERE owner = $1 AND updated_at < $2", owner, before.UnixMilli())
}

// erase runs a DELETE, and then empties SQLite's write-ahead log, which still holds the deleted text.
func (s *Store) erase(ctx context.Context, query string, args ...any) (deleted int, err error) {
	err = s.write(ctx, func(ctx context.Context, w *writer) error {
		deleted, err = w.change(ctx, query, args...)
		return err
	})
	if err == nil && !s.Shared() {
		err = s.read(ctx, func(ctx context.Context, q querier) error {
			_, err := emptyLog(ctx, q)
			return err
		})
	}
	return deleted, err
}
