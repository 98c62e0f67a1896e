package toolkit_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

type everyKind struct {
	Text  string          `json:"someText" arg:"required"`
	Count int             `json:"count" arg:"min=1,max=20"`
	Sure  *bool           `json:"sure"`
	Names []string        `json:"names" arg:"enum=a|b"`
	Free  json.RawMessage `json:"free"`
	Steps []struct {
		Score float64 `json:"score" arg:"min=0,max=1"`
	} `json:"steps"`
}

func FuzzArguments(f *testing.F) {
	f.Add(`{"some_text":12,"count":"3","sure":"TRUE","names":"['a', 'B']","free":"{\"a\":[1]}","steps":[{"score":"0.5"},null],"other":0}`)
	f.Fuzz(func(t *testing.T, raw string) {
		tool := toolkit.New(toolkit.Spec{}, func(_ context.Context, a everyKind) (casefile.Notes, error) {
			if a.Text == "" || a.Count < 0 || a.Count > 20 || (a.Free != nil && !json.Valid(a.Free)) {
				t.Errorf("%s gave %+v", raw, a)
			}
			return casefile.Notes{}, nil
		})
		result := Must(tool.Handler(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{RawArguments: []byte(raw)}}))(t)
		if code := Parse(t, JSON(result.StructuredContent)).At("code").String(); code != "" && code != "invalid_input" {
			t.Errorf("%s gave %s", raw, result.StructuredContent)
		}
	})
}
