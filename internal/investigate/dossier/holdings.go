package dossier

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

// maxPersonsCompanies is how many of a person's companies are listed, direct and indirect together.
const maxPersonsCompanies = 1000

// checkCompanies names the search of the registry among a person's checks.
const checkCompanies = "companies"

// Values of Holding.Relation.
const (
	relationPartner    = "partner"
	relationIndirect   = "indirect"
	relationFormer     = "former"
	relationSoleTrader = "sole_trader"
)

// Holding is a company that a person stands behind, or once did.
type Holding struct {
	CNPJ              brazil.CNPJ `json:"cnpj"`
	RazaoSocial       string      `json:"razao_social,omitempty"`
	SituacaoCadastral string      `json:"situacao_cadastral,omitempty"`
	Relation          string      `json:"relation"`
	// Role is that of the person or, for an indirect holding, of the company Through which it is held.
	Role    string      `json:"role,omitempty"`
	Through brazil.CNPJ `json:"through,omitempty"`
	// Period is the time in which every step of the way down held, and Standing is that of the day asked about.
	tenure.Period
	Standing tenure.Standing `json:"standing,omitempty"`
	// OtherStays are the partner's other times in the company, if they left and came back.
	OtherStays []tenure.Period `json:"otherStays,omitempty"`
}

// DescribeRelation words the person's tie to the company, for analysts.
func (h Holding) DescribeRelation() string {
	tie := cmp.Or(h.Role, "Sócio")
	switch {
	case h.Through != "":
		tie = "Por meio de " + h.Through.Formatted()
	case h.Relation == relationSoleTrader:
		tie = "Empresário individual"
	}
	if h.Relation == relationFormer {
		return "Vínculo antigo: " + tie
	}
	return tie
}

// holdings is the search of the registry for one person. Its Limit says what it never sees.
type holdings struct {
	source.Outcome
	searched  bool
	day       brazil.Date
	companies []Holding
	// places has, by root, where each is in companies.
	places      map[string]int
	pastUnknown bool
	// spellings start with the one that was asked for.
	spellings []brazil.Partner
}

// holdingsOf goes down from a person, as many levels as a tree of owners goes up.
func (b *Batch) holdingsOf(ctx context.Context, person brazil.Partner, day, today brazil.Date) *holdings {
	h := &holdings{day: day, places: map[string]int{}}
	summary, err := b.registrySummary()
	if casefile.CodeOf(err) == casefile.NotConfigured {
		h.Limit = "As empresas da pessoa não foram procuradas: é preciso o cadastro local; veja `mcp-dadosbr registry`"
		return h
	}
	h.searched, h.Origin = true, summary.Origin()
	h.Limit = "Empresas de que a pessoa saiu antes de " + cmp.Or(b.releases().Reach(), summary.DataDate).Formatted() +
		", quando começa o histórico de sócios; ações de sociedades anônimas e empresários individuais cujo nome não traz o CPF"
	if err == nil {
		// The search is local and bounded, so it finishes even when the lists have used up the time.
		err = h.descend(context.WithoutCancel(ctx), b, person)
	}
	switch {
	case err != nil:
		h.companies = nil
		h.AddGap(casefile.GapUnavailable, "O cadastro local não pôde ser lido; importe-o de novo, com `mcp-dadosbr registry import`.")
	case h.pastUnknown:
		h.AddGap(casefile.GapUnavailable, unreadableHistory)
	case source.TooOld(h.Origin, today):
		h.AddGap(casefile.GapOldData, "O cadastro local é de "+summary.DataDate.Formatted()+", e é antigo demais; importe um novo.")
	case summary.Lacking() != nil:
		h.AddGap(casefile.GapUnreadable, "Algumas linhas da base da Receita não puderam ser importadas, e pode faltar alguma empresa.")
	}
	return h
}

func (h *holdings) descend(ctx context.Context, b *Batch, person brazil.Partner) error {
	h.companies = []Holding{}
	var level []Holding
	// A company that has respelt the person's name shows under what other name to look.
	h.spellings = []brazil.Partner{person}
	for i := 0; i < len(h.spellings); i++ {
		added, err := h.addCompaniesOf(ctx, b, h.spellings[i], Holding{})
		if err != nil {
			return err
		}
		level = append(level, added...)
	}
	for range maxOwnerLevels - 1 {
		var next []Holding
		for _, above := range level {
			company := brazil.Partner{Nome: above.RazaoSocial, Documento: above.CNPJ.Root(), Tipo: brazil.PessoaJuridica}
			added, err := h.addCompaniesOf(ctx, b, company, above)
			if err != nil {
				return err
			}
			next = append(next, added...)
		}
		level = next
	}
	slices.SortStableFunc(h.companies, func(a, b Holding) int { return a.Standing.Compare(b.Standing) })
	return nil
}

// addCompaniesOf adds, and returns, those that have or had a partner. above is that partner's own holding, unless it is the person.
func (h *holdings) addCompaniesOf(ctx context.Context, b *Batch, partner brazil.Partner, above Holding) (added []Holding, err error) {
	room := maxPersonsCompanies - len(h.companies)
	stakes, err := b.Registry.Stakes(ctx, partner, room, nil)
	h.pastUnknown = h.pastUnknown || stakes.PastUnknown
	if stakes.Present+stakes.Former > room && len(h.Gaps) == 0 {
		h.AddGap(casefile.GapOverLimit, fmt.Sprintf("A pessoa tem mais de %d empresas, e só as mais próximas aparecem.", maxPersonsCompanies))
	}
	for _, stake := range stakes.Found[:min(len(stakes.Found), room)] {
		if above.CNPJ == "" {
			h.learnSpellings(stake.Stays[0].Variants())
		}
		holding := h.holdingOf(stake, above)
		place, known := h.places[holding.CNPJ.Root()]
		switch {
		case holding.Never(), known && holding.Standing.Compare(h.companies[place].Standing) >= 0:
			continue
		case known:
			h.companies[place] = holding
		default:
			h.places[holding.CNPJ.Root()] = len(h.companies)
			h.companies = append(h.companies, holding)
		}
		added = append(added, holding)
	}
	return added, err
}

func (h *holdings) learnSpellings(variants []brazil.Partner) {
	for _, variant := range variants {
		if !slices.ContainsFunc(h.spellings, func(known brazil.Partner) bool { return known.Key() == variant.Key() }) {
			h.spellings = append(h.spellings, variant)
		}
	}
}

// spellingsWarning is empty unless the registry has the person under another name too.
func (h *holdings) spellingsWarning() string {
	var names []string
	for i := 1; i < len(h.spellings); i++ {
		names = append(names, h.spellings[i].Nome)
	}
	if len(names) == 0 {
		return ""
	}
	return "O cadastro também já grafou essa pessoa como " + strings.Join(names, "; ") + ". As empresas incluem essas grafias, mas as listas não: consulte-as também."
}

func (h *holdings) holdingOf(stake registry.Stake, above Holding) Holding {
	company, stay := stake.Company, tenure.On(stake.Stays, h.day)[0]
	holding := Holding{
		CNPJ: company.CNPJ, RazaoSocial: company.RazaoSocial, SituacaoCadastral: company.SituacaoCadastral,
		Relation: relationPartner, Role: stay.Qualificacao, Through: above.CNPJ, Period: above.Overlap(stay.Period), OtherStays: stay.Others,
	}
	if above.CNPJ != "" {
		holding.Relation = relationIndirect
	} else if company.SoleTrader() && stay.Listed {
		holding.Relation = relationSoleTrader
	}
	holding.Standing = holding.On(h.day)
	if holding.Standing == tenure.Ended {
		holding.Relation = relationFormer
	}
	return holding
}

// check shows the search beside the lists, with the registry's date. Its records are the companies.
func (h *holdings) check() casefile.Check {
	outcome := source.Outcome{Gaps: h.Gaps, Origin: h.Origin, Records: make([]casefile.Record, len(h.companies))}
	check := outcome.Check(checkCompanies)
	check.Records = nil
	return check
}
