package catalog_test

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func gazettes(excerpts ...string) string {
	found := []Args{}
	for _, excerpt := range excerpts {
		found = append(found, Args{"territory_name": "Vila Exemplo", "state_code": "SP", "date": "2026-01-05", "excerpts": []string{excerpt}, "url": "javascript:x"})
	}
	return JSON(Args{"total_gazettes": len(found), "gazettes": found})
}

func TestGazettesAboutOtherCompaniesAreNeitherAHitNorAClear(t *testing.T) {
	own, other := "Contratada: "+bakery.CNPJ.Formatted(), "Contratada: "+stranger.Formatted()
	for reply, want := range map[string][]any{
		gazettes():                          {"status", "none"},
		gazettes(own):                       {"count", 1, "records.0.text", own, "records.0.url", ""},
		gazettes("11.222.333/\n0001-81"):    {"records.0.cnpj", Bakery},
		gazettes(other):                     {"status", "not_checked"},
		gazettes(other, own):                {"count", 1, "records.0.text", own},
		gazettes("um trecho sem CNPJ", own): {"records.*.certainty", `["probable",null]`},
	} {
		inquire(t, "gazettes", OK(reply)).shown().Want(t, want...)
	}
}
