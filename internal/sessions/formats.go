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
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terms"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	maxKeyLength = 255
	importAnyway = "to import it as a new session, remove the hash fields"
)

// parsedSession is a session read from a file. It has at least one thought.
type parsedSession struct {
	key string
	// declared is the number of thoughts that the file claims for the session, or 0 if it gives none.
	declared int
	thoughts []casefile.Thought
	// bundled is set if it came in a bundle, and so with its evidence.
	bundled *bundledCase
}

func (p parsedSession) arrival() store.Arrival {
	if p.bundled == nil {
		return store.Arrival{Key: p.key, Thoughts: p.thoughts, LeftBehind: len(p.thoughts)}
	}
	return store.Arrival{Key: p.key, Thoughts: p.thoughts, Evidence: p.bundled.Evidence, LeftBehind: min(p.bundled.LeftBehind, len(p.thoughts))}
}

func (p parsedSession) rename(id string) {
	for i := range p.thoughts {
		p.thoughts[i].SessionID = id
	}
}

// entry is any JSON value in a session file: a line that this program or Recall exported,
// or the whole of a think-strategies session.json.
type entry struct {
	exportedLine
	// NextThoughtNeeded is a pointer here, as leaving it out must not make a thought final.
	NextThoughtNeeded *bool `json:"nextThoughtNeeded"`
	// Timestamp is Unix milliseconds from Recall, and ISO text from think-strategies.
	Timestamp      httpjson.Text `json:"timestamp"`
	CurrentState   string        `json:"currentState"`
	ID             string        `json:"id"`
	ThoughtHistory []entry       `json:"thoughtHistory"`
}

// parseSessions reads a sequence of JSON values, however they are spread over lines.
// A thought with no time of its own gets defaultTime.
func parseSessions(text []byte, defaultTime time.Time) ([]parsedSession, error) {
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
			return nil, fmt.Errorf("line %d: %w", lineOfValue(text, start), err)
		}
		for _, e := range entries {
			position, known := positions[e.SessionID]
			if !known {
				position = len(sessions)
				positions[e.SessionID] = position
				sessions = append(sessions, parsedSession{key: e.Key, declared: e.ThoughtCount})
			}
			sessions[position].thoughts = append(sessions[position].thoughts, e.thought(defaultTime))
		}
	}
	if len(sessions) == 0 {
		return nil, errors.New("it holds no thoughts")
	}
	for i := range sessions {
		if err := sessions[i].verifyOrAssignID(); err != nil {
			return nil, err
		}
	}
	return sessions, nil
}

// lineOfValue returns the number of the line on which the first value at or after offset begins.
func lineOfValue(text []byte, offset int) int {
	rest := bytes.TrimLeft(text[offset:], " \t\n")
	before := text[:len(text)-len(rest)]
	return 1 + bytes.Count(before, []byte("\n"))
}

// nextEntries reads one JSON value and returns an entry for each thought in it, or io.EOF after the last value.
func nextEntries(decoder *json.Decoder) ([]entry, error) {
	var e entry
	err := decoder.Decode(&e)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return nil, fmt.Errorf("%s must not be a JSON %s", cmp.Or(field, "a thought"), mismatch.Value)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		//nolint:errorlint // The cause is not wrapped, so that the caller cannot mistake it for io.EOF.
		return nil, fmt.Errorf("it is cut short or is not a session's JSON (%v)", err)
	}
	if err != nil {
		return nil, err
	}
	entries := []entry{e}
	if e.ThoughtHistory != nil {
		entries = e.ThoughtHistory
		for i := range entries {
			own := &entries[i]
			own.SessionID = e.ID
			own.Tool = "think-strategies"
			own.Strategy = cmp.Or(own.Strategy, e.Strategy)
			own.Timestamp = cmp.Or(own.Timestamp, e.Timestamp)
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

// thought converts an entry, filling in what other servers leave out. An entry with a hash
// gets no such help, because any change would break the hash.
func (e entry) thought(defaultTime time.Time) casefile.Thought {
	t := e.Thought
	t.NextThoughtNeeded = e.NextThoughtNeeded == nil || *e.NextThoughtNeeded
	if t.Hash != "" {
		return t
	}
	// Another program may mean something else by the same names.
	given, err := terms.Parse(string(t.Date), string(t.ContractValue), string(t.Buyer))
	if err != nil {
		given = casefile.Terms{}
	}
	t.Terms = given
	t.TotalThoughts = max(t.TotalThoughts, t.ThoughtNumber)
	t.CurrentStage = cmp.Or(t.CurrentStage, e.CurrentState)
	if t.Strategy == "base_sequential" {
		t.Strategy = "linear"
	}
	if t.StoredAt.IsZero() {
		t.StoredAt = cmp.Or(parseTimestamp(e.Timestamp), defaultTime)
	}
	t.StoredAt = t.StoredAt.UTC().Truncate(time.Millisecond)
	return t
}

func parseTimestamp(text httpjson.Text) time.Time {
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

// verifyOrAssignID verifies a session that has hashes, as this program's exports do, and gives any
// other session an id. It also drops a key that is too long.
func (p *parsedSession) verifyOrAssignID() error {
	if len(p.key) > maxKeyLength {
		p.key = ""
	}
	first := p.thoughts[0]
	if !slices.ContainsFunc(p.thoughts, func(t casefile.Thought) bool { return t.Hash != "" }) {
		// Other servers' ids collide, so the new id also depends on the first thought's time and text.
		p.rename(derivedID(first.SessionID + "\n" + first.StoredAt.String() + "\n" + first.Thought))
		return nil
	}
	if id, err := uuid.Parse(first.SessionID); err != nil || id.String() != first.SessionID {
		return errors.New("a session with hashes has no valid sessionId")
	}
	if len(p.thoughts) < p.declared {
		return fmt.Errorf("session %s has %d of its %d thoughts, so the file is cut short; %s",
			first.SessionID, len(p.thoughts), p.declared, importAnyway)
	}
	hash := first.SessionID
	for i, thought := range p.thoughts {
		body, err := thought.Body()
		if err != nil {
			return err
		}
		hash = casefile.ChainHash(hash, body)
		if hash != thought.Hash {
			return fmt.Errorf("thought %d of session %s does not match its hash, so it was changed after it was first saved; %s",
				i+1, first.SessionID, importAnyway)
		}
	}
	return nil
}

// derivedID returns the same version 4 UUID for the same seed.
func derivedID(seed string) string {
	return uuid.NewHash(sha256.New(), uuid.Nil, []byte(seed), 4).String()
}
