package evidence

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

// pieceBytes leaves room for a piece in which every byte is a quote, and so doubles inside its page.
const pieceBytes = 18_000

// page is one piece of evidence that is too long for a reply. It has no answer, so that it cannot pass for the whole.
type page struct {
	casefile.Evidence
	casefile.Notes
	// Text is a piece of the whole evidence's JSON, which is TotalBytes long.
	Text       string `json:"text"`
	TotalBytes int    `json:"totalBytes"`
	NextCursor string `json:"nextCursor,omitempty"`
}

// Templates returns the resources through which evidence is read.
func (s *Store) Templates() []server.ServerResourceTemplate {
	asJSON := mcp.WithTemplateMIMEType("application/json")
	whole := mcp.WithTemplateDescription("An outside answer as it was given, with its URL, time and the SHA-256 of the source's bytes.")
	rest := mcp.WithTemplateDescription("The next page of evidence that gave a nextCursor.")
	return []server.ServerResourceTemplate{
		{Template: mcp.NewResourceTemplate(scheme+"{id}", "evidence", asJSON, whole), Handler: s.read},
		{Template: mcp.NewResourceTemplate(scheme+"{id}/{cursor}", "evidence-page", asJSON, rest), Handler: s.read},
	}
}

func (s *Store) read(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	uri := request.Params.URI
	id, cursor, _ := strings.Cut(strings.TrimPrefix(uri, scheme), "/")
	e, err := s.Get(ctx, id)
	if casefile.CodeOf(err) == casefile.NotFound {
		err = toolkit.MissingResource(ctx, uri, err)
	}
	if err != nil {
		return nil, err
	}
	text, err := toolkit.Printable(e)
	if err == nil && (cursor != "" || len(text) > toolkit.MaxReplyBytes) {
		text, err = pageOf(e, text, cursor)
	}
	if err != nil {
		return nil, err
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: "application/json", Text: string(text)}}, nil
}

// pageOf returns the page of the encoded evidence that starts at cursor, which counts bytes.
func pageOf(e casefile.Evidence, whole []byte, cursor string) ([]byte, error) {
	start, err := toolkit.Offset(cursor)
	if err != nil || start >= len(whole) || !utf8.RuneStart(whole[start]) {
		return nil, toolkit.ProtocolError(mcp.INVALID_PARAMS, toolkit.ErrBadCursor)
	}
	end := min(start+pieceBytes, len(whole))
	for end < len(whole) && !utf8.RuneStart(whole[end]) {
		end--
	}
	heading := casefile.Evidence{ID: e.ID, Kind: e.Kind, Subject: e.Subject, Source: e.Source, FetchedAt: e.FetchedAt, DataDate: e.DataDate}
	piece := page{Evidence: heading, Text: string(whole[start:end]), TotalBytes: len(whole)}
	if end < len(whole) {
		piece.NextCursor = strconv.Itoa(end)
		piece.Warn("This is only a part. Read " + scheme + e.ID + "/" + piece.NextCursor + " next, and join each page's text.")
	}
	return toolkit.Printable(piece)
}
