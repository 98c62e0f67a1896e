package sessions

import (
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var (
	noon     = time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)
	fileTime = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
)

func parseOne(t *testing.T, text string) parsedSession {
	t.Helper()
	sessions := Must(parseSessions([]byte(text), fileTime))(t)
	if len(sessions) != 1 {
		t.Fatalf("got %d sessions, want 1", len(sessions))
	}
	return sessions[0]
}

func wantRefused(t *testing.T, text string, fragments ...string) {
	t.Helper()
	_, err := parseSessions([]byte(text), fileTime)
	if err == nil {
		t.Fatalf("%q was accepted", text)
	}
	WantText(t, err.Error(), fragments...)
}

func textsOf(session parsedSession) []string {
	var texts []string
	for _, thought := range session.thoughts {
		texts = append(texts, thought.Thought)
	}
	return texts
}

func TestInterleavedLinesAreGroupedBySession(t *testing.T) {
	const text = `{"sessionId": "b", "thought": "b1", "thoughtNumber": 1}

		{"sessionId": "a", "thought": "a1", "thoughtNumber": 1} {"sessionId": "b",
		"thought": "b2", "thoughtNumber": 2}`
	var got [][]string
	for _, session := range Must(parseSessions([]byte(text), fileTime))(t) {
		got = append(got, textsOf(session))
	}
	WantEqual(t, got, [][]string{{"b1", "b2"}, {"a1"}})
}

func TestAThoughtIsFinalOnlyIfItSaysSo(t *testing.T) {
	for field, wantNext := range map[string]bool{
		``:                             true,
		`, "nextThoughtNeeded": true`:  true,
		`, "nextThoughtNeeded": false`: false,
	} {
		thought := parseOne(t, `{"thought": "a", "thoughtNumber": 1`+field+`}`).thoughts[0]
		WantEqual(t, thought.NextThoughtNeeded, wantNext)
	}
}

func TestAnImportedThoughtsTimeIsInUTCAndWholeMilliseconds(t *testing.T) {
	for name, test := range map[string]struct {
		fields string
		want   time.Time
	}{
		"Unix milliseconds":         {`"timestamp": 1740830400000`, noon},
		"Unix milliseconds as text": {`"timestamp": "1740830400000"`, noon},
		"offset":                    {`"timestamp": "2025-03-01T09:00:00-03:00"`, noon},
		"offset without a colon":    {`"timestamp": "2025-03-01T09:00:00-0300"`, noon},
		"space and no zone":         {`"timestamp": "2025-03-01 12:00:00"`, noon},
		"microseconds":              {`"timestamp": "2025-03-01T12:00:00.007999Z"`, noon.Add(7 * time.Millisecond)},
		"storedAt comes first":      {`"storedAt": "2025-03-01T12:00:00Z", "timestamp": "yesterday"`, noon},
		"no time":                   {`"totalThoughts": 1`, fileTime},
	} {
		t.Run(name, func(t *testing.T) {
			thought := parseOne(t, `{"thought": "a", "thoughtNumber": 1, `+test.fields+`}`).thoughts[0]
			WantEqual(t, thought.StoredAt.String(), test.want.String())
		})
	}
}

func TestAThinkStrategiesSessionIsConverted(t *testing.T) {
	session := parseOne(t, `{
		"id": "session-1", "strategy": "base_sequential", "timestamp": "2025-03-01T12:00:00Z",
		"thoughtHistory": [
			{"thought": "a", "thoughtNumber": 1, "totalThoughts": 5, "currentState": "problem_reception"},
			{"thought": "b", "thoughtNumber": 2, "totalThoughts": 1, "strategy": "react", "timestamp": "2025-03-01T13:00:00Z"}
		]
	}`)
	id := session.thoughts[0].SessionID
	WantEqual(t, session.thoughts, []casefile.Thought{
		{
			Thought: "a", ThoughtNumber: 1, TotalThoughts: 5, NextThoughtNeeded: true,
			Details: casefile.Details{Reasoning: casefile.Reasoning{Strategy: "linear", CurrentStage: "problem_reception"}},
			Tool:    "think-strategies", SessionID: id, StoredAt: noon,
		},
		{
			Thought: "b", ThoughtNumber: 2, TotalThoughts: 2, NextThoughtNeeded: true,
			Details: casefile.Details{Reasoning: casefile.Reasoning{Strategy: "react"}},
			Tool:    "think-strategies", SessionID: id, StoredAt: noon.Add(time.Hour),
		},
	})
}

func TestAnotherServersSessionGetsAnIDFromItsFirstThought(t *testing.T) {
	const first = `{"sessionId": "s1", "thought": "a", "thoughtNumber": 1, "timestamp": 1740830400000}`
	// The id must never change between releases, or importing a file again would duplicate its sessions.
	const id = "001ab771-3409-4f76-92de-2c0b041ad758"
	idOf := func(text string) string { return parseOne(t, text).thoughts[0].SessionID }

	WantEqual(t, idOf(first), id)
	WantEqual(t, idOf(first+`{"sessionId": "s1", "thought": "b", "thoughtNumber": 2}`), id)
	for old, changed := range map[string]string{`"s1"`: `"s2"`, `"a"`: `"b"`, "400000": "400001"} {
		if idOf(strings.Replace(first, old, changed, 1)) == id {
			t.Errorf("the id stays the same when %s becomes %s", old, changed)
		}
	}
}

func TestAKeyThatIsTooLongIsDropped(t *testing.T) {
	keyOf := func(key string) string {
		return parseOne(t, `{"thought": "a", "thoughtNumber": 1, "key": "`+key+`"}`).key
	}
	longest := strings.Repeat("k", 255)
	WantEqual(t, keyOf(longest), longest)
	WantEqual(t, keyOf(longest+"k"), "")
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	const good = `{"thought": "a", "thoughtNumber": 1}` + "\n"
	for name, test := range map[string]struct{ text, want string }{
		"empty":          {" \n", "it holds no thoughts"},
		"empty history":  {`{"thoughtHistory": []}`, "it holds no thoughts"},
		"web page":       {"<html>", "line 1: it is cut short or is not a session's JSON"},
		"cut line":       {good + `{"thought": "b`, "line 2: it is cut short"},
		"list":           {good + "\n\n[]", "line 4: a thought must not be a JSON array"},
		"wrong type":     {`{"thought": "a", "thoughtNumber": "1"}`, "line 1: thoughtNumber must not be a JSON string"},
		"blank text":     {good + `{"thought": " ", "thoughtNumber": 2}`, "line 2: a thought lacks"},
		"no number":      {`{"thought": "a"}`, "line 1: a thought lacks"},
		"bad in history": {`{"thoughtHistory": [{"thought": "a"}]}`, "line 1: a thought lacks"},
		"bad timestamp":  {`{"thought": "a", "thoughtNumber": 1, "timestamp": "yesterday"}`, "line 1: timestamp is neither"},
	} {
		t.Run(name, func(t *testing.T) { wantRefused(t, test.text, test.want) })
	}
}
