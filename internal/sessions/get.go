package sessions

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/toolkit"
)

// pageBytes leaves a reply room for all but its thoughts.
const pageBytes = toolkit.MaxReplyBytes - 3000

// GetRequest is the arguments of getsession.
type GetRequest struct {
	Key    string `json:"key" arg:"required" desc:"The session's key or its sessionId."`
	Cursor string `json:"cursor" desc:"A reply's nextCursor."`
}

// Transcript is a session with its thoughts, or a page of them.
type Transcript struct {
	Key        string  `json:"key"`
	SessionID  string  `json:"sessionId"`
	Content    Content `json:"content"`
	NextCursor string  `json:"nextCursor,omitempty"`
	TxHash     string  `json:"txHash,omitempty"`
	PortalLink string  `json:"portalLink,omitempty"`
	casefile.Notes
}

// Content is a Transcript's thoughts. ThoughtCount counts those of the whole session.
type Content struct {
	Key          string             `json:"key"`
	Thoughts     []casefile.Thought `json:"thoughts"`
	ThoughtCount int                `json:"thoughtCount"`
	CreatedAt    time.Time          `json:"createdAt"`
}

func (l *Library) transcript(ctx context.Context, keyOrID string) (Transcript, casefile.Session, error) {
	session, err := l.Find(ctx, keyOrID)
	transcript := Transcript{Key: session.Key, SessionID: session.ID, Content: Content{
		Key: session.Key, Thoughts: []casefile.Thought{}, ThoughtCount: session.ThoughtCount, CreatedAt: session.CreatedAt,
	}}
	if err == nil && l.Archive != nil {
		transcript.TxHash, transcript.PortalLink, err = l.Archive.locate(ctx, owner(ctx), session.ID)
	}
	return transcript, session, err
}

// Whole returns a session with all its thoughts.
func (l *Library) Whole(ctx context.Context, keyOrID string) (Transcript, error) {
	transcript, session, err := l.transcript(ctx, keyOrID)
	if err == nil {
		transcript.Content.Thoughts, err = l.Thoughts(ctx, session)
	}
	return transcript, err
}

// Get returns as much of a session as fits in a reply. Its cursor is "thoughts.bytes":
// a thought too long for one reply is spread over several.
func (l *Library) Get(ctx context.Context, request GetRequest) (Transcript, error) {
	thoughtsText, bytesText, _ := strings.Cut(request.Cursor, ".")
	skip, err := toolkit.Offset(thoughtsText)
	offset, offsetErr := toolkit.Offset(bytesText)
	if err != nil || offsetErr != nil {
		return Transcript{}, toolkit.ErrBadCursor
	}
	page, session, err := l.transcript(ctx, request.Key)
	if err != nil {
		return Transcript{}, err
	}
	if skip >= session.ThoughtCount && skip > 0 {
		return Transcript{}, toolkit.ErrBadCursor
	}

	budget := pageBytes
	_, err = l.Store.ReadThoughts(ctx, owner(ctx), session.ID, skip, func(thought casefile.Thought) bool {
		thought.Thought, page.NextCursor = thought.Thought[min(offset, len(thought.Thought)):], strconv.Itoa(skip)
		if budget -= toolkit.Size(thought) + 1; budget < 0 && len(page.Content.Thoughts) > 0 {
			return false
		}
		if budget < 0 {
			if kept := page.cut(&thought, skip+1); kept > 0 {
				page.NextCursor = fmt.Sprintf("%d.%d", skip, offset+kept)
				page.Content.Thoughts = append(page.Content.Thoughts, thought)
				return false
			}
		}
		page.Content.Thoughts, page.NextCursor = append(page.Content.Thoughts, thought), ""
		skip, offset = skip+1, 0
		return true
	})
	return page, err
}

// cut makes one thought fit a page, and returns how much of its text it kept if not all.
func (t *Transcript) cut(thought *casefile.Thought, position int) (kept int) {
	whole := thought.Thought
	if thought.Thought = ""; toolkit.Size(thought) > pageBytes*3/4 {
		thought.Details, thought.Evidence = casefile.Details{}, nil
		t.Warn(fmt.Sprintf("The other fields of the thought at position %d are too long for a reply; `mcp-dadosbr sessions show` prints them.", position))
	}
	for thought.Thought = whole; toolkit.Size(thought) > pageBytes; thought.Thought = whole[:kept] {
		kept = len(thought.Thought) * 3 / 4
		for kept > 0 && !utf8.RuneStart(whole[kept]) {
			kept--
		}
	}
	if kept > 0 {
		t.Warn(fmt.Sprintf("The text of the thought at position %d is too long for one reply, and goes on in the next page.", position))
	}
	return kept
}
