package screening

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/invoices"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
)

// Absences words the suppliers that left the list, and what of the input was set aside.
func (r *Report) Absences() []sheet.Section {
	const mostAsides = 50
	left, aside := sheet.Section{Title: "Saíram da lista (não verificados)"}, sheet.Section{Title: "Fora da triagem"}
	for _, party := range r.Left {
		left.Lines = append(left.Lines, [2]string{party.CNPJ.Formatted(), party.Name})
	}
	addMore(&left, r.LeftCount-len(r.Left))
	notable := r.NotableAsides()
	for _, a := range first(notable, mostAsides) {
		aside.Lines = append(aside.Lines, [2]string{fmt.Sprint("Linha ", a.Row), texts.Join(": ", a.Input, a.Reason)})
	}
	addMore(&aside, len(notable)-mostAsides)
	return filter([]sheet.Section{left, aside}, sheet.Section.HasLines)
}

func addMore(s *sheet.Section, more int) {
	if more > 0 {
		s.Lines = append(s.Lines, [2]string{"", fmt.Sprintf("e mais %d", more)})
	}
}

// NotableAsides leaves out the files that only go with an invoice, which Invoices counts.
func (r *Report) NotableAsides() []Aside {
	return filter(r.SetAside, func(a Aside) bool {
		return !slices.Contains([]invoices.Kind{invoices.Event, invoices.Companion, invoices.System}, invoices.Kind(a.Kind))
	})
}

var asideTitles = map[string]string{
	roster.Total: "Linha de total", roster.Header: "Cabeçalho repetido",
	string(invoices.Cancelled): "Nota cancelada", string(invoices.Test): "Nota de teste",
}

func asideTitle(kind string) string { return cmp.Or(asideTitles[kind], "Não é uma nota") }
