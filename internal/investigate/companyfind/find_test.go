package companyfind

import (
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestFindRequestsAreReadLeniently(t *testing.T) {
	for request, want := range map[FindRequest]registry.Query{
		{Name: "padaria", UF: "sp", Status: "ativa"}: {Name: "padaria", UF: "SP", Status: "ATIVA", Limit: 20},
		{PartnerDocument: "123456"}:                  {Document: "***123456**", Limit: 20},
		{PartnerDocument: "123.456.789-09"}:          {Document: "***456789**", Limit: 20},
		{CNAE: "111301"}:                             {CNAE: "0111301", Limit: 20},
		{CNAE: "1091-1/02", Limit: 100, Cursor: "7"}: {CNAE: "1091102", Limit: 100, Offset: 7},
	} {
		WantEqual(t, Must(request.parse())(t), want)
	}
	for _, cpf := range []string{"01234567890", "1234567890", "012345678", "0123456789 0", "012_345_678_90", "12. 345. 678 - 90", "012  345  678"} {
		WantEqual(t, Must(FindRequest{Name: "ANA " + cpf}.parse())(t).Name, "ANA ***345678**")
	}
	WantEqual(t, Must(FindRequest{Name: "ANA 012.345.678 2024"}.parse())(t).Name, "ANA ")
	WantEqual(t, Must(FindRequest{Name: "71.000.005 ANA 24H"}.parse())(t).Name, "71.000.005 ANA 24H")
}

func TestBadFindRequestsAreRefused(t *testing.T) {
	for request, cause := range map[FindRequest]string{
		{UF: "SP", Status: "ATIVA"}:          "at least one of",
		{Name: "?!"}:                         "no letters or digits",
		{Name: "11.222.333/0001-81"}:         "is a CNPJ",
		{PartnerDocument: "12345"}:           "partner_document must be",
		{CNAE: "109"}:                        "2, 4 or 7 digits",
		{Municipio: "Recife 529.982.247-25"}: "not a code",
		{Municipio: "3550308"}:               "not a code",
		{Name: "a", Status: "FECHADA"}:       "status must be",
		{Name: "a", Limit: 101}:              "from 1 to 100",
		{Name: "a", Cursor: "next"}:          "nextCursor",
	} {
		_, err := request.parse()
		WantError(t, err, casefile.InvalidInput, cause)
	}
	longest := strings.Repeat("é", maxQueryLength)
	Must(FindRequest{Name: longest}.parse())(t)
	_, err := FindRequest{Name: longest, Partner: "a"}.parse()
	WantError(t, err, casefile.TooLarge, "400")
}

func TestHalfOfAPersonsIdentityMatchesNamesakes(t *testing.T) {
	for query, want := range map[registry.Query]bool{
		{Partner: "ANA"}:                          true,
		{Document: "***123456**"}:                 true,
		{Partner: "ANA", Document: "***123456**"}: false,
		{Document: "11222333"}:                    false,
		{Name: "PADARIA"}:                         false,
	} {
		if matchesNamesakes(query) != want {
			t.Errorf("%+v: want %t", query, want)
		}
	}
}
