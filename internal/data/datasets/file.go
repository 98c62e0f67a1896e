package datasets

import (
	"archive/zip"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// maxFileBytes limits a list's file.
const maxFileBytes int64 = 4 << 30

// badFile is a file that is not a whole, readable edition of a list.
type badFile struct{ error }

// asBadFile blames the file for any failure that is not the caller's or the store's.
func asBadFile(ctx context.Context, err error) error {
	if ctx.Err() != nil || errors.As(err, new(storeFailure)) {
		return err
	}
	return badFile{err}
}

// read streams the files of one edition into a draft. The list is nil for a user's table, which
// may be any. The edition has a date only if the files or their names have one.
func (s *ListStore) read(ctx context.Context, list *source.Source, files []source.File, published bool) (edition store.Edition, err error) {
	switch {
	case list != nil && list.Bulk.Custom != nil:
		edition, err = s.readCustom(ctx, list, files)
	case !published && isWorkbook(files[0]):
		edition, err = s.readWorkbook(ctx, files[0])
	default:
		edition, err = s.readFirstTable(ctx, files[0], list)
	}
	if err != nil {
		return store.Edition{}, asBadFile(ctx, err)
	}

	digest := sha256.New()
	for _, file := range files {
		if _, err := io.Copy(digest, io.NewSectionReader(file.Content, 0, file.Content.Size())); err != nil {
			s.discard(ctx, edition)
			return store.Edition{}, storeFailure{err}
		}
	}
	edition.SHA256 = fmt.Sprintf("%x", digest.Sum(nil))
	edition.FetchedAt = s.options.Now().UTC().Truncate(time.Millisecond)
	today := brazil.DateOf(edition.FetchedAt)
	switch {
	case edition.DataDate == source.MonthEnd(today) && s.updaters[edition.List].list.Bulk.Cadence.ByMonth:
		edition.DataDate = today
	case inFuture(edition.DataDate, edition.FetchedAt):
		edition.DataDate = ""
	}
	edition.Dated = edition.DataDate != ""
	return edition, nil
}

func (s *ListStore) readCustom(ctx context.Context, list *source.Source, files []source.File) (store.Edition, error) {
	return s.writeDraft(ctx, list.ID, func(d *draft) error {
		add := func(party string, record casefile.Record) error { return d.add(ctx, party, record) }
		summary, err := list.Bulk.Custom.Read(ctx, files, source.Loader{Add: add, Scratch: d.scratch.temporary})
		switch {
		case err != nil:
			return err
		case summary.Rows == 0:
			return errNoRows
		case summary.Unmatchable == summary.Rows, overPercent(summary.Unmatchable, summary.Rows, tolerancePercent):
			return fmt.Errorf("%d of its %d rows are damaged"+source.UseTheOriginal, summary.Unmatchable, summary.Rows)
		}
		d.edition.Rows, d.edition.Matchable = summary.Rows, summary.Rows-summary.Unmatchable
		d.edition.DataDate, d.edition.Lacks = summary.DataDate, summary.Lacks
		return nil
	})
}

// readFirstTable reads the first document that is a list. The leniency zip, for one, also has a
// file of effects, which names no company.
func (s *ListStore) readFirstTable(ctx context.Context, file source.File, published *source.Source) (store.Edition, error) {
	var unknown error
	for document, err := range file.Documents() {
		if err != nil {
			return store.Edition{}, err
		}
		t, err := openText(document, published, s.options.Lists)
		if errors.As(err, new(unknownHeader)) {
			unknown = err
			continue
		}
		if err != nil {
			return store.Edition{}, err
		}
		return s.readTable(ctx, t, document.Name)
	}
	return store.Edition{}, unknown
}

func isWorkbook(file source.File) bool {
	archive, _ := file.Zip() // A damaged zip is reported when it is read.
	return archive != nil && slices.ContainsFunc(archive.File, func(member *zip.File) bool { return member.Name == "xl/workbook.xml" })
}

// readWorkbook reads a list that the user saved as XLSX. A workbook is read whole, within a spreadsheet's limits.
func (s *ListStore) readWorkbook(ctx context.Context, file source.File) (store.Edition, error) {
	if file.Content.Size() > sheet.MaxBytes {
		return store.Edition{}, fmt.Errorf("it is a workbook of over %d MiB; save it as CSV", sheet.MaxBytes>>20)
	}
	content, err := io.ReadAll(io.NewSectionReader(file.Content, 0, file.Content.Size()))
	if err != nil {
		return store.Edition{}, err
	}
	sheets, err := sheet.Parse(ctx, content)
	if err != nil {
		return store.Edition{}, err
	}
	t, err := openSheets(sheets, s.options.Lists)
	if err != nil {
		return store.Edition{}, err
	}
	return s.readTable(ctx, t, file.Name)
}

func (s *ListStore) readTable(ctx context.Context, t *table, name string) (store.Edition, error) {
	return s.writeDraft(ctx, t.list.ID, func(d *draft) error {
		seen, err := t.read(func(party string, record casefile.Record) error { return d.add(ctx, party, record) })
		d.edition.Rows, d.edition.Matchable = seen.rows, seen.rows-seen.unmatchable
		d.edition.DataDate = cmp.Or(seen.exportDay(), t.list.Bulk.Cadence.DateInName(name))
		return err
	})
}
