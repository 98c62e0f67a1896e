package match_test

import (
	"strings"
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

func TestAddressesMatchAsPeopleWriteThem(t *testing.T) {
	// Each address is its street, number and unit.
	for _, test := range []struct{ a, b, want string }{
		{"AVENIDA DAS NUVENS 37|37|", "AVENIDA DAS NUVENS|37|", "address"},
		{"AVENIDA DAS NUVENS, Nº 37|37|", "AV NUVENS|N. 37|", "address"},
		{"RUA SETE DE SETEMBRO|10|", "R 7 DE SETEMBRO|010 FUNDOS|", "building"},
		{"RUA SETE DE SETEMBRO|DEZ|FUNDOS", "R 07 SETEMBRO|010 FUNDOS|", "address"},
		{"RUA VINTE E CINCO DE MARÇO|1.200|", "RUA 25 DE MARCO|1200|", "address"},
		{"RUA XV DE NOVEMBRO|5|", "RUA QUINZE DE NOVEMBRO|5|", "address"},
		{"RUA 1º DE MAIO|5|", "RUA PRIMEIRO DE MAIO|5|", "address"},
		{"RUA DAS NUVENS|37|", "AVENIDA DAS NUVENS|37|", "address"},
		{"RUA AV. DAS NUVENS|37|", "NUVENS|37|", "address"},
		{"RUA NUVENS|1|GALPAO20", "RUA NUVENS|1|GALPAO 20", "address"},
		{"RUA NUVENS|1|BLOCO B SALA 4", "RUA NUVENS|1|SL04; BL. B", "address"},
		{"RUA NUVENS|1|3º ANDAR, SALA 31", "RUA NUVENS|1|SALA SALA 31 ANDAR 3", "address"},
		{"RUA NUVENS|10-A|", "RUA NUVENS|10A|", "address"},
		{"RODOVIA BR 101|KM 12|", "ROD BR-101|KM12|", "address"},
		{"RUA NUVENS|1|BLOCO 2 SALA 4", "RUA NUVENS|1|BLOCO 4 SALA 2", "building"},
		{"RUA NUVENS|1|SALA 3A", "RUA NUVENS|1|SALA 3", "building"},
		{"RUA NUVENS|1|SALA 3 E 4", "RUA NUVENS|1|SALA 7", "building"},
		{"RUA NUVENS|1,200|", "RUA NUVENS|1 200|", "address"},
		{"RUA NUVENS|1.050|", "RUA NUVENS|10-50|", "address"},
		{"RUA NUVENS 10A|10A|", "RUA NUVENS|10 A|", "address"},
		{"RUA XV|10|", "RUA 15|10|", "address"},
		{"RUA NUVENS|10-50|", "RUA NUVENS|10-82|", ""},
		{"TRAVESSA DA RUA NOVA|10|", "RUA NOVA|10|", ""},
		{"RODOVIA BR 116|116|KM 10", "RODOVIA BR 116|116|KM 250", "building"},
		{"RODOVIA BR 116|116|KM 10", "RODOVIA BR 116|116|", "building"},
		{"RUA NUVENS|10 1 AND|", "RUA NUVENS|10|1 ANDAR", "address"},
		{"RUA NUVENS|12/14|", "RUA NUVENS|12|", "building"},
		{"RUA NUVENS|10A|", "RUA NUVENS|10|", ""},
		{"RUA 1|10|", "AVENIDA 1|10|", ""},
		{"RUA X|10|", "RUA DEZ|10|", ""},
		{"RUA 37|37|", "RUA 38|37|", ""},
		{"RUA PROJETADA 5|37|", "RUA PROJETADA|37|", ""},
		{"RODOVIA BR 101|KM 12|", "RODOVIA BR 101|KM 13|", ""},
	} {
		parts, others := strings.Split(test.a, "|"), strings.Split(test.b, "|")
		a, b := streetAddress(parts[0], parts[1], parts[2]), streetAddress(others[0], others[1], others[2])
		got := ""
		if match.ContactsOf(nil, "", a)[0] == match.ContactsOf(nil, "", b)[0] {
			got = match.Building
		}
		if match.SameAddress(a, b) {
			got = match.Address
		}
		if got != test.want {
			t.Errorf("%s and %s: got %q, want %q", test.a, test.b, got, test.want)
		}
	}
}

func TestAnotherCEPMakesTwoStreetsOnlyWhereATownCouldHaveBoth(t *testing.T) {
	for streets, want := range map[[2]string]bool{
		{"Rua Brasil", "Avenida Brasil"}: true, {"Rua Um", "Rua 1"}: true, {"Rua Brasil", "R. Brasil"}: false,
	} {
		a, b := streetAddress(streets[0], "10", ""), streetAddress(streets[1], "10", "")
		a.CEP, b.CEP = "99999001", "99999002"
		if match.MayBeTwoPlaces(a, b) != want || match.SameAddress(a, b) == want {
			t.Errorf("%v: want %t", streets, want)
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
