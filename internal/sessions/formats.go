package sessions

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/wire"
)

const (
	maxKeyLength = 255
	importAnyway = "to import it as a new session, remove the hash fields"
)

// parsedSession is a session read from a file. It has at least one thought.
type parsedSession struct {
	key string
	// declared is how many thoughts the file says that it has, if it says.
	declared int
	thoughts []casefile.Thought
}

func (p parsedSession) rename(id string) {
	for i := range p.thoughts {
		p.thoughts[i].SessionID = id
	}
}

// entry is any JSON value in a session file: a line of ours or of Recall's, or the whole
// of a think-strategies session.json.
type entry struct {
	line
	// NextThoughtNeeded is a pointer here, as leaving it out must not make a thought final.
	NextThoughtNeeded *bool `json:"nextThoughtNeeded"`
	// Timestamp is Unix milliseconds from Recall, and ISO text from think-strategies.
	Timestamp      wire.Text `json:"timestamp"`
	CurrentState   string    `json:"currentState"`
	ID             string    `json:"id"`
	ThoughtHistory []entry   `json:"thoughtHistory"`
}

// parseSessions reads a sequence of JSON values, however they are spread over lines.
// Thoughts with no time of their own get undated.
func parseSessions(text []byte, undated time.Time) ([]parsedSession, error) {
	var sessions []parsedSession
	positions := map[string]int{}
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		start := int(decoder.InputOffset())
		entries, err := nextEntries(decoder)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			start = len(text) - len(bytes.TrimLeft(text[start:], " \t\n"))
			return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:start], []byte("\n")), err)
		}
		for _, e := range entries {
			position, known := positions[e.SessionID]
			if !known {
				position, positions[e.SessionID] = len(sessions), len(sessions)
				sessions = append(sessions, parsedSession{key: e.Key, declared: e.ThoughtCount})
			}
			sessions[position].thoughts = append(sessions[position].thoughts, e.thought(undated))
		}
	}
	if len(sessions) == 0 {
		return nil, errors.New("it holds no thoughts")
	}
	for i := range sessions {
		if err := sessions[i].settle(); err != nil {
			return nil, err
		}
	}
	return sessions, nil
}

func nextEntries(decoder *json.Decoder) ([]entry, error) {
	var e entry
	err := decoder.Decode(&e)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return nil, fmt.Errorf("%s must not be a JSON %s", cmp.Or(field, "a thought"), mismatch.Value)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("it is cut short or is not a session's JSON (%v)", err) //nolint:errorlint // It must not pass for io.EOF.
	}
	if err != nil {
		return nil, err
	}
	entries := []entry{e}
	if e.ThoughtHistory != nil {
		entries = e.ThoughtHistory
		for i := range entries {
			own := &entries[i]
			own.SessionID, own.Tool = e.ID, "think-strategies"
			own.Strategy, own.Timestamp = cmp.Or(own.Strategy, e.Strategy), cmp.Or(own.Timestamp, e.Timestamp)
		}
	}
	for _, own := range entries {
		if strings.TrimSpace(own.Thought.Thought) == "" || own.ThoughtNumber < 1 {
			return nil, errors.New("a thought lacks its thought text or its thoughtNumber")
		}
		if own.Timestamp != "" && own.StoredAt.IsZero() && parseTimestamp(own.Timestamp).IsZero() {
			return nil, errors.New("timestamp is neither Unix milliseconds nor an ISO time")
		}
	}
	return entries, nil
}

func (e entry) thought(undated time.Time) casefile.Thought {
	t := e.Thought
	t.NextThoughtNeeded = e.NextThoughtNeeded == nil || *e.NextThoughtNeeded
	if t.Hash != "" {
		return t
	}
	t.TotalThoughts = max(t.TotalThoughts, t.ThoughtNumber)
	t.CurrentStage = cmp.Or(t.CurrentStage, e.CurrentState)
	if t.Strategy == "base_sequential" {
		t.Strategy = "linear"
	}
	if t.StoredAt.IsZero() {
		t.StoredAt = cmp.Or(parseTimestamp(e.Timestamp), undated)
	}
	t.StoredAt = t.StoredAt.UTC().Truncate(time.Millisecond)
	return t
}

func parseTimestamp(text wire.Text) time.Time {
	if millis, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return time.UnixMilli(millis)
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if stamp, err := time.Parse(layout, strings.Replace(string(text), " ", "T", 1)); err == nil {
			return stamp
		}
	}
	return time.Time{}
}

// settle checks the hashes of one of our own sessions, and gives any other an id.
func (p *parsedSession) settle() error {
	if len(p.key) > maxKeyLength {
		p.key = ""
	}
	first := p.thoughts[0]
	if !slices.ContainsFunc(p.thoughts, func(t casefile.Thought) bool { return t.Hash != "" }) {
		// Other servers' ids collide, so the first thought takes part in ours.
		p.rename(derivedID(first.SessionID + "\n" + first.StoredAt.String() + "\n" + first.Thought))
		return nil
	}
	if id, err := uuid.Parse(first.SessionID); err != nil || id.String() != first.SessionID {
		return errors.New("a session with hashes has no valid sessionId")
	}
	if len(p.thoughts) < p.declared {
		return fmt.Errorf("session %s has %d of its %d thoughts, so the file is cut short; %s", first.SessionID, len(p.thoughts), p.declared, importAnyway)
	}
	hash := first.SessionID
	for i, thought := range p.thoughts {
		body, err := thought.Body()
		if err != nil {
			return err
		}
		if hash = casefile.ChainHash(hash, body); hash != thought.Hash {
			return fmt.Errorf("thought %d of session %s does not match its hash, so it was changed after it was first saved; %s", i+1, first.SessionID, importAnyway)
		}
	}
	return nil
}

// derivedID returns the same version 4 UUID for the same seed.
func derivedID(seed string) string {
	return uuid.NewHash(sha256.New(), uuid.Nil, []byte(seed), 4).String()
}
