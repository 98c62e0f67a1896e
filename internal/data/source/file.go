package source

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"golang.org/x/text/encoding"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
)

// maxMemberBytes limits one member of a zip, once unpacked.
const maxMemberBytes = 16 << 30

var errDamagedZip = errors.New("the zip is damaged or cut short")

// File is a list's file, as it was downloaded or as the user saved it.
type File struct {
	Name    string
	Content *io.SectionReader
	// Encoding is the list's declared one. It is nil for a user's file, which may be saved in any way.
	Encoding encoding.Encoding
}

// Document is a file, or one member of a zip, as UTF-8.
type Document struct {
	// Name has the file's name and then the member's.
	Name string
	io.Reader
}

// Zip returns the file as an archive, or nil if it is none.
func (f File) Zip() (*zip.Reader, error) {
	const magic = "PK\x03\x04"
	start := make([]byte, len(magic))
	if _, err := f.Content.ReadAt(start, 0); err != nil || string(start) != magic {
		return nil, nil //nolint:nilerr // A file that is too short to read is no zip.
	}
	archive, err := zip.NewReader(f.Content, f.Content.Size())
	if err != nil {
		return nil, errDamagedZip
	}
	// This inflater takes about half the time of the standard library's.
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	return archive, nil
}

// Documents yields the file itself or, of a zip, each member that holds data. It ends after yielding an error.
func (f File) Documents() iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		archive, err := f.Zip()
		if archive == nil {
			yield(f.decoded(f.Name, io.NewSectionReader(f.Content, 0, f.Content.Size())), err)
			return
		}
		members := slices.DeleteFunc(slices.Clone(archive.File), func(member *zip.File) bool { return !holdsData(member.Name) })
		if len(members) == 0 {
			yield(Document{}, errors.New("the zip holds no CSV file"))
		}
		for _, member := range members {
			if !f.yieldMember(member, yield) {
				return
			}
		}
	}
}

func (f File) yieldMember(member *zip.File, yield func(Document, error) bool) (goOn bool) {
	// The zip package refuses more bytes than a member declares.
	if member.UncompressedSize64 > maxMemberBytes {
		yield(Document{}, fmt.Errorf("it unpacks to over the limit of %d GiB", maxMemberBytes>>30))
		return false
	}
	content, err := member.Open()
	if err != nil {
		yield(Document{}, errDamagedZip)
		return false
	}
	defer content.Close()
	return yield(f.decoded(f.Name+" "+member.Name, memberReader{content}), nil)
}

// holdsData leaves out what archivers, office programs and checksums add to a zip.
func holdsData(member string) bool {
	name := path.Base(member)
	clutter := strings.HasPrefix(member, "__MACOSX/") || slices.ContainsFunc([]string{"._", "~$", "md5_"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
	return !clutter && slices.Contains([]string{".csv", ".json", ".xml"}, strings.ToLower(path.Ext(name)))
}

func (f File) decoded(name string, raw io.Reader) Document {
	if f.Encoding == nil {
		return Document{name, textfile.NewReader(raw)}
	}
	return Document{name, f.Encoding.NewDecoder().Reader(raw)}
}

// memberReader gives one cause for all the ways in which unpacking fails.
type memberReader struct{ io.Reader }

func (m memberReader) Read(buffer []byte) (int, error) {
	count, err := m.Reader.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = errDamagedZip
	}
	return count, err
}
