package links_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

func office(number, unit string) brazil.Address {
	return brazil.Address{
		Logradouro: "RUA DAS AMOSTRAS", Numero: number, Complemento: unit,
		Bairro: "CENTRO", CEP: "01001000", Municipio: "SAO PAULO", UF: "SP",
	}
}

func TestAddressLinks(t *testing.T) {
	const sameBuilding = "weak address: RUA DAS AMOSTRAS, 10, SAO PAULO/SP (complemento diferente ou ausente)"
	for name, test := range map[string]struct {
		a, b brazil.Address
		want []string
	}{
		"the same unit":  {office("10", "SALA 4"), office("10", "SL 04"), []string{"medium address: RUA DAS AMOSTRAS, 10, SALA 4, SAO PAULO/SP"}},
		"another unit":   {office("10", "SALA 4"), office("10", "SALA 5"), []string{sameBuilding}},
		"no unit":        {office("10", ""), office("10", ""), []string{"weak address: RUA DAS AMOSTRAS, 10, SAO PAULO/SP (sem complemento em nenhuma)"}},
		"another number": {office("10", "SALA 4"), office("11", "SALA 4"), nil},
		"no number":      {office("S/N", "SALA 4"), office("S/N", "SALA 4"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := company(1), company(2)
			a.Endereco, b.Endereco = test.a, test.b
			wantLinks(t, between(a, b), test.want...)
		})
	}
}

func TestEmailLinks(t *testing.T) {
	for name, test := range map[string]struct {
		a, b string
		want []string
	}{
		"the same address":  {"ana@exemplo.com.br", "ANA@exemplo.com.br", []string{"weak email: a***@exemplo.com.br"}},
		"the same domain":   {"ana@exemplo.com.br", "beto@exemplo.com.br", []string{"weak email: domínio exemplo.com.br"}},
		"an accountant":     {"fiscal@gmail.com", "fiscal@gmail.com", []string{"weak email: f***@gmail.com (provável contador)"}},
		"an accented start": {"érica@gmail.com", "érica@gmail.com", []string{"weak email: é***@gmail.com"}},
		"a public provider": {"ana@gmail.com", "beto@gmail.com", nil},
		"a filler":          {"naotem@exemplo.com.br", "naotem@exemplo.com.br", nil},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := company(1), company(2)
			a.Email, b.Email = test.a, test.b
			wantLinks(t, between(a, b), test.want...)
		})
	}
}

func TestSeveralPhonesMakeOneLink(t *testing.T) {
	a, b := company(1), company(2)
	a.Telefones = []string{"1130009876", "1130004321", "11987654388"}
	b.Telefones = []string{"11987654388", "1130004321"}
	wantLinks(t, between(a, b), "weak phone: (11) ****-**21")
}

func TestASoleTradersContactsAreHiddenOnEitherSide(t *testing.T) {
	firm, trader := company(1), company(2)
	trader.NaturezaJuridica.Codigo = "2135"
	firm.Endereco, trader.Endereco = office("10", "CASA 2"), office("10", "CASA 2")
	firm.Email, trader.Email = "loja@inventada.com.br", "ana@inventada.com.br"
	want := []string{
		"medium address: endereço de empresário individual em SAO PAULO/SP",
		"medium convergence: endereço + contato",
		"weak email: e-mail de empresário individual",
	}
	wantLinks(t, between(firm, trader), want...)
	wantLinks(t, between(trader, firm), want...)
}

func TestAContactSetAsideAsAHubLinksNobody(t *testing.T) {
	a, b := company(1), company(2)
	a.Telefones, b.Telefones = []string{"1130004321"}, []string{"1130004321"}
	withoutHub := party(a)
	withoutHub.Contacts = nil
	wantLinks(t, links.Among([]links.Party{withoutHub, party(b)}, day))
}
