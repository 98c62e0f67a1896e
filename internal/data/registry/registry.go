package registry

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const fileName = "registry-%06d.db"

var fileNamePattern = regexp.MustCompile(`^registry-\d{6}\.db$`)

var errNoRegistry = casefile.Errorf(casefile.NotConfigured, "this needs the local registry of all companies, a download of about 8 GB: "+
	"run `mcp-dadosbr registry download DIR` and then `mcp-dadosbr registry import DIR`")

// Registry reads whichever registry is current, so a running server picks up a new import.
// It is safe for concurrent use.
type Registry struct {
	dir string

	mu      sync.RWMutex
	current *edition
	listed  atomic.Pointer[listing]
}

// listing remembers the folder's files, and holds while the folder's time of change stays the same.
type listing struct {
	changed time.Time
	names   []string
}

// settleTime is how old the folder's last change must be for a listing to be remembered. It is longer
// than the tick of any file system's clock, within which a second change would go unseen.
const settleTime = 3 * time.Second

// New returns the Registry of a data folder, without touching the disk.
func New(home string) *Registry { return &Registry{dir: filepath.Join(home, "registry")} }

// files returns the finished registries, the current one last.
func (r *Registry) files() (names []string) {
	folder, err := os.Stat(r.dir)
	if err != nil {
		return nil
	}
	if last := r.listed.Load(); last != nil && last.changed.Equal(folder.ModTime()) {
		return last.names
	}
	settled := time.Since(folder.ModTime()) > settleTime
	entries, err := os.ReadDir(r.dir)
	for _, entry := range entries {
		if fileNamePattern.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	if err == nil && settled {
		r.listed.Store(&listing{folder.ModTime(), slices.Clip(names)})
	}
	return names
}

// Exists reports whether a registry has been imported.
func (r *Registry) Exists() bool { return len(r.files()) > 0 }

// use runs work on the current edition. Its error is NotConfigured when there is none.
func use[T any](ctx context.Context, r *Registry, work func(*edition) (T, error)) (none T, err error) {
	names := r.files()
	if len(names) == 0 {
		return none, errNoRegistry
	}
	name := names[len(names)-1]
	r.mu.RLock()
	if r.current == nil || r.current.name != name {
		r.mu.RUnlock()
		err = r.switchTo(ctx, name)
		r.mu.RLock()
	}
	defer r.mu.RUnlock()
	if err == nil {
		var result T
		result, err = work(r.current)
		// An error without a code, unless the caller gave up, can only come from reading the file.
		if casefile.CodeOf(err) != casefile.Internal || ctx.Err() != nil {
			return result, err
		}
	}
	return none, casefile.Errorf(casefile.Unavailable, "the local registry cannot be read (%v); import it again", err)
}

func (r *Registry) switchTo(ctx context.Context, name string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil && r.current.name == name {
		return nil
	}
	opened, err := openEdition(context.WithoutCancel(ctx), r.dir, name)
	if err != nil {
		return err
	}
	if r.current != nil {
		_ = r.current.db.Close() // It was only read.
	}
	r.current = opened
	return nil
}

// Close releases the registry's file.
func (r *Registry) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil {
		_ = r.current.db.Close() // It was only read.
	}
}

// Summary describes the current registry.
func (r *Registry) Summary(ctx context.Context) (Summary, error) {
	return use(ctx, r, func(e *edition) (Summary, error) { return e.summary, nil })
}

// Lookup returns an establishment's record and its origin, with the SHA-256 of its rows. The
// origin is set even when the error is NotFound.
func (r *Registry) Lookup(ctx context.Context, cnpj brazil.CNPJ) (record casefile.CompanyRecord, digest string, err error) {
	record, err = use(ctx, r, func(e *edition) (casefile.CompanyRecord, error) {
		found := casefile.CompanyRecord{Provenance: e.summary.Origin()}
		found.Warn(e.summary.Lacking()...)
		root, err := e.entity(ctx, cnpj.Root())
		for _, row := range root.establishments {
			if cnpjOf(row) == cnpj {
				found.Company = root.record(row, e.codes)
				rows := fmt.Append(nil, root.company, root.simples, root.partners, row)
				digest = fmt.Sprintf("%x", sha256.Sum256(rows))
				return found, nil
			}
		}
		return found, cmp.Or(err, casefile.Errorf(casefile.NotFound, "not in its extract of %s", e.summary.DataDate))
	})
	return record, digest, err
}
