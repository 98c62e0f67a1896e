package report

import (
	"cmp"
	"fmt"
	"html/template"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/drawing"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

// wording is the template's functions.
func wording() template.FuncMap {
	return template.FuncMap{
		"label":     dossier.Label,
		"title":     kindTitle,
		"record":    dossier.DescribeRecord,
		"totals":    dossier.DescribeTotals,
		"badge":     badgeOf,
		"outline":   func(vetted casefile.Dossier) []dossier.Branch { return dossier.Outline(vetted, len(vetted.Owners)) },
		"byHand":    catalog.ByHand,
		"elsewhere": catalog.Elsewhere,
		"rounded":   source.CapitalMayBeRounded,

		"ended":       endedFindings,
		"remark":      remarkOn,
		"review":      reviews.Describe,
		"reviewLabel": reviews.Label,
		"ordinal":     func(index int) int { return index + 1 },

		"figure":        drawing.Figure,
		"groupLetter":   drawing.GroupLetter,
		"linkName":      func(kind string) string { name, _ := links.Explain(kind); return name },
		"innocentCause": func(kind string) string { _, cause := links.Explain(kind); return cause },

		"details":  func(details casefile.Details) string { return terminal.Outline(details) },
		"plain":    terminal.Sanitize,
		"instant":  instant,
		"day":      func(date string) string { return brazil.Date(date).Formatted() },
		"document": func(document string) string { return brazil.CNPJ(document).Formatted() },
		"name":     func(company brazil.Company) string { return cmp.Or(company.RazaoSocial, "Empresa sem cadastro obtido") },
		"place":    func(address brazil.Address) string { return texts.Join("/", address.Municipio, address.UF) },
		"prefixed": texts.Prefixed,
		"join":     func(parts ...string) string { return texts.Join(" · ", parts...) },
	}
}

// otherTitles are for the kinds of evidence that are not checks.
var otherTitles = map[string]string{
	casefile.KindAddress: "Endereço", casefile.KindSearch: "Busca na web", casefile.KindDossier: "Dossiê",
	casefile.KindLinks: "Vínculos", casefile.KindFind: "Busca no cadastro", casefile.KindScreening: "Triagem",
	casefile.KindPerson: "Pessoa", casefile.KindAudit: "Auditoria de comprador",
}

func kindTitle(kind string) string { return cmp.Or(dossier.Title(kind), otherTitles[kind], kind) }

// instant is in Brasília time, as the dates beside it are.
func instant(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return fmt.Sprintf("%s %s", brazil.DateOf(t).Formatted(), brazil.InBrasilia(t).Format("15:04"))
}
