// Package download fetches a large file onto disk, and goes on from where a try broke off.
package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/disk"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

// Send makes a request, with whatever retries suit its server.
type Send func(context.Context, httpclient.Request) (*httpclient.Response, error)

// DiskError is a failure of the local disk, which trying again would not mend.
type DiskError struct{ error }

func (e DiskError) Unwrap() error { return e.error }

// ErrAbsent is what Options.Refused returns for a reply which says that there is no such file.
var ErrAbsent = errors.New("there is no such file")

// Options describes one download.
type Options struct {
	// Length is the file's size where a listing gives it. Otherwise the server tells it, and it may be up to Limit.
	Length, Limit int64
	// Checked is set when the caller verifies the content, as by a zip's CRCs. Only then is a file
	// resumed without the server's word that it is unchanged.
	Checked bool
	// Spare is how many times the file's size must be free on the disk besides.
	Spare int64
	// Setbacks is how many tries in a row may bring no new byte.
	Setbacks int
	Progress func(have, length int64)
	// Refused, when set, gives the error for a reply that is not the file.
	Refused func(*httpclient.Response) error
}

// Into completes a file, keeping the bytes that it already has if the server resumes. It returns the last reply.
func Into(ctx context.Context, file *os.File, send Send, request httpclient.Request, options Options) (*httpclient.Response, error) {
	have, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, DiskError{err}
	}
	s := &sink{Options: options, file: file, have: have, length: options.Length}
	request.Header = http.Header{"Accept": {"*/*"}, "Accept-Encoding": {"identity"}, "Content-Type": request.Header.Values("Content-Type")}
	request.Prepare, request.Stream = s.askForRest, s.receive

	furthest, setbacks := have, 0
	for {
		response, err := send(ctx, request)
		switch {
		case s.final != nil:
			return nil, s.final
		case err == nil && s.have >= s.length:
			return response, nil
		case ctx.Err() != nil:
			return nil, cmp.Or(err, ctx.Err())
		case s.have > furthest:
			furthest, setbacks = s.have, 0
			continue
		}
		setbacks++
		if setbacks >= s.Setbacks || isOutage(err) {
			return nil, cmp.Or(err, errors.New("the server sends less than it lists"))
		}
	}
}

// isOutage holds for a 5xx, which Send has already waited out for as long as is useful.
func isOutage(err error) bool {
	failure, ok := errors.AsType[*httpclient.Error](err)
	return ok && failure.Status >= http.StatusInternalServerError
}

// sink appends each reply to the file, or starts it over when the server does not resume.
type sink struct {
	Options
	file         *os.File
	have, length int64
	// version is the ETag or the date of the bytes so far.
	version string
	// final ends the download, and is no failure of the server.
	final error
}

// askForRest sets the range of each try anew, since the one before may have brought some bytes.
func (s *sink) askForRest(header http.Header) {
	header.Del("Range")
	header.Del("If-Range")
	if s.have == 0 || (s.version == "" && !s.Checked) {
		return
	}
	header.Set("Range", fmt.Sprintf("bytes=%d-", s.have))
	if s.version != "" {
		header.Set("If-Range", s.version)
	}
}

func (s *sink) receive(response *httpclient.Response, body io.Reader) error {
	contentRange := response.Header.Get("Content-Range")
	switch response.Status {
	case http.StatusOK:
		s.startOver()
		s.version = versionOf(response)
		return s.copyRest(body, response.Header.Get("Content-Length"))
	case http.StatusPartialContent:
		// A redirect drops If-Range, so the version is compared here as well.
		unchanged := s.version == "" || s.version == versionOf(response)
		if unchanged && strings.HasPrefix(contentRange, fmt.Sprintf("bytes %d-", s.have)) {
			_, length, _ := strings.Cut(contentRange, "/")
			return s.copyRest(body, length)
		}
		s.startOver()
	case http.StatusRequestedRangeNotSatisfiable:
		if s.have > 0 && contentRange == fmt.Sprintf("bytes */%d", s.have) {
			return nil
		}
		s.startOver()
	}
	return s.refuse(response, body)
}

// versionOf leaves out a weak ETag, with which no server resumes.
func versionOf(response *httpclient.Response) string {
	if tag := response.Header.Get("Etag"); strings.HasPrefix(tag, `"`) {
		return tag
	}
	return response.Header.Get("Last-Modified")
}

func (s *sink) startOver() {
	s.have, s.length, s.version = 0, s.Length, ""
	if err := s.file.Truncate(0); err != nil {
		s.final = DiskError{err}
	}
}

func (s *sink) refuse(response *httpclient.Response, body io.Reader) error {
	response.Body, _ = io.ReadAll(io.LimitReader(body, 1000)) // Without the body, the status alone decides.
	var err error
	if s.Refused != nil {
		err = s.Refused(response)
	}
	if errors.Is(err, ErrAbsent) {
		s.final = err
		return nil
	}
	return cmp.Or(err, error(&httpclient.Error{Kind: httpclient.BadReply, Reason: httpjson.Refused(response).Error()}))
}

// copyRest writes the body. announced is the whole file's length, if the server gave one.
func (s *sink) copyRest(body io.Reader, announced string) error {
	most := cmp.Or(s.Length, s.Limit+1)
	if s.Length == 0 {
		_, _ = fmt.Sscan(announced, &s.length) // Without it, the end of the body is the end of the file.
	}
	if s.Length == 0 && s.length > s.Limit {
		return s.tooLarge()
	}
	if err := disk.Require(filepath.Dir(s.file.Name()), s.length-s.have+s.Spare*s.length); err != nil {
		s.final = DiskError{err}
	}
	if s.final != nil {
		return nil //nolint:nilerr // A fault of the disk is kept in final, so that it is neither retried nor blamed on the source.
	}
	_, err := io.Copy(s, io.LimitReader(body, most-s.have))
	switch {
	case s.final != nil:
		return nil //nolint:nilerr // The same holds for a write that failed.
	case s.Length == 0 && s.have > s.Limit:
		return s.tooLarge()
	}
	return err
}

func (s *sink) tooLarge() error {
	s.final = &httpclient.Error{Kind: httpclient.BadReply, Reason: "it is over the limit of " + humanize.IBytes(uint64(s.Limit))} //nolint:gosec // A limit is positive.
	return s.final
}

func (s *sink) Write(data []byte) (int, error) {
	written, err := s.file.WriteAt(data, s.have)
	s.have += int64(written)
	if err != nil {
		s.final = DiskError{err}
	}
	s.Progress(s.have, max(s.length, s.have))
	return written, err
}
