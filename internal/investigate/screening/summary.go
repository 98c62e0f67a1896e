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
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// Section is a part of a report's summary: a title, and lines of a label and a value.
type Section struct {
	Title string
	Lines [][2]string
}

// Summary words a report for analysts, but for its rows and warnings.
func (r *Report) Summary() []Section {
	moment := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return brazil.InBrasilia(t).Format("02/01/2006 15:04") + " (Brasília)"
	}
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
		flags.Lines = append(flags.Lines, [2]string{dossier.Label(rule), strconv.Itoa(byRule[rule])})
	}
	for _, list := range r.Lists {
		lists.Lines = append(lists.Lines, [2]string{dossier.Title(list.Check), list.describe()})
	}
	count := func(label string, n int) [2]string { return [2]string{label, strconv.Itoa(n)} }
	return filter([]Section{
		{"Triagem de fornecedores", filter([][2]string{
			{"Lista", r.List}, {"Feita em", moment(r.GeneratedAt)}, {"Comparada com a de", moment(r.PreviousRun)},
			{"Data de referência", r.Date.Formatted()}, {"Valor do contrato", r.ContractValue.Formatted()},
			{"Comprador", texts.Join(" ", r.Buyer.Name, r.Buyer.CNPJ.Formatted())},
			{"CNPJs lidos de", texts.Join(", ", texts.Prefixed("planilha ", r.Layout.Sheet), texts.Prefixed("coluna ", r.Layout.Column))},
			{"Nomes conferidos", cmp.Or(texts.Prefixed("coluna ", strings.Join(r.Layout.NameColumns, ", ")), "não; nenhuma coluna de nomes foi reconhecida")},
		}, func(line [2]string) bool { return line[1] != "" })},
		{"Linhas", [][2]string{
			count("Total", len(r.Rows)), count("Verificadas", r.Counts.Screened), count("Delas, só em parte", partial), count("Duplicadas", r.Counts.Duplicate),
			count("Inválidas", r.Counts.Invalid), count("Não verificadas", r.Counts.NotChecked),
		}},
		{"Achados", [][2]string{count("Linhas com alerta", r.Flagged), count("Linhas com mudança", r.Changed), count("Grupos por sócio em comum", len(r.Groups))}},
		flags, lists,
	}, func(s Section) bool { return len(s.Lines) > 0 })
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

func summaryPage(report *Report) sheet.Page {
	sections := report.Summary()
	for _, more := range []struct {
		title string
		texts []string
	}{
		{"Avisos", report.Warnings}, {"Não coberto", report.NotCovered},
		{"Como ler", []string{
			"Um alerta é motivo para perguntar, não uma acusação. “A confirmar” pode ser um homônimo.",
			"Sócio em comum é quem tem o mesmo nome e os mesmos seis dígitos públicos do CPF, ou a mesma raiz de CNPJ. Sozinho, não é irregular.",
			"“Sem alerta” vale só para as listas e as datas acima. Nas linhas em cinza, a verificação não foi feita por inteiro.",
		}},
	} {
		section := Section{Title: more.title}
		for _, line := range more.texts {
			section.Lines = append(section.Lines, [2]string{"", line})
		}
		sections = append(sections, section)
	}

	var rows [][]sheet.Cell
	for _, section := range filter(sections, func(s Section) bool { return len(s.Lines) > 0 }) {
		rows = append(rows, []sheet.Cell{toned(section.Title, sheet.Heading), {Tone: sheet.Heading}})
		for _, line := range section.Lines {
			value := text(line[1])
			if brazil.Digits(line[1]) == line[1] && line[0] != "Lista" {
				value.Kind = sheet.Number
			}
			rows = append(rows, []sheet.Cell{text(line[0]), value})
		}
		rows = append(rows, nil)
	}
	return sheet.Page{Name: "Resumo", Widths: []float64{44, 100}, Wrapped: true, Rows: slices.Values(rows)}
}
