package sessions

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// exportedLine is one line of an exported session. Its JSON is a stored format.
type exportedLine struct {
	casefile.Thought
	Key string `json:"key,omitempty"`
	// ThoughtCount counts the whole session's thoughts, so that an import notices when the end of a file is missing.
	ThoughtCount int `json:"thoughtCount,omitempty"`
}

// WriteJSONL writes a session as Import reads it: one thought a line, with its hash.
func (l *Library) WriteJSONL(ctx context.Context, w io.Writer, session casefile.Session) error {
	return writeJSONL(ctx, w, l.Store, owner(ctx), session)
}

// writeJSONL stops at session.ThoughtCount, although more may have been added since.
func writeJSONL(ctx context.Context, w io.Writer, s *store.Store, owner string, session casefile.Session) error {
	encoder := json.NewEncoder(w)
	var failure error
	left := session.ThoughtCount
	_, err := s.ReadThoughts(ctx, owner, session.ID, 0, func(thought casefile.Thought) bool {
		failure = encoder.Encode(exportedLine{Thought: thought, Key: session.Key, ThoughtCount: session.ThoughtCount})
		left--
		return failure == nil && left > 0
	})
	return cmp.Or(failure, err)
}

// WriteMarkdown writes a session for people to read.
func (l *Library) WriteMarkdown(ctx context.Context, w io.Writer, session casefile.Session) error {
	thoughts, err := l.Thoughts(ctx, session)
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "# Session %s\n\n- Id: `%s`\n- Started: %s\n- Thoughts: %d\n- Last hash: `%s`\n",
		escapeMarkdown(session.Key), session.ID, session.CreatedAt.Format(time.RFC3339), len(thoughts), session.Head)
	for _, thought := range thoughts {
		title, _ := terminal.ThoughtTitle(thought)
		fmt.Fprintf(&text, "\n## %s\n\n%s", escapeMarkdown(title), fenced(thought.Thought))
		if details := terminal.ThoughtDetails(thought); details != "" {
			text.WriteString("\n" + fenced(details))
		}
	}
	_, err = io.WriteString(w, text.String()+"\n")
	return err
}

var (
	markdownSyntax = regexp.MustCompile("[\\\\`*_<>\\[\\]&#!|~]")
	backticks      = regexp.MustCompile("`+")
)

func escapeMarkdown(text string) string {
	oneLine := strings.ReplaceAll(terminal.Sanitize(text), "\n", " ")
	return markdownSyntax.ReplaceAllString(oneLine, `\$0`)
}

// fenced puts text in a code block, so that no viewer makes a link, an image or HTML of it.
// The fence is longer than any run of backticks in the text, which therefore cannot close it.
func fenced(text string) string {
	text = strings.TrimRight(terminal.Sanitize(text), "\n")
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return fence + "text\n" + text + "\n" + fence + "\n"
}
