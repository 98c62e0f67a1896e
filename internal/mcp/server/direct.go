package server

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
)

// directCall is a tool call in its plainest form, which goes straight to its tool. mcp-go would parse
// the message four times and encode the answer three times, which is half of a cached call's time.
// Anything unusual still goes through mcp-go, so every protocol error is in its words.
type directCall struct {
	id      json.RawMessage
	request mcp.CallToolRequest
}

// asDirect reads a message as a directCall, and reports whether it is one.
func (s *Server) asDirect(message []byte) (call directCall, ok bool) {
	if !json.Valid(message) {
		return call, false
	}
	top, ok := members(message, "jsonrpc", "id", "method", "params")
	if !ok {
		return call, false
	}
	version, id, method, rawParams := top[0], top[1], top[2], top[3]
	if string(version) != `"2.0"` || string(method) != `"tools/call"` || !plainID(id) {
		return call, false
	}
	params, ok := members(rawParams, "name", "arguments", "_meta")
	if !ok {
		return call, false
	}
	name, arguments, rawMeta := params[0], params[1], params[2]
	if !startsWith(name, '"') || !startsWith(arguments, '{') {
		return call, false
	}
	call.id = id
	call.request.Params.Name = string(bytes.Trim(name, `"`))
	call.request.Params.RawArguments = arguments
	if rawMeta != nil {
		err := json.Unmarshal(rawMeta, &call.request.Params.Meta)
		if err != nil || call.request.Params.Meta.ProtocolVersion() != "" {
			return call, false
		}
	}
	_, known := s.tools[call.request.Params.Name]
	return call, known
}

func startsWith(value []byte, first byte) bool { return len(value) > 0 && value[0] == first }

// plainID reports whether id is a string, or an integer that a float64 holds exactly.
func plainID(id []byte) bool {
	_, err := strconv.ParseInt(string(id), 10, 53)
	return err == nil || startsWith(id, '"')
}

// members returns the values of an object, which must be valid JSON, in the order of the names.
// An absent member is nil. It fails on a member with any other name, and on one that comes twice.
func members(object []byte, names ...string) (values [][]byte, ok bool) {
	if !startsWith(object, '{') {
		return nil, false
	}
	values = make([][]byte, len(names))
	depth := 0
	start := 1 // The current member begins here.
	colon := 0 // Its name ends here.
	for i := 0; i < len(object); i++ {
		switch c := object[i]; {
		case c == '"':
			for i++; object[i] != '"'; i++ {
				if object[i] == '\\' {
					i++
				}
			}
		case c == ':' && depth == 1:
			colon = i
		case depth == 1 && (c == ',' || c == '}'):
			quotedName := bytes.TrimSpace(object[start:max(colon, start)])
			place := slices.IndexFunc(names, func(name string) bool {
				return len(quotedName) == len(name)+2 && string(quotedName[1:len(quotedName)-1]) == name
			})
			if place < 0 || values[place] != nil {
				return nil, false
			}
			values[place] = bytes.TrimSpace(object[colon+1 : i])
			start = i + 1
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return values, true
}

func (s *Server) answerDirect(ctx context.Context, call directCall) mcp.JSONRPCMessage {
	result, err := flight.Guard(func() (*mcp.CallToolResult, error) {
		return s.tools[call.request.Params.Name].Handler(ctx, call.request)
	})
	if err != nil {
		return s.failed(ctx, heading{ID: call.id, Method: mcp.MethodToolsCall}, err)
	}
	// Every result from toolkit holds its envelope twice: as structured content, and as its one text block.
	envelope, _ := result.StructuredContent.(json.RawMessage)
	answer := make([]byte, 0, 5*len(envelope)/2+128)
	answer = append(answer, `{"jsonrpc":"2.0","id":`...)
	answer = append(answer, call.id...)
	answer = append(answer, `,"result":{"content":[{"type":"text","text":"`...)
	// Only quotes and backslashes need escaping, because compact JSON has no control characters.
	for _, c := range envelope {
		if c == '"' || c == '\\' {
			answer = append(answer, '\\')
		}
		answer = append(answer, c)
	}
	answer = append(answer, `"}],"structuredContent":`...)
	answer = append(answer, envelope...)
	if result.IsError {
		answer = append(answer, `,"isError":true`...)
	}
	return json.RawMessage(append(answer, "}}"...))
}
