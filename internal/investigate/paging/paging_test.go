package paging

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestEachPageNamesTheNext(t *testing.T) {
	keep := func(page *string, next string) string {
		*page += ">" + next
		return *page
	}
	WantEqual(t, Must(Keep([]string{"a", "b", "c"}, "audit", keep))(t), "a>b>c>")
}

func TestOnlyASinglePageCanDoWithoutTheStore(t *testing.T) {
	unkept := func(*string, string) string { return "" }
	WantEqual(t, Must(Keep([]string{"a"}, "audit", unkept))(t), "a")
	_, err := Keep([]string{"a", "b"}, "audit", unkept)
	WantError(t, err, casefile.Unavailable, "mcp-dadosbr audit")
}
