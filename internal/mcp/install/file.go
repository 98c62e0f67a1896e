package install

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
)

// sizeLimit is generous because Claude Code keeps its history in its configuration file.
const sizeLimit = 128 << 20

// original is a configuration file as it was found. A missing one is empty.
type original struct {
	path    string
	content []byte
	mode    fs.FileMode
}

func read(path string) (original, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return original{path: path, mode: 0o600}, nil
	case err != nil:
		return original{}, leftAlone(path, err)
	case !info.Mode().IsRegular():
		return original{}, leftAlone(path, errors.New("it is not a regular file"))
	}
	content, err := textfile.Read(path, sizeLimit)
	return original{path: path, content: content, mode: info.Mode().Perm()}, err
}

const byteOrderMark = "\uFEFF"

// style is a file's own byte order mark and line end, which edits keep to.
type style struct{ mark, newline string }

// decode returns a file's text without its byte order mark.
func decode(content []byte) (string, style, error) {
	if bytes.IndexByte(content, 0) >= 0 {
		return "", style{}, errors.New("it is not UTF-8 text; if it is UTF-16, save it as UTF-8")
	}
	found := style{newline: "\n"}
	text, marked := strings.CutPrefix(string(content), byteOrderMark)
	if marked {
		found.mark = byteOrderMark
	}
	if strings.Contains(text, "\r\n") {
		found.newline = "\r\n"
	}
	return text, found, nil
}

// replace backs the file up, unless it is empty, and then puts content in its place.
func (o original) replace(content []byte) (backup string, err error) {
	if o.mode&0o200 == 0 {
		return "", leftAlone(o.path, errors.New("it is read-only"))
	}
	target := followLinks(o.path)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return "", leftAlone(o.path, err)
	}
	if len(o.content) > 0 {
		if backup, err = o.backUp(); err != nil {
			return "", err
		}
	}
	err = textfile.Write(target, func(w io.Writer) error {
		// A running client writes to this file too, so the file is checked again to avoid losing its change.
		if now, err := read(o.path); err != nil || !bytes.Equal(now.content, o.content) {
			return casefile.Errorf(casefile.Unavailable, "%s changed meanwhile and was left alone; close the client and try again", o.path)
		}
		_, err := w.Write(content)
		return err
	})
	if err != nil {
		return backup, err
	}
	_ = os.Chmod(target, o.mode) // The entry is already written, and some file systems have no modes.
	return backup, nil
}

// backUp copies the content to the first free numbered name. If the file is a link, the copy goes
// beside the link and not beside its target, to keep secrets out of a dotfiles repository.
func (o original) backUp() (string, error) {
	for number := 1; ; number++ {
		name := fmt.Sprintf("%s.dadosbr-%d.bak", o.path, number)
		if exists(name) {
			continue
		}
		return name, textfile.Create(name, func(w io.Writer) error {
			_, err := w.Write(o.content)
			return err
		})
	}
}

// followLinks returns the file that path stands for, even one that does not exist yet.
func followLinks(path string) string {
	// read has already refused a loop of links. The bound is for a loop that has appeared since.
	for range 255 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return path
}
