package sample

import (
	"fmt"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Town is the demo's, as a user would name it.
const Town = "Vila Exemplo/SP"

func townBodies() (cityHall, healthFund Body) {
	cityHall = Body{CNPJ: demoCNPJ(80), Name: "MUNICIPIO DE VILA EXEMPLO", Sphere: "M", Town: "Vila Exemplo", UF: "SP", TownCode: "3599999", IsCityHall: true}
	healthFund = cityHall
	healthFund.CNPJ, healthFund.Name, healthFund.IsCityHall = demoCNPJ(81), "FUNDO MUNICIPAL DE SAUDE DE VILA EXEMPLO", false
	return cityHall, healthFund
}

// townRecords are those of the town's bodies in the registry.
func townRecords() (records []brazil.Company) {
	cityHall, healthFund := townBodies()
	natures := []brazil.Coded{{Codigo: "1244", Descricao: "Município"}, {Codigo: "1333", Descricao: "Fundo Público da Administração Direta Municipal"}}
	for i, body := range []Body{cityHall, healthFund} {
		records = append(records, brazil.Company{
			CNPJ: body.CNPJ, RazaoSocial: body.Name, SituacaoCadastral: brazil.Ativa, DataSituacaoCadastral: "1990-01-02", DataInicioAtividade: "1990-01-02",
			MatrizFilial: brazil.Matriz, NaturezaJuridica: natures[i], CNAEPrincipal: brazil.Coded{Codigo: "8411600", Descricao: "Administração pública"},
			Endereco: brazil.Address{CEP: "99999000", Logradouro: "PRACA DA MATRIZ", Numero: "1", Municipio: "VILA EXEMPLO", UF: "SP"},
		})
	}
	return records
}

// TownsPurchases returns the demo's PNCP. The city hall signs with a debarred builder, and gives three small waivers
// for like repairs to two builders of one holding. The health fund orders from shops under another body's price register.
func TownsPurchases(today brazil.Date) *PNCP {
	cityHall, healthFund := townBodies()
	p := &PNCP{Bodies: []Body{cityHall, healthFund}}
	companies := story(today)
	sign := func(buyer Body, number int, day brazil.Date, value float64, purchase, object string) {
		supplier := companies[number-1]
		p.Contracts = append(p.Contracts, Contract{
			Buyer: buyer, Sequence: len(p.Contracts) + 1, Purchase: purchase, Supplier: string(supplier.CNPJ), Name: supplier.RazaoSocial,
			Signed: day, Value: value, Object: object,
		})
	}
	waive := func(number int, day brazil.Date, value float64, object string) {
		const goodsAndServices = 19
		waiver := Purchase{Buyer: cityHall, Sequence: len(p.Purchases) + 1, Basis: goodsAndServices, Published: day, Awarded: value, Object: object}
		p.Purchases = append(p.Purchases, waiver)
		sign(cityHall, number, day, value, waiver.ID(), object)
	}

	sign(cityHall, 5, today.AddDays(-90), 640_000, "", "Reforma do ginásio de esportes")
	sign(cityHall, 3, today.AddDays(-250), 1_180_000, "", "Pavimentação de ruas do centro")
	// The law adds up one calendar year, so the repairs may not straddle two.
	lastRepair := today.AddDays(-5)
	if newYear := lastRepair[:len("2006")] + "-01-01"; lastRepair.AddDays(-50) < newYear {
		lastRepair = newYear.AddDays(-1)
	}
	for i, builder := range []int{1, 2, 1} {
		waive(builder, lastRepair.AddDays(25*(i-2)), float64(38_000+3_500*i), fmt.Sprintf("Reparo do telhado e das calhas da escola nº %d", i+1))
	}
	for i, object := range strings.Split("Papel sulfite;Lâmpadas;Uniformes;Sementes;Cadeiras;Tinta viária;Troféus;Pneus", ";") {
		waive(6+i, today.AddDays(-20-40*i), float64(4_200+2_900*(i*5%8)), object)
		sign(healthFund, 13+i, today.AddDays(-35-30*i), float64(21_000+9_000*i), string(demoCNPJ(82))+"-1-000007/2025", "Medicamentos")
	}
	return p
}
