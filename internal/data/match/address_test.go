package match_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

func streetAddress(street, number, unit string) brazil.Address {
	return brazil.Address{Logradouro: street, Numero: number, Complemento: unit, Municipio: "São Paulo", UF: "SP"}
}

func TestSameAddress(t *testing.T) {
	office := streetAddress("Rua das Flores", "10", "Sala 4")
	otherCity := office
	otherCity.Municipio = "Campinas"
	for name, test := range map[string]struct {
		a, b brazil.Address
		want bool
	}{
		"another spelling":    {office, streetAddress("R. FLORES", "010", "SL 04"), true},
		"no unit on either":   {streetAddress("Rua A", "1", ""), streetAddress("Rua A", "1", ""), true},
		"a unit on one":       {office, streetAddress("Rua das Flores", "10", ""), false},
		"another unit":        {office, streetAddress("Rua das Flores", "10", "Sala 5"), false},
		"another number":      {office, streetAddress("Rua das Flores", "100", "Sala 4"), false},
		"another city":        {office, otherCity, false},
		"no number on either": {streetAddress("Rua A", "S/N", ""), streetAddress("Rua A", "S/N", ""), false},
	} {
		if got := match.SameAddress(test.a, test.b); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestSimilarStreet(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{"Rua das Flores", "FLORES", true},
		{"AVEN BRASIL", "AVDA BRASIL", true},
		{"Rua Marechal Inventado", "R MAL INVENTADO", false},
		{"Rua Marechal Inventado", "R MAR INVENT", true},
		{"Rua D Avila", "Rua Davila", true},
		{"Rua 01", "Rua 1", true},
		{"Rua 1", "Rua 15", false},
		{"Rua das Flores", "Rua das Pedras", false},
		{"Flores", "Pedras", false},
		{"Flores", "Rua Nova Flores", false},
	} {
		if match.SimilarStreet(test.a, test.b) != test.want || match.SimilarStreet(test.b, test.a) != test.want {
			t.Errorf("%q and %q: want %t in both orders", test.a, test.b, test.want)
		}
	}
}
