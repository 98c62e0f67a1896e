package screening

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// report returns the rows up to the first that has no result yet.
func (j *job) report(now time.Time) Report {
	report := Report{
		List: j.List, PreviousRun: j.PreviousRun, Layout: j.Input.Layout, Lists: j.Lists, NotCovered: j.NotCovered, Complete: true,
		GeneratedAt: now.UTC().Truncate(time.Millisecond), Rows: make([]Row, 0, len(j.Input.Entries)), Groups: [][]brazil.CNPJ{},
		Date: j.Terms.Date, ContractValue: j.Terms.ContractValue, Buyer: casefile.Party{Name: j.BuyerName, CNPJ: j.Terms.Buyer},
	}
	suppliers := j.suppliers()
	results := make(map[brazil.CNPJ]*result, len(j.Results))
	for i, r := range j.Results {
		results[suppliers[i]] = r
	}
	names := j.Input.confirmedNames(results)
	if len(names) == 0 && len(j.Input.Trust) > 0 && j.Input.Trust[0] > unheaded {
		report.Warn(fmt.Sprintf("Os nomes da coluna %s quase nunca conferem com o cadastro, então ela não foi usada; se forem dos fornecedores, indique-a em --name-column.",
			report.Layout.NameColumns[0]))
	}
	report.Layout.NameColumns = pick(report.Layout.NameColumns, names)

	firstRows := make(map[brazil.CNPJ]int, len(j.Results))
	for _, e := range j.Input.Entries {
		if e.CNPJ != "" && results[e.CNPJ] == nil {
			break
		}
		row := newRow(e, results[e.CNPJ], firstRows[e.CNPJ], pick(e.Names, names))
		if row.DuplicateOf == 0 && e.CNPJ != "" {
			firstRows[e.CNPJ] = e.Row
		}
		report.add(row)
	}
	report.Pending = len(j.Input.Entries) - len(report.Rows)
	report.Counts.NotChecked += report.Pending
	if report.Pending == 0 {
		report.group(results)
	}
	report.Complete = report.Complete && report.Pending == 0
	report.Warn(slices.Concat(j.limits(report), j.Input.Warnings, j.Warnings, j.ages(brazil.DateOf(now)))...)
	return report
}

func pick[T any](items []T, places []int) (picked []T) {
	for _, place := range places {
		picked = append(picked, items[place])
	}
	return picked
}

// newRow gives a duplicate the flags and gaps of its first row, so that it does not look clean.
func newRow(e entry, r *result, firstRow int, names []string) Row {
	row := Row{Row: e.Row, Input: e.Input, CNPJ: e.CNPJ, Repaired: e.Repaired, Flags: []string{}, Changes: []Change{}}
	if e.CNPJ == "" {
		row.Status, row.Reason = Invalid, e.Problem
		return row
	}
	row.Identity, row.Findings = r.Identity, r.Findings
	row.Partial, row.Gaps, row.Warnings = r.Partial, r.Gaps, r.Warnings
	company := brazil.Company{CNPJ: e.CNPJ, RazaoSocial: r.RazaoSocial, NomeFantasia: r.NomeFantasia}
	if mismatch := rules.NameFlags(company, names); mismatch != nil {
		row.Findings = slices.Concat(findings(mismatch), r.Findings)
	}
	for _, finding := range row.Findings {
		if !slices.Contains(row.Flags, finding.Rule) {
			row.Flags = append(row.Flags, finding.Rule)
		}
	}
	if firstRow > 0 {
		row.Status, row.DuplicateOf = Duplicate, firstRow
		row.Reason = fmt.Sprintf("Repete a linha %d.", firstRow)
	} else {
		row.Status, row.Reason = r.Status, r.Reason
		row.New, row.Found, row.Evidence = r.New, r.Found, r.Evidence
		row.earlier, row.notices = r.Earlier, r.Notices
		row.Changes = append(row.Changes, r.Changes...)
	}
	if e.Repaired {
		row.Reason = texts.Join(" ", "O CNPJ tinha perdido os zeros à esquerda e foi lido como "+e.CNPJ.Formatted()+".", row.Reason)
	}
	return row
}

func (r *Report) add(row Row) {
	r.Rows = append(r.Rows, row)
	switch row.Status {
	case Duplicate:
		r.Counts.Duplicate++
		if row.NeedsAttention() {
			r.Flagged++
		}
		return
	case Screened:
		r.Counts.Screened++
	case Invalid:
		r.Counts.Invalid++
	case NotChecked:
		r.Counts.NotChecked++
	}
	r.Flagged += min(len(row.Flags), 1)
	r.Changed += min(len(row.Changes), 1)
	r.Complete = r.Complete && row.Status == Screened && !row.Partial
}

// limits warns of what the report does not cover.
func (j *job) limits(report Report) (warnings []string) {
	if report.Pending > 0 {
		warnings = append(warnings, fmt.Sprintf("Faltam %d linha(s), contadas como não verificadas; continue com nextCursor.", report.Pending))
	} else if !report.Complete {
		warnings = append(warnings, "A triagem está incompleta: nas linhas inválidas, não verificadas ou verificadas em parte, a falta de alertas não significa que nada consta.")
	}
	if j.throttled() {
		warnings = append(warnings, "As fontes limitaram as consultas. Repita a triagem mais tarde: ela continua de onde parou.")
	}
	switch {
	case j.List == "" && j.Request.List == "" && j.Request.File == "":
		warnings = append(warnings, "Sem um nome de lista (list), nada foi comparado com triagens anteriores nem salvo para a próxima.")
	case j.List != "" && j.Number == 1:
		warnings = append(warnings, fmt.Sprintf("É a primeira triagem da lista “%s”, então não há com o que comparar.", j.List))
	}
	return warnings
}

// ages warns when the lack of changes may only be a lack of data.
func (j *job) ages(today brazil.Date) (warnings []string) {
	notNewer, old := 0, 0
	isOld := map[string]bool{}
	for _, r := range j.Results {
		if _, judged := isOld[r.DataDate]; !judged {
			isOld[r.DataDate] = casefile.Provenance{DataDate: r.DataDate}.Old(today)
		}
		if r.NotNewer {
			notNewer++
		}
		if isOld[r.DataDate] {
			old++
		}
	}
	if notNewer > 0 && j.Number > 1 {
		warnings = append(warnings, fmt.Sprintf("As fontes não têm cadastro mais novo que o da última triagem para %d de %d empresa(s); nelas, a falta de mudanças não prova que nada mudou.",
			notNewer, len(j.Results)))
	}
	if old > 0 {
		warnings = append(warnings, fmt.Sprintf("O cadastro de %d empresa(s) tem mais de %d dias; a situação e os sócios podem ter mudado desde então.", old, casefile.OldAfterDays))
	}
	var same []string
	for _, list := range j.Lists {
		if list.SHA256 != "" && list.SHA256 == j.PreviousEditions[list.Check] {
			same = append(same, dossier.Title(list.Check))
		}
	}
	if len(same) > 0 {
		warnings = append(warnings, "Sem dados mais novos que os da última triagem: "+strings.Join(same, "; ")+".")
	}
	return warnings
}
