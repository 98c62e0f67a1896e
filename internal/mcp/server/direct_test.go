package server

import (
	"context"
	"log/slog"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// Whatever is answered directly must be what mcp-go would have answered.
func FuzzDirectCall(f *testing.F) {
	type arguments struct {
		Text string `json:"text" arg:"required"`
	}
	echo := toolkit.New(toolkit.Spec{Name: "echo"}, func(_ context.Context, a arguments) (casefile.Notes, error) {
		return casefile.Notes{Warnings: []string{a.Text}}, nil
	})
	s := New(Options{Logger: slog.New(slog.DiscardHandler), Tools: []Tool{{ServerTool: echo}}})
	const plain = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"text":"a \"}\\ <\u2028\n"}}}`
	if _, direct := s.asDirect([]byte(plain)); !direct {
		f.Fatal("a plain call is not answered directly")
	}
	f.Add(plain)
	f.Add(`{ "params" : {"_meta":{"progressToken":1},"arguments":{"x":[{}]},"name":"echo"}, "method":"tools/call","id":"a,b","jsonrpc":"2.0"}`)
	f.Add(`{"jsonrpc":"2.0","id":1,"id":2,"Method":"tools/call","params":{"name":"echo","arguments":{},"_meta":null}}`)
	f.Fuzz(func(t *testing.T, message string) {
		if call, direct := s.asDirect([]byte(message)); direct {
			asJSON := func(answer any) string { return testkit.Parse(t, testkit.JSON(answer)).String() }
			testkit.WantEqual(t, asJSON(s.answerDirect(t.Context(), call)), asJSON(s.handle(t.Context(), heading{}, []byte(message))))
		}
	})
}
