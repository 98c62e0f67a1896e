package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const (
	maxMessageBytes = 4 << 20
	// edgeBytes is how much is kept from each end of a line that is too long, so that its id can still be found.
	edgeBytes = 512
)

// readLine returns the next line. If the line is over the limit, it returns only the two ends
// and skips the rest.
func readLine(input *bufio.Reader) (line []byte, tooLong bool, err error) {
	for {
		chunk, err := input.ReadSlice('\n')
		line = append(line, chunk...)
		tooLong = tooLong || len(bytes.TrimRight(line, "\r\n")) > maxMessageBytes
		if tooLong {
			line = append(line[:edgeBytes:edgeBytes], line[len(line)-edgeBytes:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), tooLong, err
		}
	}
}

const (
	idValue     = `"id"\s*:\s*(-?\d+|"[^"\\]*")`
	plainMember = `"\w+"\s*:\s*"[^"\\]*"`
)

// Clients put a message's id before or after its parameters. These patterns ignore an "id" inside the parameters.
var (
	idAtStart = regexp.MustCompile(`^\{\s*(?:` + plainMember + `\s*,\s*)*?` + idValue)
	idAtEnd   = regexp.MustCompile(`\}\s*,\s*(?:` + plainMember + `\s*,\s*)*` + idValue + `\s*(?:,\s*` + plainMember + `\s*)*\}$`)
)

// maxItems leaves room for the longest list that a tool takes.
const maxItems = 250_000

var (
	errTooLong      = casefile.Errorf(casefile.TooLarge, "the message is over the limit of 4 MiB")
	errTooManyItems = casefile.Errorf(casefile.TooLarge, "the message is over the limit of 200,000 items in its lists")
)

// hasTooManyItems reports whether a message has so many small values that parsing it would take fifty times its size.
// A list may also come as text, so semicolons and line ends count as separators, as commas do.
func hasTooManyItems(message []byte) bool {
	if len(message) <= maxItems {
		return false
	}
	commas := bytes.Count(message, []byte(","))
	semicolons := bytes.Count(message, []byte(";"))
	lineEnds := bytes.Count(message, []byte(`\n`))
	return max(commas, semicolons, lineEnds) > maxItems
}

// refuseTooLarge answers a message without parsing it, from what its two ends show.
// A tool call gets a tool result, as its sender expects, and anything else gets a JSON-RPC error.
func refuseTooLarge(message []byte, err error) mcp.JSONRPCMessage {
	headEnd := min(len(message), edgeBytes)
	tailStart := max(len(message)-edgeBytes, headEnd)
	edges := slices.Concat(message[:headEnd], message[tailStart:])
	var id mcp.RequestId
	for _, pattern := range []*regexp.Regexp{idAtEnd, idAtStart} {
		if match := pattern.FindSubmatch(edges); match != nil {
			_ = json.Unmarshal(match[1], &id) // An id that cannot be read is left out.
		}
	}
	if !id.IsNil() && bytes.Contains(edges, []byte(`"tools/call"`)) {
		return mcp.NewJSONRPCResultResponse(id, toolkit.Result(nil, err))
	}
	return mcp.NewJSONRPCError(id, mcp.INVALID_REQUEST, "too_large: "+err.Error(), json.RawMessage(toolkit.Envelope(nil, err)))
}
