package match

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestResembles(t *testing.T) {
	const official = "PADARIA SAO JOAO DO NORTE COMERCIO LTDA"
	for written, want := range map[string]bool{
		"Padaria São João": true, "Padar. Norte": true, "PSJN": true, "PadariaSaoJoao": true, "Pdaaria do Sul": true, "Sorte Grande": false, "Sorte S.A.": false, "Pa": true,
		"Mercado Sul Comércio Ltda": false, "Comércio Ltda": false, "": false, "No Sul": false,
	} {
		if Resembles(written, official) != want {
			t.Errorf("%q: want %v", written, want)
		}
	}
	for written, official := range map[string]string{
		"CSI": "COMPANHIA SIDERURGICA INVENTADA", "Companhia Fictícia de Alumínio": "CFA S.A.", "MSA": "M S A ENGENHARIA", "Loja XV": "XV COMERCIO",
	} {
		WantEqual(t, []any{written, Resembles(written, official)}, []any{written, true})
	}
	WantEqual(t, []bool{Distinctive("Sol Ltda"), Distinctive("Comércio Ltda 2"), Distinctive("#REF!")}, []bool{true, false, false})
}

func TestANameLosesItsLegalFormAndDocuments(t *testing.T) {
	for text, want := range map[string]string{
		"Cia. Boreal de Seguros S/A":         `{"Words":["BOREAL","SEGUROS"],"CPF":"","Root":""}`,
		"J. J. D'Ávila S.A.":                 `{"Words":["JJ","DAVILA"],"CPF":"","Root":""}`,
		"Tintas K L M S A":                   `{"Words":["TINTAS","KLM"],"CPF":"","Root":""}`,
		"Carla Inventada CPF 529.982.247-25": `{"Words":["CARLA","INVENTADA"],"CPF":"982247","Root":""}`,
		"71.000.005 CARLA INVENTADA - ME":    `{"Words":["CARLA","INVENTADA"],"CPF":"","Root":"71000005"}`,
		"Padaria (CNPJ 11.222.333/0001-81)":  `{"Words":["PADARIA"],"CPF":"","Root":"11222333"}`,
		"Ltda":                               `{"Words":null,"CPF":"","Root":""}`,
	} {
		WantEqual(t, JSON(ParseName(text)), want)
	}
}

func TestWhichNamesAreClose(t *testing.T) {
	for _, test := range []struct {
		typed, official string
		want            bool
	}{
		{"Aurora Prod. Quim. Ltda", "AURORA PRODUTOS QUIMICOS LTDA", true},
		{"Aurora Prods Quimicos", "AURORA PRODUTOS QUIMICOS LTDA", true},
		{"Cml Aurora", "COMERCIAL AURORA LTDA", true},
		{"Aurora Industria e Comercio", "AURORA IND E COM LTDA", true},
		{"Carla M. Inventada", "CARLA MARIA INVENTADA", true},
		{"Papelaria Cirro EIRELLI", "PAPELARIA CIRRO LTDA", true},
		{"J.J. Tintas", "JJ TINTAS", true},
		{"KLM Locacoes", "K L M LOCACOES", true},
		{"nutrikids", "NUTRI KIDS", true},
		{"Nutri Kids", "NUTRIKIDS LTDA", true},
		{"paodemel", "PAO DE MEL", true},
		{"3 M", "3M", true},
		{"Posto24 Horas", "POSTO 24 HORAS", true},
		{"Ppaelaria Ciro", "PAPELARIA CIRRO", true},
		{"Papelaria Cirro Matriz", "PAPELARIA CIRRO", true},
		{"Agencia Inventada de Aguas - AIA", "AGENCIA INVENTADA DE AGUAS", true},
		{"Carla Inventada 52998224725", "71.000.005 CARLA INVENTADA", true},
		{"Carla Inventada 52998224725", "CARLA INVENTADA ***111222**", false},
		{"Papelaria Cirro do Norte Novo", "PAPELARIA CIRRO", false},
		{"Papelaria Cirro", "PAPELARIA NIMBO", false},
		{"Auto Posto Zebedeu", "AUTO POSTO SABIA", false},
		{"71.000.137 Carla Inventada", "71.004.110 CARLA INVENTADA", false},
		{"Aurora Quimicos Brasil", "AURORA PRODUTOS QUIMICOS", true},
		{"Construtora Ipe Ltda (filial 2)", "CONSTRUTORA IPE", true},
		{"Mercado Nsa Sra Inventada", "MERCADO NOSSA SENHORA INVENTADA", true},
		{"JSA Engenharia", "J S A ENGENHARIA LTDA", true},
		{"Aurora II", "AURORA 2", true},
		{"Posto 3 Irmaos", "POSTO TRES IRMAOS", true},
		{"Pharmacia Kayapo Acessoria", "FARMACIA CAIAPO ASSESSORIA", true},
		{"Jaburu Mats Construcoes", "JABURU MATERIAIS DE CONSTRUCAO", true},
		{"Vimodas", "VI MODAS", true},
		{"Hosp. Dr. Inventado Jr", "HOSPITAL DOUTOR INVENTADO JUNIOR", true},
		{"Jaburu Material de Construção", "JABURU MATERIAIS PARA CONSTRUCAO", true},
		{"Auto Posto da Matriz", "AUTO POSTO SABIA", false},
		{"Aurora II", "AURORA III", false},
		{"Aurora Comercio e Servicos", "BOREAL COMERCIO E SERVICOS", false},
		{"Posto 2001", "POSTO 2000", false},
		{"Sol", "SUL", false},
		{"P C", "PAPELARIA CIRRO", false},
	} {
		if got := Compare(ParseName(test.typed), ParseName(test.official)); got.Close() != test.want {
			t.Errorf("%q and %q: got %+v", test.typed, test.official, got)
		}
	}
}

func TestTheNearerNameHasTheLowerDistance(t *testing.T) {
	typed, last := ParseName("Cia Aurora Produtos Quimicos"), -1
	for _, official := range []string{"COMPANHIA AURORA PRODUTOS QUIMICOS", "AURORA PRODUTOS QUIMICOS SA", "AURORA PRODUTOS QUIMICOSA", "AURORA PRODUTOS QUIMICOS NORTE", "AURORA PRODUTOS"} {
		distance := Compare(typed, ParseName(official)).Distance()
		if distance <= last {
			t.Errorf("%s is at %d, after one at %d", official, distance, last)
		}
		last = distance
	}
}
