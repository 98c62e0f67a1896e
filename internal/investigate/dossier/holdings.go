package dossier

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// maxPersonsCompanies is how many of a person's companies are listed, direct and indirect together.
const maxPersonsCompanies = 1000

// checkCompanies names the search of the registry among a person's checks.
const checkCompanies = "companies"

// Values of Holding.Relation.
const (
	relationPartner    = "partner"
	relationIndirect   = "indirect"
	relationSoleTrader = "sole_trader"
)

// Holding is a company that a person stands behind.
type Holding struct {
	CNPJ              brazil.CNPJ `json:"cnpj"`
	RazaoSocial       string      `json:"razao_social,omitempty"`
	SituacaoCadastral string      `json:"situacao_cadastral,omitempty"`
	Relation          string      `json:"relation"`
	// Role is that of the person or, for an indirect holding, of the company Through which it is held.
	Role    string      `json:"role,omitempty"`
	Through brazil.CNPJ `json:"through,omitempty"`
	// Since is the latest entry date on the way down.
	Since brazil.Date `json:"since,omitempty"`
}

// DescribeRelation words the person's tie to the company, for analysts.
func (h Holding) DescribeRelation() string {
	switch h.Relation {
	case relationIndirect:
		return "Por meio de " + h.Through.Formatted()
	case relationSoleTrader:
		return "Empresário individual"
	}
	return cmp.Or(h.Role, "Sócio")
}

// holdings is the search of the registry for one person. Its Limit says what it never sees.
type holdings struct {
	source.Outcome
	searched  bool
	companies []Holding
	seen      map[string]bool
}

// holdingsOf goes down from a person, as many levels as a tree of owners goes up.
func (b *Batch) holdingsOf(ctx context.Context, person brazil.Partner, today brazil.Date) *holdings {
	h := &holdings{seen: map[string]bool{}}
	summary, err := b.registrySummary()
	if casefile.CodeOf(err) == casefile.NotConfigured {
		h.Limit = "As empresas da pessoa não foram procuradas: é preciso o cadastro local; veja `mcp-dadosbr registry`"
		return h
	}
	h.searched, h.Origin = true, summary.Origin()
	h.Limit = "Empresas de que a pessoa já saiu, ações de sociedades anônimas e empresários individuais cujo nome não traz o CPF"
	if err == nil {
		// The search is local and bounded, so it finishes even when the lists have used up the time.
		err = h.descend(context.WithoutCancel(ctx), b, person)
	}
	switch {
	case err != nil:
		h.companies = nil
		h.AddGap(casefile.GapUnavailable, "O cadastro local não pôde ser lido; importe-o de novo, com `mcp-dadosbr registry import`.")
	case source.TooOld(h.Origin, today):
		h.AddGap(casefile.GapOldData, "O cadastro local é de "+summary.DataDate.Formatted()+", e é antigo demais; importe um novo.")
	case summary.Lacking() != nil:
		h.AddGap(casefile.GapUnreadable, "Algumas linhas da base da Receita não puderam ser importadas, e pode faltar alguma empresa.")
	}
	return h
}

func (h *holdings) descend(ctx context.Context, b *Batch, person brazil.Partner) error {
	h.companies = []Holding{}
	if err := h.addCompaniesOf(ctx, b, person, Holding{}); err != nil {
		return err
	}
	start := 0
	for range maxOwnerLevels - 1 {
		level := h.companies[start:]
		start = len(h.companies)
		for _, above := range level {
			company := brazil.Partner{Nome: above.RazaoSocial, Documento: above.CNPJ.Root(), Tipo: brazil.PessoaJuridica}
			if err := h.addCompaniesOf(ctx, b, company, above); err != nil {
				return err
			}
		}
	}
	return nil
}

// addCompaniesOf adds those that have a partner. above is that partner's own holding, unless it is the person.
func (h *holdings) addCompaniesOf(ctx context.Context, b *Batch, partner brazil.Partner, above Holding) error {
	room := maxPersonsCompanies - len(h.companies)
	found, err := b.Registry.Holdings(ctx, partner, room)
	if found.Total > room && len(h.Gaps) == 0 {
		h.AddGap(casefile.GapOverLimit, fmt.Sprintf("A pessoa tem mais de %d empresas, e só as mais próximas aparecem.", maxPersonsCompanies))
	}
	for _, company := range found.Companies {
		if h.seen[company.CNPJ.Root()] {
			continue
		}
		h.seen[company.CNPJ.Root()] = true
		people := company.People()
		entry := people[slices.IndexFunc(people, func(p brazil.Partner) bool { return p.Key() == partner.Key() })]
		holding := Holding{
			CNPJ: company.CNPJ, RazaoSocial: company.RazaoSocial, SituacaoCadastral: company.SituacaoCadastral,
			Relation: relationPartner, Role: entry.Qualificacao, Through: above.CNPJ, Since: max(entry.DataEntrada, above.Since),
		}
		if above.CNPJ != "" {
			holding.Relation = relationIndirect
		} else if company.SoleTrader() {
			holding.Relation, holding.Since = relationSoleTrader, company.DataInicioAtividade
		}
		h.companies = append(h.companies, holding)
	}
	return err
}

// check shows the search beside the lists, with the registry's date. Its records are the companies.
func (h *holdings) check() casefile.Check {
	outcome := source.Outcome{Gaps: h.Gaps, Origin: h.Origin, Records: make([]casefile.Record, len(h.companies))}
	check := outcome.Check(checkCompanies)
	check.Records = nil
	return check
}
