package screening

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
)

// ourColumn is one that the output adds to the user's.
type ourColumn struct {
	title string
	width float64
	cell  func(*Row) sheet.Cell
}

func text(value string) sheet.Cell { return sheet.Cell{Text: value} }

func toned(value string, tone sheet.Tone) sheet.Cell {
	if value == "" {
		return sheet.Cell{}
	}
	return sheet.Cell{Text: value, Tone: tone}
}

// forTheUser is a cell that the user fills in.
func forTheUser(*Row) sheet.Cell { return sheet.Cell{} }

const (
	outcomeHeading = "Resultado da triagem"
	remarksHeading = "Observações da triagem"
	rowHeading     = "Linha na origem"
)

// ourColumns only ever grow at the end, since users' formulas and scripts count on their places.
var ourColumns = []ourColumn{
	{outcomeHeading, 32, func(r *Row) sheet.Cell { return toned(r.Outcome()) }},
	{"Alertas da triagem", 60, func(r *Row) sheet.Cell { return toned(r.eachFinding(Finding.Title), r.flagTone()) }},
	{"Mudanças desde a última triagem", 48, func(r *Row) sheet.Cell { return toned(DescribeChanges(r.Changes), sheet.Yellow) }},
	{remarksHeading, 48, func(r *Row) sheet.Cell { return text(r.Remarks()) }},
	{"CNPJ verificado", 20, func(r *Row) sheet.Cell { return text(r.CNPJ.Formatted()) }},
	{"Razão social na Receita", 40, func(r *Row) sheet.Cell { return text(r.RazaoSocial) }},
	{"Situação na Receita", 21, func(r *Row) sheet.Cell { return text(r.SituacaoCadastral) }},
	{"Grupo por sócio em comum", 34, func(r *Row) sheet.Cell { return text(texts.Prefixed(fmt.Sprintf("Grupo %d: ", r.Group), r.shared)) }},
	{"Fonte e data do cadastro", 26, func(r *Row) sheet.Cell { return text(texts.Join(", ", r.Source, brazil.Date(r.DataDate).Formatted())) }},
	{"Mudanças de triagem anterior", 40, func(r *Row) sheet.Cell { return text(r.LastChanges.Describe()) }},
	{"Detalhes dos alertas", 100, func(r *Row) sheet.Cell { return text(r.eachFinding(Finding.details)) }},
	{"Novidade dos alertas", 30, func(r *Row) sheet.Cell { return text(r.eachFinding(Finding.Novelty)) }},
	{reviews.DecisionHeading, 22, forTheUser},
	{reviews.NoteHeading, 40, forTheUser},
	{reviews.UntilHeading, 22, forTheUser},
	{reviews.FlagsHeading, 24, func(r *Row) sheet.Cell { return text(r.idsToReview()) }},
	{rowHeading, 18, func(r *Row) sheet.Cell { return sheet.CountCell(r.Row) }},
}

// idsToReview are those of the findings that a decision on the row is about. It leaves earlier reviews alone, unless there is nothing else.
func (r *Row) idsToReview() string {
	findings := filter(r.Findings, Finding.IsOpen)
	if len(findings) == 0 {
		findings = r.Findings
	}
	ids := make([]string, len(findings))
	for i, f := range findings {
		ids[i] = f.ID
	}
	return strings.Join(ids, " ")
}

// ownHeadings are those of an earlier output's columns and sheets, which are written anew when that file is screened.
func ownHeadings() []string {
	headings := []string{newsTitle}
	for _, c := range ourColumns {
		headings = append(headings, c.title)
	}
	return headings
}

// suppliersPage has a line for each entry of the roster, with the user's cells and then ours.
func suppliersPage(in *roster.Roster, report *Report) sheet.Page {
	page := sheet.Page{Name: "Fornecedores", Count: len(in.Entries), Choices: decisionChoices()}
	kept := addUsersColumns(&page, in)
	for _, c := range ourColumns {
		page.Header, page.Widths = append(page.Header, c.title), append(page.Widths, c.width)
	}
	page.Rows = func(yield func([]sheet.Cell) bool) {
		var cells []sheet.Cell
		rows := report.Rows
		for i := range in.Entries {
			cells = cells[:0]
			for _, index := range kept {
				cells = append(cells, in.Rows[i].Cell(index))
			}
			if e := &in.Entries[i]; e.Aside != "" {
				cells = appendAside(cells, e)
			} else {
				cells, rows = appendRow(cells, &rows[0]), rows[1:]
			}
			if !yield(cells) {
				return
			}
		}
	}
	return page
}

// addUsersColumns returns the indexes of the columns that it gave a heading and a width.
func addUsersColumns(page *sheet.Page, in *roster.Roster) (kept []int) {
	const measuredRows = 200
	columns, ours := len(in.Header.Cells), ownHeadings()
	for _, row := range in.Rows {
		columns = max(columns, len(row.Cells))
	}
	for index := range columns {
		title := in.Header.Cell(index).Shown()
		if slices.Contains(ours, title) {
			continue
		}
		widest := utf8.RuneCountInString(title) + 2
		for _, row := range first(in.Rows, measuredRows) {
			widest = max(widest, utf8.RuneCountInString(row.Cell(index).Shown()))
		}
		kept = append(kept, index)
		page.Header = append(page.Header, cmp.Or(title, "Coluna "+sheet.Letter(index)))
		page.Widths = append(page.Widths, float64(min(max(widest, 10)+3, 50)))
	}
	return kept
}

func appendRow(cells []sheet.Cell, row *Row) []sheet.Cell {
	for _, c := range ourColumns {
		cells = append(cells, c.cell(row))
	}
	return cells
}

func appendAside(cells []sheet.Cell, e *roster.Entry) []sheet.Cell {
	filled := map[string]sheet.Cell{outcomeHeading: text(asideTitle(e.Aside)), remarksHeading: text(e.Problem), rowHeading: sheet.CountCell(e.Row)}
	for _, c := range ourColumns {
		cells = append(cells, filled[c.title])
	}
	return cells
}
