package rules

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const day brazil.Date = "2026-06-30"

func factsOf(company brazil.Company, owners ...brazil.Company) *Facts {
	record := casefile.CompanyRecord{Company: company}
	f := &Facts{Company: record, HeadOffice: record, Owners: map[string]casefile.CompanyRecord{}, Outcomes: map[string]*source.Outcome{}, Day: day, Today: day}
	for _, owner := range owners {
		f.Owners[owner.CNPJ.Root()] = casefile.CompanyRecord{Company: owner}
	}
	return f
}

func bakeryFacts() *Facts { return factsOf(Company(Bakery, "PADARIA EXEMPLO LTDA")) }

// with gives the facts a source's records, judged on their day.
func (f *Facts) with(check string, records ...casefile.Record) *Facts {
	f.Outcomes[check] = &source.Outcome{Records: Judge(catalog.Find(check), records, f.Day)}
	return f
}

func raised(f *Facts) (text string) {
	for _, flag := range Flags(f) {
		text += fmt.Sprintf("%s:%s ", flag.Rule, flag.Severity)
	}
	return text
}

var suspension = casefile.Record{CNPJ: Bakery, Type: "Suspensão", Start: "2025-01-10", End: "2027-01-10", Authority: "Prefeitura de Vila Exemplo", Process: "123/2024"}

func TestEveryRuleIsFullyDeclared(t *testing.T) {
	for _, rule := range All() {
		if slices.Contains([]string{rule.ID, rule.Title, rule.Severity, rule.When, rule.InnocentCause}, "") {
			t.Errorf("%+v lacks a text", rule)
		}
	}
}

func TestAFlagsIDIsThatOfItsFact(t *testing.T) {
	idOf := func(change func(*Facts, *casefile.Record), more ...casefile.Record) string {
		f, record := bakeryFacts(), suspension
		change(f, &record)
		return Flags(f.with("ceis", append(more, record)...))[0].ID
	}
	same := func(*Facts, *casefile.Record) {}
	// Users keep ids, so this one must never change.
	id := "fl_3f4c8cf04ffe588c"
	WantEqual(t, idOf(same), id)
	for name, change := range map[string]func(*Facts, *casefile.Record){
		"another day":      func(f *Facts, _ *casefile.Record) { f.Day, f.Today = "2026-01-01", "2026-12-01" },
		"another branch":   func(f *Facts, _ *casefile.Record) { f.Company.CNPJ = "11222333000262" },
		"another name":     func(f *Facts, r *casefile.Record) { f.Company.RazaoSocial, r.Name = "NOVA", "NOVA" },
		"another spelling": func(_ *Facts, r *casefile.Record) { r.Type, r.Process, r.Text = "SUSPENSAO", "0123.2024", "nota" },
		"a doubt":          func(_ *Facts, r *casefile.Record) { r.Certainty = casefile.Probable },
		"the certificate too": func(f *Facts, _ *casefile.Record) {
			f.with("tcu", casefile.Record{List: catalog.RegisterCEIS, Type: "Suspensão", End: suspension.End})
		},
	} {
		if idOf(change) != id {
			t.Errorf("%s changed the id", name)
		}
	}
	for name, change := range map[string]func(*Facts, *casefile.Record){
		"another company":   func(f *Facts, _ *casefile.Record) { f.Company.CNPJ = "K7M2P9X4000304" },
		"another start":     func(_ *Facts, r *casefile.Record) { r.Start = "2025-02-10" },
		"another case":      func(_ *Facts, r *casefile.Record) { r.Process = "124/2024" },
		"another authority": func(_ *Facts, r *casefile.Record) { r.Authority = "Outra Prefeitura" },
	} {
		if idOf(change) == id {
			t.Errorf("%s kept the id", name)
		}
	}
	WantEqual(t, idOf(same, casefile.Record{Start: "2020-01-01", End: "2021-01-01"}), id)
	WantEqual(t, idOf(same, casefile.Record{Start: "2026-01-01"}) == id, false)
}

func TestAFlagNamesItsPartyAndThePathToIt(t *testing.T) {
	holding := Company(brazil.UsualHeadOffice("70000001"), "HOLDING")
	f := bakeryFacts()
	inForce := Judge(catalog.Find("ceis"), []casefile.Record{suspension}, day)
	f.Outcomes["ceis"] = &source.Outcome{Records: inForce, Partners: []source.PartnerEntry{
		{Party: PartnerParty(f.Company.QSA[0]), Records: inForce, Path: []brazil.CNPJ{Bakery}},
		{Party: companyParty(holding), Records: inForce, Path: []brazil.CNPJ{Bakery}},
	}}
	Parse(t, JSON(Flags(f))).Want(t,
		"*.party.name", `["PADARIA EXEMPLO LTDA","ANA INVENTADA","HOLDING"]`, "1.party.document", "***123456**", "2.party.cnpj", holding.CNPJ,
		"*.path", JSON([][]brazil.CNPJ{{Bakery}, {Bakery}, {Bakery, holding.CNPJ}}), "*.certainty", `["certain","probable","certain"]`)
}

func TestATCUDebarmentHasOneIDWithOrWithoutItsDetails(t *testing.T) {
	entry := casefile.Record{List: catalog.RegisterUnfit, Date: "2025-01-01", Text: "Data da Decisão: 01/01/2025 - 024.778/2024-9 - 1610/2025-PL"}
	detail := casefile.Record{List: catalog.RegisterUnfit, Start: "2025-03-01", End: "2099-03-01", Process: "024.778/2024-9"}
	WantEqual(t, Flags(bakeryFacts().with("tcu", entry))[0].ID, Flags(bakeryFacts().with("tcu", detail))[0].ID)
}
