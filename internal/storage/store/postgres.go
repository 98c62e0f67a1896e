package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const (
	postgresConnections = 10
	connectLimit        = 3 * time.Second
	// silenceLimit bounds getting a connection, beginning a transaction, and a read. Once one of them
	// times out, the database is not tried again for the same length of time, so that lookups do not wait for it.
	silenceLimit = 6 * time.Second
	// workLimit ends a transaction whose context has no deadline of its own.
	workLimit = 30 * time.Second
	// beginTransaction sets two timeouts, so that a replica that freezes inside a transaction neither
	// keeps its locks nor ties up the connections of the replicas that wait for them.
	beginTransaction = "BEGIN ISOLATION LEVEL READ COMMITTED; " +
		"SET LOCAL idle_in_transaction_session_timeout = 30000; SET LOCAL lock_timeout = 3000"
)

var postgresSchema = schema{
	files:      "migrations/postgres/*.sql",
	version:    "SELECT coalesce(max(version), 0) FROM dadosbr_schema",
	setVersion: "INSERT INTO dadosbr_schema VALUES (%d)",
}

// postgres connects when it is used, and again after an outage. It never falls back on memory:
// a replica that did would keep what the others cannot see.
type postgres struct {
	pool     *sql.DB
	logger   *slog.Logger
	migrated atomic.Bool
	// silentUntil is the time, in Unix nanoseconds, before which a database that did not answer is not tried again.
	silentUntil atomic.Int64
}

// CheckURL fails unless address can name a PostgreSQL database. The error does not quote it.
func CheckURL(address string) error {
	_, err := parseURL(address)
	return err
}

func parseURL(address string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(address)
	scheme, _, _ := strings.Cut(address, "://")
	if err != nil || (scheme != "postgres" && scheme != "postgresql") {
		return nil, errors.New("it must be a URL such as postgres://user:password@host/database, with valid options")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectLimit)
	return config, nil
}

func openPostgres(address string, logger *slog.Logger) (*postgres, error) {
	config, err := parseURL(address)
	if err != nil {
		return nil, err
	}
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	return &postgres{pool: pool, logger: logger}, nil
}

func (p *postgres) volatile() error { return nil }
func (p *postgres) close() error    { return p.pool.Close() }

func (p *postgres) read(ctx context.Context, work func(context.Context, querier) error) error {
	return p.use(ctx, func(ctx context.Context, w *writer) (bool, error) {
		return true, withSilenceLimit(ctx, func(ctx context.Context) error { return work(ctx, w) })
	})
}

func (p *postgres) write(ctx context.Context, work func(context.Context, *writer) error) error {
	return p.use(ctx, func(ctx context.Context, w *writer) (bool, error) { return transact(ctx, w, work) })
}

var (
	errSilent   = errors.New("it does not answer")
	errUnusable = casefile.Errorf(casefile.Unavailable, "the database cannot be used, and the server's log says why")
)

// withSilenceLimit runs step, and returns errSilent if step times out while parent is still live.
func withSilenceLimit(parent context.Context, step func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(parent, silenceLimit)
	defer cancel()
	err := step(ctx)
	timedOut := errors.Is(err, context.DeadlineExceeded) || pgconn.Timeout(err) || (err != nil && ctx.Err() != nil)
	if timedOut && parent.Err() == nil {
		return errSilent
	}
	return err
}

// transact runs work in a transaction. again is true only if work was not called, which makes another try safe.
func transact(ctx context.Context, w *writer, work func(context.Context, *writer) error) (again bool, err error) {
	if err := withSilenceLimit(ctx, func(ctx context.Context) error { return w.exec(ctx, beginTransaction) }); err != nil {
		return true, err
	}
	committed := false
	defer func() {
		if !committed && w.exec(ctx, "ROLLBACK") != nil {
			_ = w.conn.Raw(func(any) error { return driver.ErrBadConn }) // This drops the connection, and its transaction with it.
		}
	}()
	if err := work(ctx, w); err != nil {
		return false, err
	}
	err = w.exec(ctx, "COMMIT")
	committed = err == nil
	return false, err
}

// use runs work on one connection. After a restart of the database the pool holds dead connections,
// so work that loses its connection is tried on the next one, provided that it returns again as true.
func (p *postgres) use(ctx context.Context, work func(context.Context, *writer) (again bool, err error)) error {
	if time.Now().UnixNano() < p.silentUntil.Load() {
		return errUnusable
	}
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, workLimit)
		defer cancel()
	}
	for attempt := 0; ; attempt++ {
		var conn *sql.Conn
		err := withSilenceLimit(ctx, func(ctx context.Context) (err error) {
			conn, err = p.pool.Conn(ctx)
			return err
		})
		if errors.Is(err, errSilent) && p.pool.Stats().InUse >= postgresConnections {
			err = errors.New("all connections are busy")
		}
		if err != nil {
			return p.explain(ctx, err)
		}
		again, err := p.useConn(ctx, conn, work)
		if !again || !lostConnection(err) || ctx.Err() != nil || attempt == postgresConnections {
			return p.explain(ctx, err)
		}
	}
}

// useConn runs work on conn and then releases conn. The first use also brings the schema up to date.
func (p *postgres) useConn(
	ctx context.Context, conn *sql.Conn, work func(context.Context, *writer) (bool, error),
) (again bool, err error) {
	defer conn.Close()
	w := &writer{conn: conn}
	if !p.migrated.Load() {
		if _, err := transact(ctx, w, migratePostgres); err != nil {
			return true, err
		}
		p.migrated.Store(true)
	}
	return work(ctx, w)
}

func migratePostgres(ctx context.Context, w *writer) error {
	// Another replica's migration may hold the lock for longer than the usual timeout.
	if err := w.exec(ctx, "SET LOCAL lock_timeout = 0"); err != nil {
		return err
	}
	if err := w.lock(ctx, "schema"); err != nil {
		return err
	}
	// The table is looked for first, so that a role without the right to create tables can use a schema that is up to date.
	exists, _, err := first(ctx, w, single[bool], "SELECT to_regclass('dadosbr_schema') IS NOT NULL")
	if err == nil && !exists {
		err = w.exec(ctx, "CREATE TABLE dadosbr_schema (version INTEGER PRIMARY KEY)")
	}
	if err != nil {
		return err
	}
	return postgresSchema.migrate(ctx, w)
}

func lostConnection(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// Codes 57P are shutdowns and the like, and class 08 is failures of the connection.
		return strings.HasPrefix(refusal.Code, "57P") || strings.HasPrefix(refusal.Code, "08")
	}
	return casefile.CodeOf(err) == casefile.Internal && !errors.Is(err, errSilent)
}

// explain logs a failure of the database and returns errUnusable in its place, because callers over HTTP
// must not see the database's address or its messages. Coded errors and cancellations pass through.
func (p *postgres) explain(ctx context.Context, err error) error {
	if casefile.CodeOf(err) != casefile.Internal || errors.Is(ctx.Err(), context.Canceled) {
		return err
	}
	p.logger.ErrorContext(ctx, "the database failed", "error", err)
	if errors.Is(err, errSilent) {
		p.silentUntil.Store(time.Now().Add(silenceLimit).UnixNano())
	}
	return errUnusable
}

// inPostgres adapts a statement written for SQLite. It also cleans the text arguments,
// because PostgreSQL accepts only valid UTF-8 without NUL.
func inPostgres(query string, args []any) (string, []any) {
	clean := make([]any, len(args))
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			arg = storable(text)
		}
		clean[i] = arg
	}
	return strings.ReplaceAll(query, "json_each(", "json_array_elements_text("), clean
}

func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}
