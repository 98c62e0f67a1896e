package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
)

// Each file is one schema version. A released file is never edited.
//
//go:embed migrations
var migrations embed.FS

// schema is one database's series of migrations.
type schema struct {
	// files is the pattern that matches its scripts.
	files string
	// version is the query that reads the database's version.
	version string
	// setVersion is the statement that sets the version, with %d in its place.
	setVersion string
	// last is the version to stop at, or 0 for the latest.
	last int
}

// pending returns the scripts that the database has yet to run, and the version that they bring it to.
func (s schema) pending(ctx context.Context, q querier) (scripts []string, latest int, err error) {
	if scripts, err = fs.Glob(migrations, s.files); err != nil {
		return nil, 0, err
	}
	if s.last > 0 {
		scripts = scripts[:s.last]
	}
	version, _, err := first(ctx, q, single[int], s.version)
	if version > len(scripts) || version < 0 {
		return nil, 0, fmt.Errorf("a newer release wrote it (format %d; this one reads up to %d), so upgrade mcp-dadosbr",
			version, len(scripts))
	}
	return scripts[version:], len(scripts), err
}

// migrate runs the pending scripts. It must be called inside a transaction that shuts other processes out.
func (s schema) migrate(ctx context.Context, w *writer) error {
	scripts, latest, err := s.pending(ctx, w)
	if err != nil || len(scripts) == 0 {
		return err
	}
	for _, name := range scripts {
		script, err := migrations.ReadFile(name)
		if err == nil {
			_, err = w.conn.ExecContext(ctx, string(script))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return w.exec(ctx, fmt.Sprintf(s.setVersion, latest))
}
