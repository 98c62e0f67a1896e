package sessions

import (
	"context"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

// pageBytes is the room for thoughts in one reply. The rest is left for the reply's other fields.
const pageBytes = toolkit.MaxReplyBytes - 3000

// GetRequest is the arguments of getsession.
type GetRequest struct {
	Key    string `json:"key" arg:"required" desc:"The session's key or its sessionId."`
	Cursor string `json:"cursor" arg:"zeroAbsent" desc:"A reply's nextCursor."`
}

// Transcript is a session with its thoughts, or a page of them.
type Transcript struct {
	Key        string  `json:"key"`
	SessionID  string  `json:"sessionId"`
	Content    Content `json:"content"`
	NextCursor string  `json:"nextCursor,omitempty"`
	TxHash     string  `json:"txHash,omitempty"`
	PortalLink string  `json:"portalLink,omitempty"`
	// Investigation is on the first page of a session that is about companies.
	Investigation *casefile.Investigation `json:"investigation,omitempty"`
	casefile.Notes
}

// Content is a Transcript's thoughts. ThoughtCount counts those of the whole session.
type Content struct {
	Key          string    `json:"key"`
	Thoughts     []Piece   `json:"thoughts"`
	ThoughtCount int       `json:"thoughtCount"`
	CreatedAt    time.Time `json:"createdAt"`
}

// Piece is a thought, or the part of a very long one that fits in a reply.
type Piece struct {
	casefile.Thought
	// FieldsJSON is a part of the JSON text of its other fields, when they are too long to come whole.
	FieldsJSON string `json:"fieldsJson,omitempty"`
}

// transcript finds a session, and returns it with a Transcript that has no thoughts yet.
func (l *Library) transcript(ctx context.Context, keyOrID string) (Transcript, casefile.Session, error) {
	session, err := l.Find(ctx, keyOrID)
	transcript := Transcript{Key: session.Key, SessionID: session.ID, Content: Content{
		Key: session.Key, Thoughts: []Piece{}, ThoughtCount: session.ThoughtCount, CreatedAt: session.CreatedAt,
	}}
	if err == nil && l.Archive != nil {
		transcript.TxHash, transcript.PortalLink, err = l.Archive.locate(ctx, owner(ctx), session)
	}
	return transcript, session, err
}

// Whole returns a session with all its thoughts.
func (l *Library) Whole(ctx context.Context, keyOrID string) (Transcript, error) {
	transcript, session, err := l.transcript(ctx, keyOrID)
	if err != nil {
		return transcript, err
	}
	thoughts, err := l.Thoughts(ctx, session)
	for _, thought := range thoughts {
		transcript.Content.Thoughts = append(transcript.Content.Thoughts, Piece{Thought: thought})
	}
	if err == nil {
		l.addInvestigation(ctx, &transcript)
		l.warnIfAltered(ctx, &transcript)
	}
	return transcript, err
}

// addInvestigation says where the session's case stands now. Damage to a later thought does not keep the earlier ones from being read.
func (l *Library) addInvestigation(ctx context.Context, transcript *Transcript) {
	asked, err := l.inquiry(ctx, transcript.SessionID)
	if err != nil {
		transcript.Warn(fmt.Sprintf("The session's case could not be read, so take nothing as checked: %v.", err))
		return
	}
	investigation, warnings := l.Cases.Advise(ctx, asked)
	transcript.Investigation = investigation
	transcript.Warn(warnings...)
}

// warnIfAltered keeps a session that has lost a thought from passing for the whole of it.
// A failure to check is only a warning, since the thoughts of this page may still be readable.
func (l *Library) warnIfAltered(ctx context.Context, transcript *Transcript) {
	problem, err := l.Store.VerifySession(ctx, owner(ctx), transcript.SessionID)
	switch {
	case err != nil:
		transcript.Warn(fmt.Sprintf("It could not be checked that this session is whole: %v.", err))
	case problem != "":
		transcript.Warn("This session has been altered or damaged: " + problem + ".")
	}
}

// Get returns as much of a session as fits in a reply. A thought too long for one reply is spread
// over several, so the cursor is "thoughts.bytes": the thoughts to skip, and the offset in the next.
func (l *Library) Get(ctx context.Context, request GetRequest) (Transcript, error) {
	skip, offset, err := toolkit.Offsets(request.Cursor)
	if err != nil {
		return Transcript{}, err
	}
	page, session, err := l.transcript(ctx, request.Key)
	if err != nil {
		return Transcript{}, err
	}
	if skip >= session.ThoughtCount && skip > 0 {
		return Transcript{}, toolkit.ErrBadCursor
	}

	if request.Cursor == "" {
		l.addInvestigation(ctx, &page)
		l.warnIfAltered(ctx, &page)
	}

	budget := pageBytes
	if page.Investigation != nil {
		budget -= toolkit.Size(page.Investigation) + toolkit.Size(page.Warnings)
	}
	_, err = l.Store.ReadThoughts(ctx, owner(ctx), session.ID, skip, func(thought casefile.Thought) bool {
		size := toolkit.Size(thought) + 1
		// A page that has the investigation may leave even the first thought for the next.
		if size > budget && budget < pageBytes {
			page.NextCursor = strconv.Itoa(skip)
			return false
		}
		piece := Piece{Thought: thought}
		next := 0
		if size > pageBytes {
			piece, next = cut(thought, offset)
			page.Warn(fmt.Sprintf("The thought at position %d is too long for one reply: "+
				"join its thought, and any fieldsJson, across pages.", skip+1))
		}
		page.Content.Thoughts = append(page.Content.Thoughts, piece)
		if next > 0 {
			page.NextCursor = fmt.Sprintf("%d.%d", skip, next)
			return false
		}
		skip++
		offset = 0
		budget -= toolkit.Size(piece) + 1
		return true
	})
	return page, err
}

// cut returns as much of a long thought as fits in a page, starting offset bytes in, and
// the offset of the rest, or 0. Its text comes first, and then its other fields if they are long too.
func cut(thought casefile.Thought, offset int) (piece Piece, next int) {
	whole := thought.Thought
	textLength := len(whole)
	thought.Thought = ""
	if toolkit.Size(thought) > pageBytes/2 {
		fields, _ := toolkit.Marshal(struct { // These fields were read from JSON, so they always encode.
			casefile.Details
			Evidence []string `json:"evidence,omitempty"`
		}{thought.Details, thought.Evidence})
		whole += string(fields)
		thought.Details = casefile.Details{}
		thought.Evidence = nil
	}
	offset = min(offset, len(whole))
	end := len(whole)
	for {
		thought.Thought = whole[min(offset, textLength):min(end, textLength)]
		piece = Piece{Thought: thought, FieldsJSON: whole[max(offset, textLength):max(end, textLength)]}
		if toolkit.Size(piece) <= pageBytes || end == offset {
			if end == len(whole) {
				return piece, 0
			}
			return piece, end
		}
		// The next try is a quarter shorter, and does not end inside a character.
		end = offset + (end-offset)*3/4
		for end > offset && !utf8.RuneStart(whole[end]) {
			end--
		}
	}
}
