package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// web has no publisher of its own: it asks whichever search engines are configured.
func web() *source.Source {
	return &source.Source{
		ID:        "web",
		Title:     "Busca na web",
		Summary:   "Three searches (`gov.br`, the courts, Reclame Aqui), keeping the pages that show the CNPJ or the name",
		ManualURL: "https://duckduckgo.com/",
		Live: &source.Live{Connect: func(services source.Services) source.Asker {
			return source.Asker{
				ManualURL: searchPage("https://duckduckgo.com/?q="),
				Ask:       func(ctx context.Context, q source.Question) source.Outcome { return checkWeb(ctx, services, q) },
			}
		}},
	}
}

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
	unquoted := strings.NewReplacer(`"`, " ", "“", " ", "”", " ").Replace(company.RazaoSocial)
	return strings.TrimSuffix(brazil.Shorten(unquoted, 200), "…")
}

// checkWeb runs its searches one after another, so that a bot challenge stops the rest.
func checkWeb(ctx context.Context, services source.Services, q source.Question) source.Outcome {
	record, _ := q.Company() // Without a name, the number is searched for alone.
	company := record.Company
	company.CNPJ = q.CNPJ

	var outcome source.Outcome
	var parts []string
	failed, unrelated, blocked := 0, 0, false
	searches := []string{"site:gov.br", "site:jus.br OR site:jusbrasil.com.br", "site:reclameaqui.com.br"}
	for _, sites := range searches {
		hits, origin, err := services.Search(ctx, WebQuery(company)+" "+sites)
		if err != nil || origin.Stale {
			failed++
			blocked = blocked || httpclient.KindOf(err) == httpclient.Blocked
			continue
		}
		outcome.Origin = cmp.Or(outcome.Origin, origin)
		parts = append(parts, origin.Evidence)
		for _, hit := range hits {
			if !attribute(&hit, company) {
				unrelated++
			} else if !slices.ContainsFunc(outcome.Records, func(r casefile.Record) bool { return r.URL == hit.URL }) {
				outcome.Records = append(outcome.Records, hit)
			}
		}
	}

	switch {
	case blocked:
		outcome.AddGap(casefile.GapRefused, fmt.Sprintf("O buscador bloqueou este programa, e %d de %d buscas falharam. "+
			"Configure uma chave de busca, ou DADOSBR_SEARCH_PROVIDERS=tavily, que dispensa chave.", failed, len(searches)))
	case failed > 0:
		outcome.AddGap(casefile.GapUnavailable, fmt.Sprintf("%d de %d buscas falharam ou só trouxeram páginas de outros sites.", failed, len(searches)))
	case len(outcome.Records) == 0 && unrelated > 0:
		outcome.AddGap(casefile.GapInconclusive, "As páginas devolvidas não mostram o CNPJ nem o nome da empresa, então não confirmam nem descartam nada.")
	}
	if len(parts) > 0 {
		outcome.Origin.Evidence = q.KeepTogether(ctx, outcome, parts)
	}
	return outcome.Limited("Um buscador não vê tudo, e uma menção não é uma irregularidade.")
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
