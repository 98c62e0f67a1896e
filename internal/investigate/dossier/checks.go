package dossier

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// Defaults returns the sources that are checked on this machine when none is named.
func (v *Vetter) Defaults(ctx context.Context) []*source.Source {
	return v.services.Lists.Defaults(ctx, catalog.All())
}

// parseChecks returns the named sources in the catalogue's order, and the default ones when none is named.
func (v *Vetter) parseChecks(ctx context.Context, names []string) ([]*source.Source, error) {
	if len(names) == 0 {
		return v.Defaults(ctx), nil
	}
	var wanted []*source.Source
	for _, name := range names {
		switch brazil.Squeeze(name) {
		case "DEFAULT":
			wanted = append(wanted, v.Defaults(ctx)...)
		case "ALL":
			wanted = append(wanted, v.services.Lists.Available(ctx, catalog.All())...)
		default:
			named, err := CheckNamed(name)
			if err != nil {
				return nil, casefile.Errorf(casefile.InvalidInput, "%v, default or all", err)
			}
			wanted = append(wanted, named)
		}
	}
	return slices.DeleteFunc(catalog.All(), func(s *source.Source) bool { return !slices.Contains(wanted, s) }), nil
}

// CheckNamed returns the source with that id, however its case, its separators and "labour" are spelt.
func CheckNamed(name string) (*source.Source, error) {
	plain := strings.Replace(brazil.Squeeze(name), "LABOR", "LABOUR", 1)
	for _, s := range catalog.All() {
		if brazil.Squeeze(s.ID) == plain {
			return s, nil
		}
	}
	return nil, casefile.Errorf(casefile.InvalidInput, "%q is not a check; choose from %s",
		brazil.Shorten(brazil.CleanText(name), 40), strings.Join(source.IDs(catalog.All()), ", "))
}

// AlwaysScreened holds for the lists that run without being named, and cost a screening no request for each row.
func AlwaysScreened(s *source.Source) bool { return s.Bulk != nil && (s.Default || s.Bulk.Large) }

// ScreeningChecks returns the checks of a screening that was asked for some besides the default lists.
func (v *Vetter) ScreeningChecks(ctx context.Context, asked []string) ([]string, error) {
	names := source.IDs(slices.DeleteFunc(v.Defaults(ctx), func(s *source.Source) bool { return !AlwaysScreened(s) }))
	if len(names)+len(asked) == 0 {
		return nil, casefile.Errorf(casefile.InvalidInput, "DADOSBR_SKIP_CHECKS turns off every list, so name a check to screen against")
	}
	sources, err := v.parseChecks(ctx, append(names, asked...))
	return source.IDs(sources), err
}

// neverCovered lists what no check looks at.
func neverCovered() []string {
	return []string{
		"Certidões de débitos fiscais, FGTS e trabalhistas; dívida ativa de pessoas físicas; dívidas estaduais e municipais; protestos",
		"Licenças, alvarás e multas ambientais",
		"Processos judiciais por CNPJ e antecedentes criminais",
		"Certidão do TCU dos sócios e das outras filiais",
		"Sanções estrangeiras além das da OFAC e da ONU; pessoas físicas na lista da ONU; parentes e associados de pessoas expostas",
		"Percentuais de participação, acionistas de sociedades anônimas, quem saiu da sociedade antes da data de referência, representantes legais de sócios e parentesco",
		"Faturamento, patrimônio e número de empregados",
		"Notícias negativas e monitoramento contínuo",
	}
}

// NotCovered lists what the batch does not look at. None of it is a gap, since nobody asked for it.
func (b *Batch) NotCovered() []string {
	return append(notCovered(source.IDs(b.sources)), b.limits()...)
}

// limits are what this machine's set-up leaves out.
func (b *Batch) limits() []string { return texts.Distinct(b.successorsLimit(), b.skippedLimit()) }

func (b *Batch) skippedLimit() string {
	var titles []string
	for _, s := range b.skipped() {
		titles = append(titles, s.Title)
	}
	return texts.Prefixed("Desligado em DADOSBR_SKIP_CHECKS: ", strings.Join(titles, "; "))
}

// skipped returns the sources that the user has turned off, and has not named either.
func (b *Batch) skipped() (sources []*source.Source) {
	for _, id := range b.Lists.Skipped() {
		if s := catalog.Find(id); !slices.Contains(b.sources, s) {
			sources = append(sources, s)
		}
	}
	return sources
}

// notCovered lists what no check looks at, and the checks other than those that ran.
func notCovered(ran []string) []string {
	return append(neverCovered(), notRun(catalog.All(), ran)...)
}

// notRun words those of the sources that did not run, with the way to get the large ones.
func notRun(sources []*source.Source, ran []string) []string {
	var others, large []string
	for _, s := range sources {
		switch {
		case slices.Contains(ran, s.ID):
		case s.Large():
			large = append(large, fmt.Sprintf("%s, com `mcp-dadosbr lists update %s`", s.Title, s.ID))
		default:
			others = append(others, s.Title)
		}
	}
	return texts.Distinct(
		texts.Prefixed("Não pedido nesta consulta: ", strings.Join(others, "; ")),
		texts.Prefixed("Listas grandes não consultadas, que passam a valer por padrão depois de baixadas: ", strings.Join(large, "; ")))
}
