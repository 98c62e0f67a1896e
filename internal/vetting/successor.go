package vetting

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

const (
	maxSiblings       = 500
	successorsFlagged = 3
	// A company opened or joined from this long before a sanction may have been set up to escape it.
	successorWindowDays = 365
	successorsTopic     = "Não verificado: sucessoras de empresas sancionadas"
)

// sibling is a debarred company that shares a partner with the one being vetted.
type sibling struct {
	Company  brazil.Company    `json:"company"`
	Partner  brazil.Partner    `json:"partner"`
	Records  []casefile.Record `json:"records"`
	evidence string
	// likeness is what else the two have in common, in words.
	likeness string
}

// debarredSiblings needs the registry, since no online source lists a partner's companies.
func (v *Vetter) debarredSiblings(ctx context.Context, f facts) (debarred []sibling, gap string) {
	if !f.outcome(checkCEIS).ran() {
		return nil, ""
	}
	summary, err := v.Registry.Summary(ctx)
	if err != nil {
		return nil, successorsTopic + " (é preciso o cadastro local; veja `mcp-dadosbr registry`)"
	}
	siblings, complete := v.siblingsOf(ctx, f)
	if gap = successorsTopic + " pelo TCU (só o CEIS é consultado)"; !complete || summary.Lacking() != nil {
		gap = successorsTopic + ", em parte (só o CEIS é consultado, e os sócios têm empresas demais ou o cadastro local tem falhas)"
	}
	var roots []string
	for _, s := range siblings {
		roots = append(roots, s.Company.CNPJ.Root())
	}
	match, err := v.lists.Stored(ctx, checkCEIS, roots)
	if err != nil {
		return nil, successorsTopic + " (a lista não pôde ser lida)"
	}
	for _, s := range siblings {
		if s.Records = current(judged(checkCEIS, match.Rows[s.Company.CNPJ.Root()], f.day)); len(s.Records) == 0 {
			continue
		}
		if s.likeness = v.likeness(ctx, f.company.Company, s.Company); s.likeness == "" {
			continue
		}
		kept := s
		kept.Company = kept.Company.WithoutContacts()
		s.evidence = v.Keeper.Keep(ctx, casefile.Evidence{
			Kind: checkCEIS, Subject: s.Company.CNPJ, Source: "cgu", URL: match.URL, SHA256: match.SHA256, FetchedAt: match.FetchedAt,
			DataDate: string(min(match.DataDate, summary.DataDate)), Mentions: []brazil.CNPJ{s.Company.CNPJ},
		}, kept)
		debarred = append(debarred, s)
	}
	return debarred, gap
}

// siblingsOf returns the companies that shared a partner with this one on the reference day,
// each with the partner who joined this one last.
func (v *Vetter) siblingsOf(ctx context.Context, f facts) (siblings []sibling, complete bool) {
	complete = true
	var debarred func(root string) bool
	if held, ok := v.lists.(heldLists); ok {
		debarred = func(root string) bool { return root != f.company.CNPJ.Root() && len(held[checkCEIS].Rows[root]) > 0 }
	}
	lastFirst := slices.SortedStableFunc(slices.Values(f.company.People()), func(a, b brazil.Partner) int { return cmp.Compare(b.DataEntrada, a.DataEntrada) })
	for _, partner := range lastFirst {
		if partner.DataEntrada > f.day {
			continue
		}
		holdings, err := v.Registry.HoldingsAmong(ctx, partner, maxSiblings-len(siblings), debarred)
		complete = complete && err == nil && holdings.Total == len(holdings.Companies)
		for _, other := range holdings.Companies {
			root := other.CNPJ.Root()
			known := root == f.company.CNPJ.Root() || slices.ContainsFunc(siblings, func(s sibling) bool { return s.Company.CNPJ.Root() == root })
			if !known && slices.ContainsFunc(other.People(), func(p brazil.Partner) bool { return p.Key() == partner.Key() && p.DataEntrada <= f.day }) {
				siblings = append(siblings, sibling{Company: other, Partner: partner})
			}
		}
	}
	return siblings, complete
}

// possibleSuccessor is never more than probable: long-standing sister companies look the same.
func possibleSuccessor(f facts) []casefile.Flag {
	var flags []casefile.Flag
	for _, s := range f.siblings[:min(len(f.siblings), successorsFlagged)] {
		timing := "A empresa e o sócio são bem anteriores à sanção, o que sugere empresas irmãs."
		start := s.Records[0].Start
		if arrived := max(f.opened(), s.Partner.DataEntrada); start == "" || arrived == "" {
			timing = ""
		} else if arrived >= start.AddDays(-successorWindowDays) {
			timing = "O sinal é mais forte porque a empresa foi aberta, ou o sócio entrou, em " + arrived.Formatted() + ", perto da sanção ou depois dela."
		}
		text := fmt.Sprintf("Tem um sócio em comum (%s) e %s que %s (%s), sancionada no CEIS.", s.Partner.Nome, s.likeness, s.Company.RazaoSocial, s.Company.CNPJ.Formatted())
		flags = append(flags, casefile.Flag{
			Rule: "possible_successor", Severity: casefile.High, Certainty: casefile.Probable, Check: checkCEIS, Related: s.Company.CNPJ,
			Evidence: distinct(s.evidence, f.company.Evidence),
			Text:     strings.Join(distinct(text, describeAll(s.Records, s.Company.CNPJ, f.day, 1), timing, "O fornecedor deve ser ouvido antes de qualquer conclusão."), " "),
		})
	}
	if more := len(f.siblings) - len(flags); more > 0 {
		flags[len(flags)-1].Text += fmt.Sprintf(" Outras sancionadas na mesma situação: %d.", more)
	}
	return flags
}

func (v *Vetter) likeness(ctx context.Context, a, b brazil.Company) string {
	var same []string
	if class := a.CNAEPrincipal.Codigo; class != "" && strings.HasPrefix(b.CNAEPrincipal.Codigo, class[:4]) {
		same = append(same, "a mesma classe de atividade")
	}
	if match.SameAddress(a.Endereco, b.Endereco) {
		contacts := match.ContactsOf(nil, "", a.Endereco) // The most exact comes last.
		if sharing, _ := v.Registry.Sharing(ctx, contacts[len(contacts)-1], 0); sharing.Total <= match.HubCompanies {
			same = append(same, "o mesmo endereço")
		}
	}
	return strings.Join(same, " e ")
}
