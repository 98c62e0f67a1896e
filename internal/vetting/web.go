package vetting

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// WebQuery returns a search for the company by number or, unless it is a person's, by name.
func WebQuery(company brazil.Company) string {
	query := `"` + company.CNPJ.Formatted() + `"`
	if name := searchableName(company); name != "" {
		query += ` OR "` + name + `"`
	}
	return query
}

func searchableName(company brazil.Company) string {
	if company.SoleTrader() {
		return ""
	}
	return strings.TrimSuffix(brazil.Shorten(strings.NewReplacer(`"`, " ", "“", " ", "”", " ").Replace(company.RazaoSocial), 200), "…")
}

// checkWeb runs the searches that an analyst would, one after another, so that a bot
// challenge stops the rest.
func (v *Vetter) checkWeb(ctx context.Context, s *subject) outcome {
	record, _ := s.record() // Without a name, the number is searched for alone.
	record.CNPJ = s.cnpj
	var records []casefile.Record
	var origin casefile.Provenance
	var parts []string
	searches := []string{"site:gov.br", "site:jus.br OR site:jusbrasil.com.br", "site:reclameaqui.com.br"}
	failed, unrelated := 0, 0
	for _, sites := range searches {
		hits, found, err := v.Search(ctx, WebQuery(record.Company)+" "+sites)
		if err != nil || found.Stale {
			failed++
			continue
		}
		origin, parts = cmp.Or(origin, found), append(parts, found.Evidence)
		for _, hit := range hits {
			if !attribute(&hit, record.Company) {
				unrelated++
			} else if !slices.ContainsFunc(records, func(r casefile.Record) bool { return r.URL == hit.URL }) {
				records = append(records, hit)
			}
		}
	}

	var gap string
	switch {
	case failed > 0:
		gap = fmt.Sprintf("%d de %d buscas falharam, foram bloqueadas ou só trouxeram páginas de outros sites.", failed, len(searches))
	case len(records) == 0 && unrelated > 0:
		gap = "As páginas devolvidas não mostram o CNPJ nem o nome da empresa, então não confirmam nem descartam nada."
	}
	if len(parts) > 0 {
		origin.Evidence = v.keepComposite(ctx, checkWeb, s.cnpj, origin, parts, records)
	}
	return concluded(records, gap, origin).noting("Um buscador não vê tudo, e uma menção não é uma irregularidade.")
}

// attribute reports whether a hit shows the company. Its name alone may be a namesake's.
func attribute(hit *casefile.Record, company brazil.Company) bool {
	shown := hit.Name + " " + hit.Text + " " + hit.URL
	name := searchableName(company)
	switch {
	case strings.Contains(brazil.Squeeze(shown), string(company.CNPJ)):
		hit.CNPJ = company.CNPJ
	case name != "" && strings.Contains(" "+brazil.Fold(shown)+" ", " "+brazil.Fold(name)+" "):
		hit.Certainty = casefile.Probable
	default:
		return false
	}
	return true
}
