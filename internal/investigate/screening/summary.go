package screening

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// Summary words a report for analysts, but for its rows and warnings.
func (r *Report) Summary() []sheet.Section {
	partial, byRule := 0, map[string]int{}
	for _, row := range r.Rows {
		if row.Partial && row.Status == Screened {
			partial++
		}
		for _, rule := range row.Flags {
			if row.Status != Duplicate || rule == rules.NameRule {
				byRule[rule]++
			}
		}
	}
	flags, lists := sheet.Section{Title: "Linhas por alerta"}, sheet.Section{Title: "Listas consultadas"}
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		flags.Lines = append(flags.Lines, count(dossier.Label(rule), byRule[rule]))
	}
	for _, list := range r.Lists {
		lists.Lines = append(lists.Lines, [2]string{dossier.Title(list.Check), list.describe()})
	}
	sections := []sheet.Section{
		{Title: "Triagem de fornecedores", Lines: r.describeRun()},
		{Title: "Notas e arquivos", Lines: describeInvoices(r.Invoices)},
		{Title: "Linhas", Lines: [][2]string{
			count("Total", len(r.Rows)), count("Verificadas", r.Counts.Screened), count("Delas, só em parte", partial), count("Duplicadas", r.Counts.Duplicate),
			count("Inválidas", r.Counts.Invalid), countIfAny("Delas, pessoas físicas", r.People), count("Não verificadas", r.Counts.NotChecked),
			countIfAny("Com os zeros à esquerda corrigidos", r.Repaired), countIfAny("Fora da triagem e do total", r.SetAsideCount),
		}},
		{Title: "Achados", Lines: [][2]string{
			count("Alertas novos", r.Alerts.New), count("Alertas já conhecidos", r.Alerts.Known), count("Alertas revisados", r.Alerts.Reviewed),
			count("Linhas com alerta", r.Flagged), count("Linhas com mudança", r.Changed), count("Grupos por sócio em comum", len(r.Groups)),
		}},
		flags, lists,
	}
	for i := range sections {
		sections[i].Lines = filter(sections[i].Lines, func(line [2]string) bool { return line[1] != "" })
	}
	return filter(sections, sheet.Section.HasLines)
}

func count(label string, n int) [2]string { return [2]string{label, strconv.Itoa(n)} }

func countIfAny(label string, n int) [2]string {
	if n == 0 {
		return [2]string{}
	}
	return count(label, n)
}

func (r *Report) describeRun() [][2]string {
	moment := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return brazil.InBrasilia(t).Format("02/01/2006 15:04") + " (Brasília)"
	}
	names := cmp.Or(texts.Prefixed("coluna ", strings.Join(r.Layout.NameColumns, ", ")), "não; nenhuma coluna de nomes foi reconhecida")
	if r.Invoices != nil {
		names = "os das notas"
	}
	return [][2]string{
		{"Lista", r.List}, {"Feita em", moment(r.GeneratedAt)}, {"Comparada com a de", moment(r.PreviousRun)},
		{"Data de referência", r.Date.Formatted()}, {"Valor do contrato", r.ContractValue.Formatted()},
		{"Comprador", texts.Join(" ", r.Buyer.Name, r.Buyer.CNPJ.Formatted())},
		{"CNPJs lidos de", texts.Join(", ", texts.Prefixed("planilha ", r.Layout.Sheet), texts.Prefixed("coluna ", r.Layout.Column))},
		{"CPFs lidos de", texts.Prefixed("coluna ", r.Layout.CPFColumn)},
		{"Data de cada linha", texts.Prefixed("coluna ", r.Layout.DateColumn)},
		{"Valor de cada linha", texts.Prefixed("coluna ", r.Layout.ValueColumn)},
		{"Nomes conferidos", names},
	}
}

func describeInvoices(tally *roster.InvoiceTally) [][2]string {
	if tally == nil {
		return nil
	}
	return [][2]string{
		count("Notas triadas", tally.Valid), count("Notas repetidas", tally.Repeated), count("Notas canceladas", tally.Cancelled),
		count("Notas de teste", tally.Test), count("Eventos", tally.Events), count("Cópias em PDF, resumos e afins", tally.Others),
		count("Arquivos NÃO LIDOS", tally.Unread),
	}
}

func (l List) describe() string {
	switch {
	case l.DataDate == "":
		return "NÃO CONSULTADA"
	case l.Reason != "":
		return "dados de " + l.DataDate.Formatted() + ", COM LACUNA (veja os avisos)"
	}
	return "dados de " + l.DataDate.Formatted()
}
