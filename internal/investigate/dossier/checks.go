package dossier

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// parseChecks returns the named sources in the catalogue's order, and the default ones when none is named.
func parseChecks(names []string) ([]*source.Source, error) {
	if len(names) == 0 {
		return catalog.Defaults(), nil
	}
	all := catalog.All()
	var wanted []*source.Source
	for _, name := range names {
		name = strings.Replace(brazil.Squeeze(name), "LABOR", "LABOUR", 1)
		switch i := slices.IndexFunc(all, func(s *source.Source) bool { return brazil.Squeeze(s.ID) == name }); {
		case i >= 0:
			wanted = append(wanted, all[i])
		case name == "DEFAULT":
			wanted = append(wanted, catalog.Defaults()...)
		case name == "ALL":
			wanted = append(wanted, all...)
		default:
			return nil, casefile.Errorf(casefile.InvalidInput, "%q is not a check; choose from default, all, %s",
				strings.ToLower(brazil.Shorten(name, 40)), strings.Join(source.IDs(all), ", "))
		}
	}
	return slices.DeleteFunc(all, func(s *source.Source) bool { return !slices.Contains(wanted, s) }), nil
}

// AlwaysScreened holds for the default lists, which cost a screening no request for each row.
func AlwaysScreened(s *source.Source) bool { return s.Default && s.Bulk != nil }

// ScreeningChecks returns the checks of a screening that was asked for some besides the default lists.
func ScreeningChecks(asked []string) ([]string, error) {
	lists := slices.DeleteFunc(catalog.All(), func(s *source.Source) bool { return !AlwaysScreened(s) })
	sources, err := parseChecks(append(source.IDs(lists), asked...))
	return source.IDs(sources), err
}

// neverCovered lists what no check looks at.
func neverCovered() []string {
	return []string{
		"Certidões de débitos fiscais, FGTS e trabalhistas; dívida ativa; protestos",
		"Licenças, alvarás e embargos ambientais",
		"Processos judiciais por CNPJ e antecedentes criminais",
		"Certidão do TCU dos sócios e das outras filiais",
		"Sanções estrangeiras e pessoas politicamente expostas",
		"Beneficiários finais, percentuais de participação, ex-sócios e parentesco",
		"Faturamento, patrimônio e número de empregados",
		"Notícias negativas e monitoramento contínuo",
	}
}

// NotCovered lists what the batch does not look at. None of it is a gap, since nobody asked for it.
func (b *Batch) NotCovered() []string {
	return append(notCovered(source.IDs(b.sources)), b.limits()...)
}

// limits are what this machine's set-up leaves out.
func (b *Batch) limits() []string { return texts.Distinct(b.successorsLimit()) }

// notCovered lists what no check looks at, and the checks other than those that ran.
func notCovered(ran []string) []string {
	var skipped []string
	for _, s := range catalog.All() {
		if !slices.Contains(ran, s.ID) {
			skipped = append(skipped, s.Title)
		}
	}
	if skipped == nil {
		return neverCovered()
	}
	return append(neverCovered(), "Não pedido nesta consulta: "+strings.Join(skipped, "; "))
}
