package server

import (
	"bytes"
	"io"
	"net/http"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/safejson"
)

// outgoing returns the writer that both transports send through. Each message is one write, so no secret is split between two.
func (s *Server) outgoing(w io.Writer) io.Writer {
	return s.options.Redactor.Writer(safejson.Writer(withoutNullID{w}))
}

// withoutNullID leaves the id out of an error that answers no known request. mcp-go writes
// null there, which MCP forbids, so the official clients would drop the error unread.
type withoutNullID struct{ next io.Writer }

func (w withoutNullID) Write(message []byte) (int, error) {
	sent := message
	if rest, found := bytes.CutPrefix(message, []byte(`{"jsonrpc":"2.0","id":null,`)); found {
		sent = slices.Concat([]byte(`{"jsonrpc":"2.0",`), rest)
	}
	if _, err := w.next.Write(sent); err != nil {
		return 0, err
	}
	return len(message), nil
}

// filtering passes each response's body through outgoing.
func (s *Server) filtering(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(filtered{w, s.outgoing(w)}, r)
	})
}

type filtered struct {
	http.ResponseWriter
	body io.Writer
}

func (f filtered) Write(text []byte) (int, error) { return f.body.Write(text) }
func (f filtered) Flush()                         { _ = http.NewResponseController(f.ResponseWriter).Flush() }
func (f filtered) Unwrap() http.ResponseWriter    { return f.ResponseWriter }
