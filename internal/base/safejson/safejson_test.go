package safejson_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/safejson"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestEveryControlAndDirectionMarkIsEscaped(t *testing.T) {
	for r := rune(0x20); r <= 0xFFFF; r++ {
		escaped := string(safejson.Escape([]byte(string(r))))
		unsafe := unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
		if unsafe != (escaped != string(r)) {
			t.Errorf("%U became %s", r, escaped)
		}
	}
	WantEqual(t, string(safejson.Escape([]byte("\"ação\u009b2J – \u202eº\""))), `"ação\u009b2J – \u202eº"`)
}

func TestEscapingKeepsTheValueAndIsUndone(t *testing.T) {
	pieces := rapid.SampledFrom([]string{`\`, "u", "009b", `\u202e`, "\u009b", "\u202e", "\u061c", "\x7f", "\x1b", "\u2028", "ç", `"`, "<"})
	Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(rt, "pieces"), "")
		encoded := Must(json.Marshal(text))(t)
		escaped := safejson.Escape(encoded)
		var read string
		if json.Unmarshal(escaped, &read) != nil || read != text || string(safejson.Unescape(escaped)) != string(encoded) {
			rt.Fatalf("%q became %s", text, escaped)
		}
	})
}
