package receita

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/disk"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/wire"
)

const (
	// maxSetbacks is how many tries in a row may bring no new byte. The server has spells
	// in which half of all requests fail.
	maxSetbacks = 4
	stallLimit  = time.Minute
)

// Downloader fetches releases, one file at a time: the server refuses parallel connections.
type Downloader struct {
	source *httpclient.Source
	share  string
}

// NewDownloader returns a Downloader of the share with that id.
func NewDownloader(client *httpclient.Client, share string) Downloader {
	return Downloader{client.Source("receita", httpclient.Policy{Timeout: stallLimit, Bulk: true, NoBreaker: true}), share}
}

// Downloaded is a complete release in a folder.
type Downloaded struct {
	Month string `json:"month"`
	Dir   string `json:"dir"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
	// Fetched counts the files that were not there already.
	Fetched int `json:"fetched"`
}

// Download brings dir up to the newest complete month, keeping and resuming what is there.
// progress is told the bytes done and their total.
func (d Downloader) Download(ctx context.Context, dir string, progress func(done, total int64)) (Downloaded, error) {
	month, lengths, err := d.newestMonth(ctx)
	if err != nil {
		return Downloaded{}, unavailable(ctx, "the Receita's server", err)
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return Downloaded{}, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	result := Downloaded{Month: month, Dir: dir, Files: len(FileNames())}
	for _, name := range FileNames() {
		result.Bytes += lengths[name]
	}
	var done int64
	for _, name := range FileNames() {
		file := remoteFile{url: d.address(month, name), path: filepath.Join(dir, name), month: month, length: lengths[name]}
		if file.check(file.path) != nil {
			if err := d.fetch(ctx, file, func(have int64) { progress(done+have, result.Bytes) }); err != nil {
				return Downloaded{}, unavailable(ctx, name, err)
			}
			result.Fetched++
		}
		done += file.length
		progress(done, result.Bytes)
	}
	return result, nil
}

func unavailable(ctx context.Context, what string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return casefile.Errorf(casefile.Unavailable, "%s: %v. Run the command again to go on from here", what, err)
}

type remoteFile struct {
	url, path, month string
	length           int64
}

// check compares a local file with the listing, its own CRCs and the month. The server
// publishes no checksums.
func (f remoteFile) check(path string) error {
	if info, err := os.Stat(path); err != nil || info.Size() != f.length {
		return errors.New("its length is not the one listed")
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, member := range archive.File {
		// A file of an earlier month can have the same length; one being fetched needs no such test.
		if date := stampOf(member.Name, time.Now()); path == f.path && date != "" && !strings.HasPrefix(string(date), f.month) {
			return errors.New("it is from another month")
		}
	}
	return Part{Name: filepath.Base(f.path), archive: archive}.verify()
}

func (d Downloader) fetch(ctx context.Context, file remoteFile, progress func(have int64)) (err error) {
	// The month is in the name, so that bytes of one month are never resumed with another's.
	draft := file.path + "." + file.month + ".part"
	for range 2 {
		if err = d.resume(ctx, file, draft, progress); err != nil {
			return err
		}
		if err = file.check(draft); err == nil {
			return os.Rename(draft, file.path)
		}
		if err := os.Remove(draft); err != nil {
			return err
		}
	}
	return fmt.Errorf("it arrived damaged twice: %w", err)
}

func (d Downloader) resume(ctx context.Context, file remoteFile, draft string, progress func(have int64)) error {
	out, err := os.OpenFile(draft, os.O_CREATE|os.O_WRONLY, 0o600) //nolint:gosec // The user names the folder.
	if err != nil {
		return err
	}
	defer out.Close()
	sink := &sink{file: out, length: file.length, progress: progress}
	if sink.have, err = out.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	if err := disk.Require(filepath.Dir(draft), file.length-sink.have); err != nil {
		return err
	}
	for furthest, setbacks := sink.have, 0; sink.have < file.length; {
		request := httpclient.Request{URL: file.url, Header: http.Header{"Accept": {"*/*"}, "Accept-Encoding": {"identity"}}, Stream: sink.receive}
		request.Prepare = func(header http.Header) {
			if header.Del("Range"); sink.have > 0 {
				header.Set("Range", fmt.Sprintf("bytes=%d-", sink.have))
			}
		}
		_, err := d.source.Do(ctx, request)
		if setbacks++; sink.have > furthest {
			furthest, setbacks = sink.have, 0
		}
		if sink.failure != nil || ctx.Err() != nil || setbacks == maxSetbacks {
			return cmp.Or(sink.failure, err, errors.New("the server sends less than it lists"))
		}
	}
	return out.Close()
}

// sink appends a reply to a draft, or starts it over when the server does not resume.
type sink struct {
	file         *os.File
	have, length int64
	progress     func(have int64)
	// failure is the disk's, which trying again would not mend.
	failure error
}

func (s *sink) receive(response *httpclient.Response, body io.Reader) error {
	resumed := response.Status == http.StatusPartialContent && strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", s.have))
	if !resumed && slices.Contains([]int{http.StatusOK, http.StatusPartialContent, http.StatusRequestedRangeNotSatisfiable}, response.Status) {
		s.have, s.failure = 0, s.file.Truncate(0)
	}
	if !resumed && response.Status != http.StatusOK {
		return &httpclient.Error{Kind: httpclient.BadReply, Reason: wire.Refused(response).Error()}
	}
	_, err := io.Copy(s, io.LimitReader(body, s.length-s.have))
	return err
}

func (s *sink) Write(data []byte) (written int, err error) {
	written, s.failure = s.file.WriteAt(data, s.have)
	s.have += int64(written)
	s.progress(s.have)
	return written, s.failure
}
