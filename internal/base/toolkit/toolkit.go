// Package toolkit turns an argument struct and a plain function into an MCP tool with
// a plain schema, a lenient parser and the reply envelope that all tools share.
//
// An argument is a struct field with a json tag, a desc tag, and optionally an arg tag
// holding "required", "min=N", "max=N", "zeroAbsent" or "enum=a|b". The tag case:"snake"
// on an embedded struct advertises its fields in snake_case, except those tagged case:"keep".
package toolkit

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
)

// Clients cancel a call near 60 seconds and refuse a reply near 25,000 tokens.
const (
	TimeLimit     = 45 * time.Second
	MaxReplyBytes = 40_000
	// PageBytes is what a list may fill, leaving room for the rest of its reply.
	PageBytes = 30_000
)

// Spec describes a tool. No tool is destructive.
type Spec struct {
	Name        string
	Title       string
	Description string
	// Writes is set when a call changes what the user has stored.
	Writes bool
	// Journals is set when each call adds to the server's own journal, so that repeating one is not harmless.
	Journals bool
	// Outside is set when a call may reach a service outside this machine.
	Outside bool
	// Arguments completes, by name, those whose description or values are not constants and so cannot be tags.
	Arguments map[string]Argument
}

// Argument is what an argument's tags would say of it.
type Argument struct {
	Description string
	Enum        []string
}

// Warner is a pointer to a reply that embeds casefile.Notes.
type Warner[R any] interface {
	*R
	Warn(...string)
}

// New returns the tool that decodes its arguments into A and answers with handle's R.
func New[A, R any, W Warner[R]](spec Spec, handle func(context.Context, A) (R, error)) server.ServerTool {
	shape := shapeOf(reflect.TypeFor[A]())
	for _, property := range shape.Properties {
		if argument, ok := spec.Arguments[property.name]; ok {
			property.shape.Description, property.shape.Enum = argument.Description, argument.Enum
		}
	}
	tool := mcp.NewToolWithRawSchema(spec.Name, spec.Description, shape.schema())
	tool.Annotations = mcp.ToolAnnotation{
		Title:           spec.Title,
		ReadOnlyHint:    new(!spec.Writes),
		IdempotentHint:  new(!spec.Writes && !spec.Journals),
		DestructiveHint: new(false),
		OpenWorldHint:   new(spec.Outside),
	}

	call := func(ctx context.Context, request mcp.CallToolRequest) (R, error) {
		var arguments A
		var reply R
		warnings, err := decode(shape, rawArguments(request), &arguments)
		if err != nil {
			return reply, withWarnings(err, warnings)
		}
		if reply, err = handle(ctx, arguments); err != nil {
			return reply, withWarnings(err, warnings)
		}
		W(&reply).Warn(warnings...)
		return reply, nil
	}
	return server.ServerTool{Tool: tool, Handler: func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithTimeout(withProgressToken(ctx, request), TimeLimit)
		defer cancel()
		return Result(flight.Guard(func() (R, error) { return call(ctx, request) })), nil
	}}
}

func rawArguments(request mcp.CallToolRequest) []byte {
	if request.Params.RawArguments != nil {
		return request.Params.RawArguments
	}
	raw, _ := json.Marshal(request.Params.Arguments) // Set by in-process clients only; a failure decodes as no arguments.
	return raw
}

// withWarnings names the unknown arguments beside an input error, whose cause they often are.
func withWarnings(err error, warnings []string) error {
	if len(warnings) == 0 || casefile.CodeOf(err) != casefile.InvalidInput {
		return err
	}
	return casefile.Errorf(casefile.InvalidInput, "%s. %s", strings.TrimSuffix(err.Error(), "."), strings.Join(warnings, " "))
}

// Result wraps a reply, or its error, as structured content and as one text block.
func Result(data any, err error) *mcp.CallToolResult {
	encoded := Envelope(data, err)
	if len(encoded) > MaxReplyBytes {
		err = casefile.Errorf(casefile.TooLarge, "the reply would pass the limit of 40 kB; ask for less, or use the command line with --json")
		encoded = Envelope(nil, err)
	}
	return &mcp.CallToolResult{
		Content:           []mcp.Content{mcp.NewTextContent(string(encoded))},
		StructuredContent: json.RawMessage(encoded),
		IsError:           err != nil,
	}
}

type envelope struct {
	OK    bool          `json:"ok"`
	Data  any           `json:"data,omitempty"`
	Error string        `json:"error,omitempty"`
	Code  casefile.Code `json:"code,omitempty"`
}

// Envelope returns the JSON object with which every tool and command answers.
func Envelope(data any, err error) []byte {
	reply := envelope{OK: true, Data: data}
	if err = Explain(err); err != nil {
		reply = envelope{Error: err.Error(), Code: casefile.CodeOf(err)}
	}
	encoded, err := Printable(reply)
	if err != nil {
		return Envelope(nil, err)
	}
	return encoded
}

// Explain gives a context's error a code and a message, and returns any other as it is.
func Explain(err error) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return casefile.Errorf(casefile.Unavailable, "there was no answer within the time limit; draw no conclusion, and try again")
	case errors.Is(err, context.Canceled):
		return casefile.Errorf(casefile.Unavailable, "the call was cancelled before it finished")
	}
	return err
}
