package registry

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

var errNoRegistry = casefile.Errorf(casefile.NotConfigured, "this needs the local registry of all companies, a download of about 8 GB: "+
	"run `mcp-dadosbr registry download DIR` and then `mcp-dadosbr registry import DIR`")

// Registry reads whichever registry is current, so a running server picks up a new import.
// It is safe for concurrent use.
type Registry struct {
	dir string

	mu      sync.RWMutex
	current *edition
	// openedFrom are the folder's files when current was opened.
	openedFrom folder
	listed     atomic.Pointer[listing]
}

// New returns the Registry of a data folder, without touching the disk.
func New(home string) *Registry { return &Registry{dir: filepath.Join(home, "registry")} }

// Exists reports whether a registry has been imported.
func (r *Registry) Exists() bool { return len(r.files().registries) > 0 }

// use runs work on the current edition. Its error is NotConfigured when there is none.
func use[T any](ctx context.Context, r *Registry, work func(*edition) (T, error)) (none T, err error) {
	files := r.files()
	if len(files.registries) == 0 {
		return none, errNoRegistry
	}
	r.mu.RLock()
	if !r.openedFrom.equal(files) {
		r.mu.RUnlock()
		err = r.switchTo(context.WithoutCancel(ctx), files)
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

func (r *Registry) switchTo(ctx context.Context, files folder) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.openedFrom.equal(files) {
		return nil
	}
	opened, err := openEdition(ctx, filepath.Join(r.dir, files.newestRegistry()), formatVersion)
	if err != nil {
		return err
	}
	// A history that cannot be read spoils only the answers that need it.
	opened.history, opened.historyErr = r.openHistory(ctx, files, opened.summary.DataDate)
	if r.current != nil {
		r.current.close()
	}
	r.current, r.openedFrom = opened, files
	return nil
}

// Close releases the registry's file.
func (r *Registry) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil {
		r.current.close()
	}
}

// Summary describes the current registry. Its size includes that of the history.
func (r *Registry) Summary(ctx context.Context) (Summary, error) {
	return use(ctx, r, func(e *edition) (Summary, error) {
		summary := e.summary
		if e.history != nil {
			summary.Bytes += e.history.summary.Bytes
		}
		return summary, nil
	})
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
