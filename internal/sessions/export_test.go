package sessions

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const (
	savedID  = "0a1b2c3d-0000-4000-8000-000000000001"
	savedKey = "case_1-session.jsonl"
)

// savedSession returns a new library that holds one session of three thoughts.
func savedSession(t *testing.T) (*Library, casefile.Session) {
	t.Helper()
	db := store.New(store.Options{Dir: t.TempDir()})
	t.Cleanup(func() { _ = db.Close() })
	thoughts := []casefile.Thought{
		{Thought: "Who owns the bakery?", ThoughtNumber: 1, NextThoughtNeeded: true},
		{Thought: "Ação <b>\nsecond line", ThoughtNumber: 2, NextThoughtNeeded: true, Evidence: []string{"ev_1"}},
		{Thought: "Nothing found.", ThoughtNumber: 3},
	}
	for i := range thoughts {
		// The last number is over the total. An import that corrected the total would break the hash.
		thoughts[i].TotalThoughts = 2
		thoughts[i].SessionID = savedID
		thoughts[i].StoredAt = noon
	}
	session, _, err := db.ImportSession(t.Context(), caller.Local, store.Arrival{Key: savedKey, Thoughts: thoughts})
	if err != nil {
		t.Fatal(err)
	}
	return &Library{Store: db}, session
}

func exportJSONL(t *testing.T, library *Library, session casefile.Session) string {
	t.Helper()
	var text strings.Builder
	if err := library.WriteJSONL(t.Context(), &text, session); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestAnExportIsReadBackUnchanged(t *testing.T) {
	library, session := savedSession(t)
	exported := exportJSONL(t, library, session)
	WantEqual(t, strings.Count(exported, "\n"), 3)

	parsed := parseOne(t, exported)
	WantEqual(t, parsed.key, savedKey)
	WantEqual(t, parsed.thoughts, Must(library.Thoughts(t.Context(), session))(t))
}

func TestAnExportLeavesOutThoughtsAddedSinceTheSessionWasFound(t *testing.T) {
	library, session := savedSession(t)
	session.ThoughtCount = 1
	parsed := parseOne(t, exportJSONL(t, library, session))
	WantEqual(t, textsOf(parsed), []string{"Who owns the bakery?"})
}

func TestAnAlteredExportIsRefused(t *testing.T) {
	library, session := savedSession(t)
	exported := exportJSONL(t, library, session)
	lines := strings.SplitAfter(exported, "\n")
	const mismatch = " of session " + savedID + " does not match its hash"
	for name, test := range map[string]struct{ text, want string }{
		"edited":         {strings.Replace(exported, "Nothing found", "Fraud found", 1), "thought 3" + mismatch},
		"reordered":      {lines[0] + lines[2] + lines[1], "thought 2" + mismatch},
		"cut short":      {lines[0] + lines[1], "has 2 of its 3 thoughts"},
		"one hash gone":  {withoutHashes(lines[0]) + lines[1] + lines[2], "thought 1" + mismatch},
		"id in capitals": {strings.ReplaceAll(exported, savedID, strings.ToUpper(savedID)), "no valid sessionId"},
	} {
		t.Run(name, func(t *testing.T) { wantRefused(t, test.text, test.want) })
	}
}

func withoutHashes(text string) string {
	return regexp.MustCompile(`,"hash":"\w+"`).ReplaceAllString(text, "")
}

func TestAnExportWithoutItsHashesIsANewSession(t *testing.T) {
	library, session := savedSession(t)
	parsed := parseOne(t, withoutHashes(exportJSONL(t, library, session)))
	WantEqual(t, len(parsed.thoughts), 3)
	if parsed.thoughts[0].SessionID == savedID {
		t.Error("the session kept its id, so it could pass for the original")
	}
}

func TestAFailedWriteFailsTheExport(t *testing.T) {
	library, session := savedSession(t)
	reader, closed := io.Pipe()
	_ = reader.Close()
	for format, err := range map[string]error{
		"JSONL":    library.WriteJSONL(t.Context(), closed, session),
		"Markdown": library.WriteMarkdown(t.Context(), closed, session),
	} {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v, want the writer's error", format, err)
		}
	}
}

func TestMarkdownHasAHeadingAndACodeBlockForEachThought(t *testing.T) {
	library, session := savedSession(t)
	var text strings.Builder
	if err := library.WriteMarkdown(t.Context(), &text, session); err != nil {
		t.Fatal(err)
	}
	WantEqual(t, strings.Split(text.String(), "\n\n"), []string{
		`# Session case\_1-session.jsonl`,
		"- Id: `" + savedID + "`\n- Started: 2025-03-01T12:00:00Z\n- Thoughts: 3\n- Last hash: `" + session.Head + "`",
		"## 💭 Thought 1/2",
		"```text\nWho owns the bakery?\n```",
		"## 💭 Thought 2/2",
		"```text\nAção <b>\nsecond line\n```",
		"```text\nevidence: ev_1\n```",
		"## 💭 Thought 3/2 (final)",
		"```text\nNothing found.\n```",
		"",
	})
}

func TestTextCannotCloseItsCodeBlock(t *testing.T) {
	WantEqual(t, fenced("`a`\n\n"), "```text\n`a`\n```\n")
	WantEqual(t, fenced("```\n# a"), "````text\n```\n# a\n````\n")
	WantEqual(t, fenced("````` a ```"), "``````text\n````` a ```\n``````\n")
}

func TestAHeadingIsOneLineWithoutMarkup(t *testing.T) {
	WantEqual(t, escapeMarkdown("![a](b)\n# <i>*c*"), `\!\[a\](b) \# \<i\>\*c\*`)
}

func TestMarkdownHasNoTerminalEscapes(t *testing.T) {
	const text = "a\x1b[31mb"
	WantNoText(t, fenced(text)+escapeMarkdown(text), "\x1b")
}
