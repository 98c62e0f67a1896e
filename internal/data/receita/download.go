package receita

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/download"
)

const (
	// maxSetbacks is how many tries in a row may bring no new byte of a file.
	maxSetbacks = 4
	stallLimit  = time.Minute
	// outageLimit is how long a request is repeated while it is answered with 5xx. The server
	// has spells in which half of all requests fail.
	outageLimit = 30 * time.Second
	probeLimit  = 5 * time.Second
)

// Downloader fetches releases, one file at a time: the server refuses parallel connections.
type Downloader struct {
	// source makes a few attempts, and retrying goes on through an outage.
	source, retrying *httpclient.Source
	share            string
}

// NewDownloader returns a Downloader of the share with that id.
func NewDownloader(client *httpclient.Client, share string) Downloader {
	return newDownloader(client, share, outageLimit)
}

func newDownloader(client *httpclient.Client, share string, retryFor time.Duration) Downloader {
	policy := httpclient.Policy{Timeout: stallLimit, Bulk: true, NoBreaker: true}
	source := client.Source("receita", policy)
	policy.RetryFor = retryFor
	return Downloader{source: source, retrying: client.Source("receita", policy), share: share}
}

// send waits out an outage, but not a refusal. Policy.RetryFor alone would repeat both, so it
// applies only once the server has answered with a 5xx.
func (d Downloader) send(ctx context.Context, request httpclient.Request) (*httpclient.Response, error) {
	response, firstErr := d.source.Do(ctx, request)
	if !isOutage(firstErr) {
		return response, firstErr
	}
	response, err := d.retrying.Do(ctx, request)
	// A server that has just answered is not refusing this address, even if it now drops a connection.
	if httpclient.KindOf(err) == httpclient.Unreachable {
		return nil, firstErr
	}
	return response, err
}

// Probe checks, within a few seconds, that the share lists its months. It explains a refusal and
// an outage as Download does. Its error is a *casefile.Error, or the context's.
func (d Downloader) Probe(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	_, err := d.months(limited, d.source.Do)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return casefile.Errorf(casefile.Unavailable, "%s", explain(serverName, err))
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
		return Downloaded{}, downloadError(ctx, serverName, err)
	}
	return d.fetchAll(ctx, Downloaded{Month: month, Dir: dir}, FileNames(), lengths, progress)
}

// Months returns the months that the share has a folder for, as YYYY-MM and the oldest first.
func (d Downloader) Months(ctx context.Context) ([]string, error) {
	months, err := d.months(ctx, d.send)
	if err != nil {
		return nil, downloadError(ctx, serverName, err)
	}
	return months, nil
}

// DownloadPartners is Download for the partners of one month. Its error is NotFound if the share lacks some of their zips.
func (d Downloader) DownloadPartners(ctx context.Context, month, dir string, progress func(done, total int64)) (Downloaded, error) {
	lengths, err := d.list(ctx, d.send, month)
	if err != nil {
		return Downloaded{}, downloadError(ctx, serverName, err)
	}
	names := partsOf(Partners)
	if !listsAll(lengths, names) {
		return Downloaded{}, casefile.Errorf(casefile.NotFound, "the Receita's share lacks some of its zips of partners")
	}
	return d.fetchAll(ctx, Downloaded{Month: month, Dir: dir}, names, lengths, progress)
}

// fetchAll gets some zips of result's month into its folder, and completes it.
func (d Downloader) fetchAll(ctx context.Context, result Downloaded, names []string, lengths map[string]int64, progress func(done, total int64)) (Downloaded, error) {
	month, dir := result.Month, result.Dir
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return Downloaded{}, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	result.Files = len(names)
	for _, name := range names {
		result.Bytes += lengths[name]
	}
	var done int64
	for _, name := range names {
		file := remoteFile{url: d.address(month, name), path: filepath.Join(dir, name), month: month, length: lengths[name]}
		if file.check(file.path) != nil {
			report := func(have int64) { progress(done+have, result.Bytes) }
			if err := d.fetch(ctx, file, report); err != nil {
				return Downloaded{}, downloadError(ctx, name, err)
			}
			result.Fetched++
		}
		done += file.length
		progress(done, result.Bytes)
	}
	return result, nil
}

// remoteFile is a zip as the server lists it, and the path where it belongs.
type remoteFile struct {
	url, path, month string
	length           int64
}

// check compares a local file with the listed length, the month and its own CRCs, because the
// server publishes no checksums.
func (f remoteFile) check(path string) error {
	if info, err := os.Stat(path); err != nil || info.Size() != f.length {
		return errors.New("its length is not the one listed")
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	// A zip left from an earlier month can have the same length. A draft cannot be one, as its name has the month.
	if path == f.path && !f.sameMonth(archive) {
		return errors.New("it is from another month")
	}
	return Part{Name: filepath.Base(f.path), archive: archive}.verify()
}

func (f remoteFile) sameMonth(archive *zip.ReadCloser) bool {
	for _, member := range archive.File {
		date := stampOf(member.Name, time.Now())
		if date != "" && !strings.HasPrefix(string(date), f.month) {
			return false
		}
	}
	return true
}

// fetch downloads a file into a draft, and gives the draft its final name once it is checked.
// A draft that turns out damaged is fetched once more, from the start.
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

// resume brings the draft up to the listed length, for as long as tries keep bringing bytes.
func (d Downloader) resume(ctx context.Context, file remoteFile, draft string, progress func(have int64)) error {
	out, err := os.OpenFile(draft, os.O_CREATE|os.O_WRONLY, 0o600) //nolint:gosec // The user names the folder.
	if err != nil {
		return err
	}
	defer out.Close()
	if info, err := out.Stat(); err == nil && info.Size() == file.length {
		return nil
	}
	options := download.Options{Length: file.length, Checked: true, Setbacks: maxSetbacks, Progress: func(have, _ int64) { progress(have) }}
	if _, err := download.Into(ctx, out, d.send, httpclient.Request{URL: file.url}, options); err != nil {
		return err
	}
	return out.Close()
}
