package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var (
	cityHall   = sample.Body{CNPJ: numbered(900), Name: "MUNICIPIO DE VILA EXEMPLO", Sphere: "M", Town: "Vila Exemplo", UF: "SP", TownCode: "3599999", IsCityHall: true}
	healthFund = bodyInTown(901, "FUNDO MUNICIPAL DE SAUDE", "M")
	otherCity  = sample.Body{CNPJ: numbered(910), Name: "MUNICIPIO DE CAMPO INVENTADO", Sphere: "M", Town: "Campo Inventado", UF: "MG", TownCode: "3199999", IsCityHall: true}
)

func bodyInTown(number int, name, sphere string) sample.Body {
	body := cityHall
	body.CNPJ, body.Name, body.Sphere, body.IsCityHall = numbered(number), name, sphere, false
	return body
}

func recordOf(body sample.Body) brazil.Company {
	record := Company(body.CNPJ, body.Name)
	record.NaturezaJuridica, record.QSA = brazil.Coded{Codigo: "1244", Descricao: "Município"}, nil
	record.Endereco.Municipio, record.Endereco.UF = strings.ToUpper(body.Town), body.UF
	return record
}

// auditWorld has a PNCP with no contracts yet, and no pace.
type auditWorld struct {
	*world
	pncp *sample.PNCP
}

func newAuditWorld(t testing.TB) *auditWorld {
	w := &auditWorld{vettingWorld(t, "DADOSBR_PNCP_RATE=0", "DADOSBR_OPENCNPJ_RATE=0"), &sample.PNCP{Bodies: []sample.Body{cityHall, otherCity}}}
	w.Register(recordOf(cityHall), recordOf(healthFund), recordOf(otherCity))
	w.Route(PNCP, Answering(w.pncp.Answer))
	w.Route(Towns, Answering(w.pncp.Answer))
	return w
}

// sign adds a contract, and returns it to be changed.
func (w *auditWorld) sign(buyer sample.Body, with brazil.Company, day brazil.Date, value float64) *sample.Contract {
	w.pncp.Contracts = append(w.pncp.Contracts, sample.Contract{
		Buyer: buyer, Sequence: len(w.pncp.Contracts) + 1, Supplier: string(with.CNPJ), Name: with.RazaoSocial, Signed: day, Value: value,
	})
	return &w.pncp.Contracts[len(w.pncp.Contracts)-1]
}

// waive adds a small waiver whose winners have a result, and no contract.
func (w *auditWorld) waive(buyer sample.Body, day brazil.Date, value float64, object string, winners ...brazil.Company) *sample.Purchase {
	waiver := sample.Purchase{Buyer: buyer, Sequence: len(w.pncp.Purchases) + 1, Basis: 19, Published: day, Awarded: value, Object: object}
	for _, winner := range winners {
		waiver.Winners = append(waiver.Winners, sample.Contract{Supplier: string(winner.CNPJ), Name: winner.RazaoSocial, Signed: day, Value: value / float64(len(winners))})
	}
	w.pncp.Purchases = append(w.pncp.Purchases, waiver)
	return &w.pncp.Purchases[len(w.pncp.Purchases)-1]
}

var in2025 = []string{"--from", "2025-01-01", "--to", "2025-12-31"}

func (w *auditWorld) audit(buyer any, args ...string) Value {
	w.t.Helper()
	return w.json(0, slices.Concat([]string{"audit", Parse(w.t, JSON(buyer)).String()}, in2025, args)...).At("data")
}

func raisedIn(audited Value) (raised []string) {
	for _, flag := range audited.At("flags").Items() {
		raised = append(raised, flag.At("rule").String()+" "+flag.At("severity").String())
	}
	return raised
}

func impediment(company brazil.Company) Sanction {
	return Sanction{
		Document: string(company.CNPJ), Category: "Impedimento/proibição de contratar com prazo determinado", Basis: "LEI 14133 - ART. 156, III",
		Start: "01/03/2025", End: "30/09/2025",
	}
}
