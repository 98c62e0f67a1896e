package sessions

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/evidence"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	bundleVersion = 1
	evidenceGone  = "The session's evidence is not all here, so reports made here lack its findings. " +
		"It was imported without it, or it was erased or damaged. Importing a bundle that was exported while the evidence was whole restores it."
)

// bundle is one session with all the evidence that it owns. Its JSON is a stored format, and a file may hold several.
type bundle struct {
	Version int `json:"dadosbrBundle"`
	// SHA256 is the digest of Case, as compact JSON.
	SHA256 string          `json:"sha256"`
	Case   json.RawMessage `json:"case"`
}

type bundledCase struct {
	Key      string             `json:"key"`
	Thoughts []casefile.Thought `json:"thoughts"`
	Evidence []store.Kept       `json:"evidence"`
	// LeftBehind counts the first thoughts whose evidence the exporter did not have either.
	LeftBehind int `json:"leftBehind,omitempty"`
}

// digestOf is the same for JSON that differs only in its spacing.
func digestOf(content json.RawMessage) (string, error) {
	compact, err := json.Marshal(content)
	return fmt.Sprintf("%x", sha256.Sum256(compact)), err
}

// WriteBundle writes a session with its evidence, as Import reads it.
func (l *Library) WriteBundle(ctx context.Context, w io.Writer, session casefile.Session) error {
	thoughts, err := l.Thoughts(ctx, session)
	if err != nil {
		return err
	}
	// Opening the case makes the session own what it has used since its last thought.
	if _, err := l.Cases.Companies(ctx, inquiry.Of(session.ID, thoughts)); err != nil {
		return err
	}
	custody, err := l.Store.Custody(ctx, owner(ctx), session.ID)
	if err != nil {
		return err
	}
	owned, err := l.Store.OwnedEvidence(ctx, owner(ctx), custody)
	if err != nil {
		return err
	}
	content, err := json.Marshal(bundledCase{Key: session.Key, Thoughts: thoughts, Evidence: owned, LeftBehind: custody.LeftBehind})
	if err != nil {
		return err
	}
	digest, err := digestOf(content)
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(bundle{Version: bundleVersion, SHA256: digest, Case: content})
}

// LeftBehind returns a warning if a session about companies lacks some of its evidence, and otherwise nothing.
func (l *Library) LeftBehind(ctx context.Context, session casefile.Session) (string, error) {
	custody, err := l.Store.Custody(ctx, owner(ctx), session.ID)
	if err != nil || custody.LeftBehind == 0 {
		return "", err
	}
	asked, err := l.inquiry(ctx, session.ID)
	if len(asked.Named)+len(asked.Cited) == 0 {
		return "", err
	}
	return evidenceGone, err
}

// isBundle goes by a file's first value, and for one that is cut short by how it begins.
func isBundle(text []byte) bool {
	var first bundle
	if json.NewDecoder(bytes.NewReader(text)).Decode(&first) == nil {
		return first.Version != 0 || (first.SHA256 != "" && first.Case != nil)
	}
	return bytes.Contains(text[:min(len(text), 100)], []byte(`"dadosbrBundle"`))
}

func parseBundles(text []byte) (sessions []parsedSession, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	for {
		var next bundle
		err := decoder.Decode(&next)
		switch {
		case errors.Is(err, io.EOF):
			return sessions, nil
		case next.Version > bundleVersion:
			return nil, fmt.Errorf("a newer release wrote this bundle (format %d; this one reads up to %d), so upgrade mcp-dadosbr", next.Version, bundleVersion)
		case err != nil:
			return nil, fmt.Errorf("the bundle is cut short or was edited (%w)", err)
		}
		session, err := next.open()
		if err != nil {
			return nil, fmt.Errorf("the bundle was changed after it was exported, so nothing was imported: %w", err)
		}
		sessions = append(sessions, session)
	}
}

// open checks a bundle's digest, which covers all of it. The hashes of the thoughts and the ids of the evidence
// are checked too, so that no thought and no dossier can be changed and still go by the name that others noted.
func (b bundle) open() (parsedSession, error) {
	digest, err := digestOf(b.Case)
	if err != nil || digest != b.SHA256 || b.Version != bundleVersion {
		return parsedSession{}, errors.New("its content does not match its SHA-256")
	}
	var content bundledCase
	if err := json.Unmarshal(b.Case, &content); err != nil {
		return parsedSession{}, err
	}
	if len(content.Thoughts) == 0 || content.Thoughts[0].Hash == "" {
		return parsedSession{}, errors.New("it has no thoughts with hashes")
	}
	for _, kept := range content.Evidence {
		if !evidence.MatchesID(kept.Evidence) {
			return parsedSession{}, fmt.Errorf("the evidence %.60q does not match its id", kept.ID)
		}
	}
	session := parsedSession{key: content.Key, thoughts: content.Thoughts, bundled: &content}
	if session.verifyOrAssignID() != nil {
		return parsedSession{}, errors.New("its thoughts do not match their hashes")
	}
	return session, nil
}
