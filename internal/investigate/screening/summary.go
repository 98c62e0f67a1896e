package screening

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/invoices"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// Section is a part of a report's summary: a title, and lines of a label and a value.
type Section struct {
	Title string
	Lines [][2]string
}

// headline is the report in a few sentences, for a reader who may stop there.
func (r *Report) headline() string {
	news := texts.Join(" e ", counted(r.Alerts.New, "alerta novo", "alertas novos"), counted(r.Changed, "linha com mudança", "linhas com mudança"))
	unchecked, toldToday := r.Pending, 0
	for i := range r.Rows {
		if row := &r.Rows[i]; row.Status != Duplicate && row.isUnchecked() {
			unchecked++
		}
		if r.Urgency(&r.Rows[i]) == HadNewsToday {
			toldToday++
		}
	}
	var where string
	if unchecked > 0 {
		where = " no que foi verificado"
	}
	switch since := " desde a triagem de " + brazil.DateOf(r.PreviousRun).Formatted(); {
	case len(r.Rows)+r.Pending == 0:
		news = "Nenhum fornecedor foi verificado"
	case !r.PreviousRun.IsZero():
		news = cmp.Or(news, "Nada de novo"+where) + since
	case news == "" && r.Alerts.Reviewed > 0:
		news = "Nenhum alerta em aberto" + where
	case news == "":
		news = "Nenhum alerta" + where
	}
	return texts.Join(". ", news,
		counted(toldToday, "linha teve novidade hoje, em uma triagem anterior", "linhas tiveram novidade hoje, em uma triagem anterior"),
		counted(r.Alerts.Known, "alerta já conhecido segue sem revisão", "alertas já conhecidos seguem sem revisão"),
		counted(r.Alerts.Reviewed, "alerta revisado", "alertas revisados"),
		counted(unchecked, "linha NÃO foi verificada por inteiro", "linhas NÃO foram verificadas por inteiro"),
		counted(r.LeftCount, "fornecedor saiu da lista", "fornecedores saíram da lista")) + "."
}

// counted is empty for none.
func counted(count int, one, several string) string {
	switch count {
	case 0:
		return ""
	case 1:
		return "1 " + one
	}
	return strconv.Itoa(count) + " " + several
}

// Summary words a report for analysts, but for its rows and warnings.
func (r *Report) Summary() []Section {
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
	flags, lists := Section{Title: "Linhas por alerta"}, Section{Title: "Listas consultadas"}
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		flags.Lines = append(flags.Lines, count(dossier.Label(rule), byRule[rule]))
	}
	for _, list := range r.Lists {
		lists.Lines = append(lists.Lines, [2]string{dossier.Title(list.Check), list.describe()})
	}
	sections := []Section{
		{"Triagem de fornecedores", r.describeRun()},
		{"Notas e arquivos", describeInvoices(r.Invoices)},
		{"Linhas", [][2]string{
			count("Total", len(r.Rows)), count("Verificadas", r.Counts.Screened), count("Delas, só em parte", partial), count("Duplicadas", r.Counts.Duplicate),
			count("Inválidas", r.Counts.Invalid), countIfAny("Delas, pessoas físicas", r.People), count("Não verificadas", r.Counts.NotChecked),
			countIfAny("Com os zeros à esquerda corrigidos", r.Repaired), countIfAny("Fora da triagem e do total", r.SetAsideCount),
		}},
		{"Achados", [][2]string{
			count("Alertas novos", r.Alerts.New), count("Alertas já conhecidos", r.Alerts.Known), count("Alertas revisados", r.Alerts.Reviewed),
			count("Linhas com alerta", r.Flagged), count("Linhas com mudança", r.Changed), count("Grupos por sócio em comum", len(r.Groups)),
		}},
		flags, lists,
	}
	for i := range sections {
		sections[i].Lines = filter(sections[i].Lines, func(line [2]string) bool { return line[1] != "" })
	}
	return filter(sections, Section.hasLines)
}

func (s Section) hasLines() bool { return len(s.Lines) > 0 }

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

// Absences words the suppliers that left the list, and what of the input was set aside.
func (r *Report) Absences() []Section {
	const mostAsides = 50
	left, aside := Section{Title: "Saíram da lista, e não foram verificados desta vez"}, Section{Title: "Fora da triagem"}
	for _, party := range r.Left {
		left.Lines = append(left.Lines, [2]string{party.CNPJ.Formatted(), party.Name})
	}
	left.addMore(r.LeftCount - len(r.Left))
	notable := r.NotableAsides()
	for _, a := range first(notable, mostAsides) {
		aside.Lines = append(aside.Lines, [2]string{fmt.Sprint("Linha ", a.Row), texts.Join(": ", a.Input, a.Reason)})
	}
	aside.addMore(len(notable) - mostAsides)
	return filter([]Section{left, aside}, Section.hasLines)
}

func (s *Section) addMore(more int) {
	if more > 0 {
		s.Lines = append(s.Lines, [2]string{"", fmt.Sprintf("e mais %d", more)})
	}
}

// NotableAsides leaves out the files that only go with an invoice, which Invoices counts.
func (r *Report) NotableAsides() []Aside {
	return filter(r.SetAside, func(a Aside) bool { return asideTitles[a.Kind] != "" })
}

var asideTitles = map[string]string{
	roster.Total: "Linha de total", roster.Header: "Cabeçalho repetido",
	string(invoices.Cancelled): "Nota cancelada", string(invoices.Test): "Nota de teste",
}

func asideTitle(kind string) string { return cmp.Or(asideTitles[kind], "Não é uma nota") }

func (l List) describe() string {
	switch {
	case l.DataDate == "":
		return "NÃO CONSULTADA"
	case l.Reason != "":
		return "dados de " + l.DataDate.Formatted() + ", COM LACUNA (veja os avisos)"
	}
	return "dados de " + l.DataDate.Formatted()
}
