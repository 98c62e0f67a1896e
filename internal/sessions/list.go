package sessions

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const (
	listPage    = 50
	titleLength = 80
)

// ListRequest is the arguments of listsessions.
type ListRequest struct {
	Query              string `json:"query" desc:"Only sessions that have all these words, such as a company's name or CNPJ, whatever their case, accents or punctuation."`
	Cursor             string `json:"cursor" arg:"zeroAbsent" desc:"A reply's nextCursor."`
	IncludePortalLinks bool   `json:"includePortalLinks" desc:"Add explorer links for sessions that are on a chain."`
}

// Listing is a page of sessions, newest first.
type Listing struct {
	Sessions      []Listed `json:"sessions"`
	Count         int      `json:"count"`
	NextCursor    string   `json:"nextCursor,omitempty"`
	BucketAddress string   `json:"bucketAddress,omitempty"`
	casefile.Notes
}

// Listed is a session, titled with the start of its first thought.
type Listed struct {
	casefile.Session
	Title      string `json:"title,omitempty"`
	TxHash     string `json:"txHash,omitempty"`
	PortalLink string `json:"portalLink,omitempty"`
}

// List returns a page of the user's sessions.
func (l *Library) List(ctx context.Context, request ListRequest) (Listing, error) {
	after, err := parseListCursor(request.Cursor)
	if err != nil {
		return Listing{}, err
	}
	words := strings.Fields(searchable(request.Query))
	if len(words) == 0 && strings.TrimSpace(request.Query) != "" {
		return Listing{}, casefile.Errorf(casefile.InvalidInput, "query has no letters or digits to search for")
	}
	listing := Listing{Sessions: []Listed{}}
	listing.BucketAddress = l.refreshOrWarn(ctx, &listing.Notes)
	if err := l.Store.OnDisk(); err != nil {
		listing.Warn(fmt.Sprintf("Saved sessions are missing, and those listed are in memory only: %v.", err))
	}

	budget := toolkit.PageBytes
	err = l.each(ctx, after, func(session casefile.Session) (bool, error) {
		listed, matches, err := l.describe(ctx, session, words)
		if !matches || err != nil {
			return true, err
		}
		if !request.IncludePortalLinks {
			listed.PortalLink = ""
		}
		budget -= toolkit.Size(listed)
		full := len(listing.Sessions) == listPage || (budget < 0 && len(listing.Sessions) > 0)
		if full {
			last := listing.Sessions[len(listing.Sessions)-1]
			listing.NextCursor = fmt.Sprintf("%d.%s", last.CreatedAt.UnixMilli(), last.ID)
			return false, nil
		}
		listing.Sessions = append(listing.Sessions, listed)
		return true, nil
	})
	listing.Count = len(listing.Sessions)
	return listing, err
}

// parseListCursor returns the time and id of the last session listed. Unlike a count, they
// still mark the right place when sessions are added or deleted between pages.
func parseListCursor(cursor string) (casefile.Session, error) {
	if cursor == "" {
		return casefile.Session{}, nil
	}
	stamp, id, _ := strings.Cut(cursor, ".")
	millis, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil || id == "" {
		return casefile.Session{}, toolkit.ErrBadCursor
	}
	return casefile.Session{ID: id, CreatedAt: time.UnixMilli(millis)}, nil
}

// describe returns a session's entry in a listing, and whether the session has all the words.
// It reads only as far into the session as it takes to find them.
func (l *Library) describe(ctx context.Context, session casefile.Session, words []string) (listed Listed, matches bool, err error) {
	listed.Session = session
	missing := slices.Clone(words)
	crossOff := func(text string) {
		text = searchable(text)
		missing = slices.DeleteFunc(missing, func(word string) bool { return strings.Contains(text, word) })
	}
	missing = slices.DeleteFunc(missing, func(word string) bool {
		// Only a long word with a digit may match the key or the id, because a short one would match some id by chance.
		looksLikeID := len(word) >= 8 && strings.ContainsAny(word, "0123456789")
		return looksLikeID && strings.Contains(searchable(session.Key+" "+session.ID), word)
	})
	log := inquiry.NewLog(session.ID)
	_, err = l.Store.ReadThoughts(ctx, owner(ctx), session.ID, 0, func(thought casefile.Thought) bool {
		if listed.Title == "" {
			listed.Title = titleOf(thought)
		}
		if len(missing) > 0 {
			crossOff(thought.Thought + " " + thought.BranchID + " " + terminal.ThoughtDetails(thought))
			log.Add(thought)
		}
		return len(missing) > 0
	})
	if err == nil && len(missing) > 0 && !log.IsEmpty() {
		// The thoughts often have a company's number, and only the evidence has its name.
		var companies []brazil.Company
		companies, err = l.Cases.Companies(ctx, log.Inquiry(casefile.Thought{}))
		for _, company := range companies {
			crossOff(texts.Join(" ", string(company.CNPJ), company.RazaoSocial, company.NomeFantasia))
		}
	}
	switch {
	case ctx.Err() != nil:
		return listed, false, ctx.Err()
	case casefile.CodeOf(err) == casefile.NotFound: // The session was deleted meanwhile.
		return listed, false, nil
	case err != nil:
		// A damaged session is listed with the error as its title, so that it does not hide the others.
		listed.Title = err.Error()
		missing = nil
		err = nil
	}
	if l.Archive != nil {
		listed.TxHash, listed.PortalLink, err = l.Archive.locate(ctx, owner(ctx), session)
	}
	return listed, len(missing) == 0, err
}

func titleOf(first casefile.Thought) string {
	// The text is cut generously at first, so that masking is cheap and sees a CPF whole.
	start := brazil.Shorten(brazil.CleanText(first.Thought), 2*titleLength)
	return brazil.Shorten(brazil.MaskCPFs(start), titleLength)
}

var numberMarks = strings.NewReplacer(".", "", "/", "", "-", "")

// searchable folds text so that a CNPJ matches with or without its punctuation.
func searchable(text string) string { return brazil.Fold(numberMarks.Replace(text)) }
