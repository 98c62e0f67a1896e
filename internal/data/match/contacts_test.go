package match_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// The keys in this file are hashed into registries on disk. A change that makes one of these
// tests fail needs a new version of the registry's format.

func contactKeys(phones []string, email string, address brazil.Address) []string {
	var keys []string
	for _, contact := range match.ContactsOf(phones, email, address) {
		keys = append(keys, contact.Kind+":"+contact.Key)
	}
	return keys
}

func TestContactsComeOnceAndInOrder(t *testing.T) {
	phones := []string{"(11) 3000-4321", "1130004321", "11987654321"}
	address := streetAddress("Av. Dr. João das Couves", "0120", "Sl. 04")
	WantEqual(t, contactKeys(phones, " Ana@PadariaExemplo.com.br ", address), []string{
		"phone:1130004321",
		"phone:11987654321",
		"email:ana@padariaexemplo.com.br",
		"domain:padariaexemplo.com.br",
		"building:SP|SAOPAULO|DOUTOR JOAO COUVES|120",
		"address:SP|SAOPAULO|DOUTOR JOAO COUVES|120|SALA 4",
	})
}

func TestPhoneKeys(t *testing.T) {
	for phone, want := range map[string][]string{
		"011 3000-4321": {"phone:1130004321"},
		"1132999999":    {"phone:1132999999"},
		"1139999999":    nil,
		"113000432":     nil,
		"551130004321":  nil,
		"":              nil,
	} {
		t.Run(phone, func(t *testing.T) { WantEqual(t, contactKeys([]string{phone}, "", brazil.Address{}), want) })
	}
}

func TestEmailKeys(t *testing.T) {
	WantEqual(t, contactKeys(nil, "Ana.Inventada@GMAIL.com", brazil.Address{}), []string{"email:ana.inventada@gmail.com"})
	WantEqual(t, contactKeys(nil, "x1@gmail.com", brazil.Address{}), []string{"email:x1@gmail.com"})
	WantEqual(t, contactKeys(nil, "ana@exemplo", brazil.Address{}), nil)
	WantEqual(t, contactKeys(nil, "exemplo.com.br", brazil.Address{}), nil)
	fillers := []string{"", "XXX", "000", "x0", "naotem", "naopossui", "naoinformado", "sememail", "nao", "sem", "email", "teste"}
	for _, filler := range fillers {
		WantEqual(t, contactKeys(nil, filler+"@exemplo.com.br", brazil.Address{}), nil)
	}
}

func TestAddressKeys(t *testing.T) {
	const building = "SP|SAOPAULO|FLORES|10"
	for name, test := range map[string]struct {
		address brazil.Address
		want    []string
	}{
		"no unit":         {streetAddress("R. das Flores", "10", ""), []string{"building:" + building}},
		"a unit of zeros": {streetAddress("R. das Flores", "10", "00"), []string{"building:" + building}},
		"a unit keeps its linking words": {
			streetAddress("Rua de da do das dos Flores", "10", "casa dos fundos"),
			[]string{"building:" + building, "address:" + building + "|CASA DOS FUNDOS"},
		},
		"letters and zeros": {streetAddress("Rua 07", "010-a", ""), []string{"building:SP|SAOPAULO|RUA 7|10A"}},
		"no number":         {streetAddress("Rua das Flores", "S/N", "Sala 1"), nil},
		"number zero":       {streetAddress("Rua das Flores", "SN 00", ""), nil},
		"no street":         {streetAddress("", "10", ""), nil},
		"no city":           {brazil.Address{Logradouro: "Rua das Flores", Numero: "10", UF: "SP"}, nil},
		"abroad":            {brazil.Address{Logradouro: "Rua das Flores", Numero: "10", Municipio: "Lisboa", UF: "EX"}, nil},
	} {
		t.Run(name, func(t *testing.T) { WantEqual(t, contactKeys(nil, "", test.address), test.want) })
	}
}

func TestEveryAbbreviationKeepsItsSpelling(t *testing.T) {
	for short, full := range map[string]string{
		"R AV AL PC PCA TV ROD EST":                          "RUA AVENIDA ALAMEDA PRACA PRACA TRAVESSA RODOVIA ESTRADA",
		"DR PROF PRES GAL GEN CEL BRIG":                      "DOUTOR PROFESSOR PRESIDENTE GENERAL GENERAL CORONEL BRIGADEIRO",
		"ENG GOV SEN DEP STA STO":                            "ENGENHEIRO GOVERNADOR SENADOR DEPUTADO SANTA SANTO",
		"SL LJ AP APTO APARTAMENTO CJ CONJUNTO BL AND QD LT": "SALA LOJA APT APT APT CONJ CONJ BLOCO ANDAR QUADRA LOTE",
		"CS": "CASA",
	} {
		WantEqual(t, format1Keys(streetAddress(short, "1", "")), []string{"SP|SAOPAULO|" + full + "|1"})
		WantEqual(t, contactKeys(nil, "", streetAddress("Nova "+short, "1", "")), []string{"building:SP|SAOPAULO|NOVA " + full + "|1"})
	}
}

func format1Keys(address brazil.Address) (keys []string) {
	for _, contact := range match.ContactsOf(nil, "", address) {
		keys = append(keys, match.AsInFormat1(contact, address).Key)
	}
	return keys
}

func TestFormat1KeepsItsKeys(t *testing.T) {
	const building = "SP|SAOPAULO|AVENIDA SETE SETEMBRO|10A"
	WantEqual(t, format1Keys(streetAddress("Av. Sete de Setembro", "010-a", "Sl. 04 bl 2 galpao20")), []string{building, building + "|SALA 4 BLOCO 2 GALPAO20"})
}

func TestDomainsAndBuildingsAreNotExact(t *testing.T) {
	exact := map[string]bool{}
	for _, contact := range match.ContactsOf([]string{"1130004321"}, "ana@exemplo.com.br", streetAddress("Rua A", "1", "Sala 2")) {
		exact[contact.Kind] = contact.Exact()
	}
	WantEqual(t, exact, map[string]bool{"phone": true, "email": true, "domain": false, "building": false, "address": true})
}
