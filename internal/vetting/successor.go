package vetting

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/links"
)

const (
	maxSiblings       = 500
	successorsFlagged = 3
	// A company opened or joined from this long before a sanction may have been set up to escape it.
	successorWindowDays = 365
	successorsTopic     = "Sucessoras de empresas sancionadas"
)

// sibling is a debarred company that shares a partner with the one being vetted.
type sibling struct {
	Company  brazil.Company    `json:"company"`
	Partner  brazil.Partner    `json:"partner"`
	Records  []casefile.Record `json:"records"`
	evidence string
}

// debarredSiblings needs the registry, since no online source lists a partner's companies.
func (v *Vetter) debarredSiblings(ctx context.Context, f facts) (debarred []sibling, gap string) {
	if ceis, _ := f.outcome(checkCEIS); ceis.Status != casefile.Found && ceis.Status != casefile.None {
		return nil, ""
	}
	summary, err := v.Registry.Summary(ctx)
	if err != nil {
		return nil, successorsTopic + " (é preciso o cadastro local; veja `mcp-dadosbr registry`)"
	}
	var siblings []sibling
	var roots []string
	for _, partner := range f.company.People() {
		holdings, err := v.Registry.Holdings(ctx, partner, maxSiblings-len(roots))
		if err != nil || holdings.Total > len(holdings.Companies) {
			gap = successorsTopic + ", em parte (os sócios têm empresas demais, ou o cadastro local falhou)"
		}
		for _, other := range holdings.Companies {
			if root := other.CNPJ.Root(); root != f.company.CNPJ.Root() && !slices.Contains(roots, root) {
				siblings, roots = append(siblings, sibling{Company: other, Partner: partner}), append(roots, root)
			}
		}
	}
	match, err := v.Shelf.Stored(ctx, checkCEIS, roots)
	if err != nil {
		return nil, successorsTopic + " (a lista não pôde ser lida)"
	}
	for _, s := range siblings {
		if s.Records = current(judged(checkCEIS, match.Rows[s.Company.CNPJ.Root()], f.day)); len(s.Records) == 0 {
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

// possibleSuccessor is never more than probable: long-standing sister companies look the same.
func possibleSuccessor(f facts) []casefile.Flag {
	var flags []casefile.Flag
	for _, s := range f.siblings {
		likeness := likeness(f.company.Company, s.Company)
		if likeness == "" || len(flags) == successorsFlagged {
			continue
		}
		timing := "A empresa e o sócio são bem anteriores à sanção, o que sugere empresas irmãs."
		start := s.Records[0].Start
		if arrived := max(cmp.Or(f.headOffice.DataInicioAtividade, f.company.DataInicioAtividade), s.Partner.DataEntrada); start == "" || arrived == "" {
			timing = ""
		} else if arrived >= start.AddDays(-successorWindowDays) {
			timing = "O sinal é mais forte porque a empresa foi aberta, ou o sócio entrou, em " + arrived.Formatted() + ", perto da sanção ou depois dela."
		}
		text := fmt.Sprintf("Tem um sócio em comum (%s) e %s que %s (%s), sancionada no CEIS.", s.Partner.Nome, likeness, s.Company.RazaoSocial, s.Company.CNPJ.Formatted())
		flags = append(flags, casefile.Flag{
			Rule: "possible_successor", Severity: casefile.High, Certainty: casefile.Probable, Check: checkCEIS, Related: s.Company.CNPJ,
			Evidence: distinct(s.evidence, f.company.Evidence),
			Text:     strings.Join(distinct(text, describeAll(s.Records, s.Company.CNPJ, f.day, 1), timing, "O fornecedor deve ser ouvido antes de qualquer conclusão."), " "),
		})
	}
	return flags
}

func likeness(a, b brazil.Company) string {
	var same []string
	if class := a.CNAEPrincipal.Codigo; class != "" && strings.HasPrefix(b.CNAEPrincipal.Codigo, class[:4]) {
		same = append(same, "a mesma classe de atividade")
	}
	if links.SameAddress(a.Endereco, b.Endereco) {
		same = append(same, "o mesmo endereço")
	}
	return strings.Join(same, " e ")
}
