package datasets

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// maxFileBytes limits a list's file, packed or unpacked.
const maxFileBytes int64 = 4 << 30

var errTooLarge = fmt.Errorf("it is over the limit of %d GiB, packed or unpacked", maxFileBytes>>30)

// badFile is a file that is not a whole, readable edition of a list.
type badFile struct{ error }

// file is a list's file, as it was downloaded or as the user saved it.
type file struct {
	name    string
	content *io.SectionReader
	// published is the list that a download must be, in that list's declared form. It is nil for
	// a user's file, which may be any list, saved in any way.
	published *source.Source
}

// readFile streams a file into a draft. The edition has a date only if the file's name, or the
// name of its member in a zip, has one.
func (s *ListStore) readFile(ctx context.Context, f file) (store.Edition, error) {
	edition, err := s.readAnyForm(ctx, f)
	if err != nil {
		if ctx.Err() == nil && !errors.As(err, new(storeFailure)) {
			err = badFile{err}
		}
		return store.Edition{}, err
	}
	digest := sha256.New()
	if _, err := io.Copy(digest, io.NewSectionReader(f.content, 0, f.content.Size())); err != nil {
		s.discard(ctx, edition)
		return store.Edition{}, err
	}
	edition.SHA256 = fmt.Sprintf("%x", digest.Sum(nil))
	edition.FetchedAt = s.options.Now().UTC().Truncate(time.Millisecond)
	if inFuture(edition.DataDate, edition.FetchedAt) {
		edition.DataDate = ""
	}
	edition.Dated = edition.DataDate != ""
	return edition, nil
}

func (s *ListStore) readAnyForm(ctx context.Context, f file) (store.Edition, error) {
	const zipMagic = "PK\x03\x04"
	start := make([]byte, len(zipMagic))
	if _, err := f.content.ReadAt(start, 0); err != nil || !bytes.Equal(start, []byte(zipMagic)) {
		return s.readText(ctx, f, f.name, f.content)
	}
	archive, err := zip.NewReader(f.content, f.content.Size())
	if err != nil {
		return store.Edition{}, errDamagedZip
	}
	isWorkbook := slices.ContainsFunc(archive.File, func(member *zip.File) bool { return member.Name == "xl/workbook.xml" })
	if isWorkbook && f.published == nil {
		return s.readWorkbook(ctx, f)
	}
	return s.readZip(ctx, f, archive)
}

var errDamagedZip = errors.New("the zip is damaged or cut short")

// readZip reads the first member that is a list. The leniency zip, for one, also has a file of
// effects, which names no company.
func (s *ListStore) readZip(ctx context.Context, f file, archive *zip.Reader) (edition store.Edition, err error) {
	err = errors.New("the zip holds no CSV file")
	for _, member := range archive.File {
		if !strings.EqualFold(path.Ext(member.Name), ".csv") {
			continue
		}
		edition, err = s.readMember(ctx, f, member)
		if !errors.As(err, new(unknownHeader)) {
			break
		}
	}
	if errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errDamagedZip
	}
	return edition, err
}

func (s *ListStore) readMember(ctx context.Context, f file, member *zip.File) (store.Edition, error) {
	// The zip package refuses more bytes than a member declares.
	if member.UncompressedSize64 > uint64(maxFileBytes) {
		return store.Edition{}, errTooLarge
	}
	text, err := member.Open()
	if err != nil {
		return store.Edition{}, err
	}
	defer text.Close()
	return s.readText(ctx, f, f.name+" "+member.Name, text)
}

func (s *ListStore) readText(ctx context.Context, f file, name string, text io.Reader) (store.Edition, error) {
	t, err := openText(text, f.published, s.options.Lists)
	if err != nil {
		return store.Edition{}, err
	}
	return s.readTable(ctx, t, name)
}

// readWorkbook reads a list that the user saved as XLSX. A workbook is read whole, within a spreadsheet's limits.
func (s *ListStore) readWorkbook(ctx context.Context, f file) (store.Edition, error) {
	if f.content.Size() > sheet.MaxBytes {
		return store.Edition{}, fmt.Errorf("it is a workbook of over %d MiB; save it as CSV", sheet.MaxBytes>>20)
	}
	content, err := io.ReadAll(f.content)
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
	return s.readTable(ctx, t, f.name)
}

var dateInName = regexp.MustCompile(`20\d\d-?\d\d-?\d\d`)

func (s *ListStore) readTable(ctx context.Context, t *table, name string) (store.Edition, error) {
	return s.writeDraft(ctx, t.list.ID, func(d *draft) error {
		if dates := dateInName.FindAllString(name, -1); len(dates) > 0 {
			d.edition.DataDate = brazil.ParseDate(dates[len(dates)-1])
		}
		seen, err := t.read(func(party string, record casefile.Record) error { return d.add(ctx, party, record) })
		d.edition.Rows, d.edition.Matchable = seen.rows, seen.rows-seen.unmatchable
		return err
	})
}
