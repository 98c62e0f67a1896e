package invoices

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
)

// The limits of one reading. A single file that is too large is left unread, and past any other limit all is refused.
const (
	maxFiles       = 200_000
	maxFolderDepth = 10
	maxZipDepth    = 3
	maxTotalBytes  = 4 << 30
	maxXMLBytes    = 10 << 20
	// maxInnerZipBytes bounds a zip inside another, which has to be held in memory.
	maxInnerZipBytes = 100 << 20
	// maxDirectoryBytes bounds a zip's list of its members, and has room for maxFiles long names.
	maxDirectoryBytes = 64 << 20
)

var (
	errTooManyFiles = casefile.Errorf(casefile.TooLarge, "it is over the limit of 200,000 files or invoices; screen a part at a time")
	errTooLarge     = casefile.Errorf(casefile.TooLarge, "its XML files and inner zips come to over the limit of 4 GiB; screen a part at a time")
	errDeepFolders  = casefile.Errorf(casefile.TooLarge, "it is over the limit of 10 levels of folders; name a folder further in")
	errDeepZips     = casefile.Errorf(casefile.TooLarge, "it is over the limit of 3 zips one inside another; unpack it first")
)

// member is a file that has been listed, in a folder or in a zip.
type member struct {
	// name is its path from the folder or the zip that the user gave, with forward slashes.
	name string
	size int64
	// onDisk is its path, unless it is in a zip.
	onDisk string
	// open is nil for what is not a regular file, or could not be listed.
	open func() (io.ReadCloser, error)
}

func (m member) extension() string { return strings.ToLower(path.Ext(m.name)) }

// file is a member that has been dealt with. problem says, in Portuguese, why it has no contents.
type file struct {
	name     string
	contents contents
	problem  string
}

// walker reads members in order, and parses them side by side.
type walker struct {
	files []*file
	// listed and bytes count all the members so far, against the limits.
	listed  int
	bytes   int64
	parsing errgroup.Group
}

// walk returns the files in a folder or a zip in the order of their names, or a single XML file.
func walk(ctx context.Context, root string) ([]*file, error) {
	members, err := listOnDisk(root)
	if err != nil {
		return nil, err
	}
	w := &walker{}
	w.parsing.SetLimit(runtime.GOMAXPROCS(0) + 1)
	err = w.visit(ctx, members, 0)
	_ = w.parsing.Wait() // Each failure is in its own file.
	return w.files, err
}

func listOnDisk(root string) (members []member, err error) {
	// Only the path that the user gave may be a link.
	target, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	err = filepath.WalkDir(target, func(onDisk string, entry fs.DirEntry, err error) error {
		relative, _ := filepath.Rel(target, onDisk) // One is inside the other.
		found := member{name: filepath.ToSlash(relative), onDisk: onDisk}
		switch {
		case err != nil && onDisk == target:
			return casefile.Errorf(casefile.InvalidInput, "%v", err)
		case len(members) > maxFiles:
			return errTooManyFiles
		case err != nil:
		case entry.IsDir() && strings.Count(found.name, "/") >= maxFolderDepth:
			return errDeepFolders
		case entry.IsDir():
			return nil
		default:
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
				found.size = info.Size()
				found.open = func() (io.ReadCloser, error) { return os.Open(onDisk) } //nolint:gosec // The user names the folder.
			}
		}
		if onDisk == target {
			found.name = filepath.Base(root)
		}
		members = append(members, found)
		return nil
	})
	return members, err
}

// visit deals with the members of one folder or zip, once they are all seen to be within the limits. zips counts those around them.
func (w *walker) visit(ctx context.Context, members []member, zips int) error {
	w.listed += len(members)
	for _, m := range members {
		if m.size <= m.limit() && (m.extension() == ".xml" || m.onDisk == "") {
			w.bytes += m.size
		}
	}
	switch {
	case w.listed > maxFiles:
		return errTooManyFiles
	case w.bytes > maxTotalBytes:
		return errTooLarge
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.name, b.name) })
	for _, m := range members {
		if err := ctx.Err(); err != nil {
			return err
		}
		if m.extension() != ".zip" || m.open == nil || isSystemFile(m.name) {
			w.addFile(m)
		} else if err := w.visitZip(ctx, m, zips+1); err != nil {
			return err
		}
	}
	return nil
}

// limit is the most that is read of a member, which is nothing unless it is XML or a zip.
func (m member) limit() int64 {
	return map[string]int64{".xml": maxXMLBytes, ".zip": maxInnerZipBytes}[m.extension()]
}

const (
	notOpened  = "O arquivo não pôde ser aberto: pode ser um atalho, estar danificado, ter senha ou faltar permissão."
	notXML     = "Não é um XML. Se é uma nota sem o seu XML, o emitente não foi verificado."
	damagedXML = "O XML está danificado ou incompleto."
)

// read returns a member's bytes, or why it cannot.
func (m member) read() (content []byte, problem string) {
	if m.size > m.limit() {
		return nil, "O arquivo passa do limite de 10 MiB para um XML, ou de 100 MiB para um zip dentro de outro."
	}
	opened, err := m.open()
	if err != nil {
		return nil, notOpened
	}
	defer opened.Close()
	buffer := bytes.NewBuffer(make([]byte, 0, m.size+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(opened, m.limit())); err != nil {
		return nil, notOpened
	}
	return buffer.Bytes(), ""
}

func (w *walker) addFile(m member) {
	added := &file{name: m.name}
	w.files = append(w.files, added)
	switch {
	case m.open == nil:
		added.problem = notOpened
		return
	case m.extension() != ".xml" || isSystemFile(m.name):
		added.problem = notXML
		return
	}
	content, problem := m.read()
	if added.problem = problem; problem != "" {
		return
	}
	w.parsing.Go(func() error {
		var err error
		if added.contents, err = parse(content); err != nil {
			added.problem = damagedXML
		}
		return nil
	})
}

func (w *walker) visitZip(ctx context.Context, m member, depth int) error {
	if depth > maxZipDepth {
		return errDeepZips
	}
	var source io.ReaderAt
	problem := notOpened
	if m.onDisk == "" {
		content, unread := m.read()
		source, problem = bytes.NewReader(content), cmp.Or(unread, problem)
	} else if opened, err := os.Open(m.onDisk); err == nil {
		defer opened.Close()
		source = opened
	}
	members, err := listZip(source, m)
	switch {
	case errors.Is(err, errTooManyFiles):
		return err
	case err != nil:
		w.files = append(w.files, &file{name: m.name, problem: problem})
	case len(members) == 0:
		w.files = append(w.files, &file{name: m.name, problem: "O zip está vazio."})
	}
	return w.visit(ctx, members, depth)
}

func listZip(source io.ReaderAt, archive member) (members []member, err error) {
	if source == nil {
		return nil, fs.ErrNotExist
	}
	rationed := &rationedReader{ReaderAt: source, left: maxDirectoryBytes}
	reader, err := zip.NewReader(rationed, archive.size)
	if err != nil {
		return nil, err
	}
	rationed.lifted = true
	for _, entry := range reader.File {
		// Windows writes names in a code page, and some programs with backslashes.
		name := strings.ReplaceAll(string(textfile.Decode([]byte(entry.Name))), `\`, "/")
		if strings.HasSuffix(name, "/") {
			continue
		}
		// No member can unpack to more than it declares, and the cap keeps the sums from overflowing.
		size := int64(min(entry.UncompressedSize64, maxTotalBytes))
		members = append(members, member{name: archive.name + "/" + name, size: size, open: entry.Open})
	}
	return members, nil
}

// rationedReader stops archive/zip from loading a list of millions of members, which it would do before they can be counted.
type rationedReader struct {
	io.ReaderAt
	left   int
	lifted bool
}

func (r *rationedReader) ReadAt(into []byte, offset int64) (int, error) {
	if r.left -= len(into); r.left < 0 && !r.lifted {
		return 0, errTooManyFiles
	}
	return r.ReaderAt.ReadAt(into, offset)
}

// isSystemFile holds for what Windows and macOS leave in folders and zips.
func isSystemFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasPrefix(base, "._") || slices.Contains([]string{".ds_store", "thumbs.db", "desktop.ini"}, base)
}
