package sessions

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/safejson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
)

const maxImportBytes = 256 << 20

// Imported is what Import stored.
type Imported struct {
	Count    int               `json:"count"`
	Sessions []ImportedSession `json:"sessions"`
	casefile.Notes
}

// ImportedSession is a session after an import, which added nothing if it was there already.
type ImportedSession struct {
	casefile.Session
	Added int `json:"added"`
	// Evidence counts the pieces that came with it, in a bundle.
	Evidence int `json:"evidence,omitempty"`
}

// Import stores the sessions in files, and in the session files below folders. All are
// read before any is stored, so that a bad one changes nothing.
func (l *Library) Import(ctx context.Context, paths []string) (Imported, error) {
	if err := l.Store.OnDisk(); err != nil {
		return Imported{}, err
	}
	var found []parsedSession
	for _, path := range paths {
		files, err := sessionFiles(path)
		if err != nil {
			return Imported{}, casefile.Errorf(casefile.InvalidInput, "%v", err)
		}
		for _, file := range files {
			sessions, err := l.readFile(file)
			if err != nil {
				return Imported{}, err
			}
			found = append(found, sessions...)
		}
	}

	var imported Imported
	for _, session := range found {
		arrival := session.arrival()
		stored, added, err := l.Store.ImportSession(ctx, owner(ctx), arrival)
		if err != nil {
			return Imported{}, fmt.Errorf("%w (%d sessions before it were imported)", err, imported.Count)
		}
		imported.Count++
		imported.Sessions = append(imported.Sessions, ImportedSession{Session: stored, Added: added, Evidence: len(arrival.Evidence)})
		if asked := inquiry.Of(stored.ID, session.thoughts); added > 0 && arrival.LeftBehind > 0 && len(asked.Named)+len(asked.Cited) > 0 {
			imported.Warn(evidenceGone)
		}
	}
	return imported, nil
}

func sessionFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var files []string
	err := filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (entry.Name() == "session.json" || filepath.Ext(file) == ".jsonl" || filepath.Ext(file) == ".bundle") {
			files = append(files, file)
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no session.json, .jsonl or .bundle file", path)
	}
	return files, err
}

func (l *Library) readFile(path string) ([]parsedSession, error) {
	content, err := textfile.Read(path, maxImportBytes)
	if err != nil {
		return nil, err
	}
	// Thoughts without a time of their own get the file's, so a second import adds nothing.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	sessions, err := parseFile(textfile.Decode(content), info.ModTime())
	if err != nil {
		return nil, casefile.Errorf(casefile.InvalidInput, "%s: %v", path, err)
	}
	for i := range sessions {
		// Recall names a session's file after its key.
		if name := filepath.Base(path); sessions[i].key == "" && strings.HasSuffix(name, "-session.jsonl") {
			sessions[i].key = name
		}
		if err := l.redact(sessions[i].thoughts); err != nil {
			return nil, err
		}
	}
	return sessions, nil
}

func parseFile(text []byte, defaultTime time.Time) ([]parsedSession, error) {
	// The hashes are of the bytes as they were before an export to standard output escaped them.
	text = safejson.Unescape(text)
	if isBundle(text) {
		return parseBundles(text)
	}
	return parseSessions(text, defaultTime)
}

func (l *Library) redact(thoughts []casefile.Thought) error {
	encoded, err := json.Marshal(thoughts)
	if err != nil {
		return err
	}
	return json.Unmarshal(l.Redactor.Bytes(encoded), &thoughts)
}
