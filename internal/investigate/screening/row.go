package screening

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// rowMaker turns a job's entries into rows, in their order.
type rowMaker struct {
	job *job
	// suppliers has the leading result of each company.
	suppliers map[brazil.CNPJ]*result
	// namePlaces are those, in an entry's Names, of the columns that do hold names.
	namePlaces []int
	// firstRows has the first row that asked each question, by the question's place.
	firstRows []int
}

// row returns that of an entry. Its question, if it has one, must have a result.
func (m *rowMaker) row(index int) Row {
	e, place := &m.job.Input.Entries[index], m.job.agenda.places[index]
	row := Row{Row: e.Row, Input: e.Input, CNPJ: e.CNPJ, Date: e.Day, Value: e.Value, Repaired: e.Repaired, Flags: []string{}, Changes: []Change{}}
	if e.MonthOnly {
		row.Date = e.Day[:len("2006-01")]
	}
	var found *result
	if place != noQuestion {
		found = m.job.Results[place]
	}
	switch names := pick(e.Names, m.namePlaces); {
	case e.Person:
		row.showPerson(e, found, names)
	case found != nil:
		m.showCompany(&row, e, place, names)
	default:
		row.Status, row.Reason, row.Name = Invalid, e.Problem, cmp.Or(names...)
		if m.job.Input.Invoices != nil && e.Invoice == nil {
			row.Kind = UnreadFile
		}
	}
	row.showOwnFaults(e)
	for _, finding := range row.Findings {
		if !slices.Contains(row.Flags, finding.Rule) {
			row.Flags = append(row.Flags, finding.Rule)
		}
	}
	return row
}

// showCompany gives a duplicate the flags and gaps of its first row, so that it does not look clean.
func (m *rowMaker) showCompany(row *Row, e *roster.Entry, place int, names []string) {
	found := m.job.Results[place]
	row.Identity = found.Identity
	row.showVetting(found)
	isFirst := m.firstRows[place] == 0
	switch {
	// A row on another day or for another value has findings of its own, and so may one whose day or value could not be read.
	case isFirst, len(e.Gaps) > 0:
	case e.Invoice != nil:
		row.DuplicateOf = e.Invoice.RepeatOf
	default:
		row.DuplicateOf = m.firstRows[place]
	}
	if isFirst {
		m.firstRows[place] = e.Row
		row.New, row.LastChanges = found.New, found.LastChanges
		row.Changes = append(row.Changes, found.Changes...)
	}
	if row.DuplicateOf > 0 {
		row.Status, row.Reason, row.notices = Duplicate, repeats(row.DuplicateOf), nil
	} else {
		row.Status, row.Reason = found.Status, found.Reason
		row.Found, row.Evidence = found.Found, found.Evidence
	}
	row.compareNames(names, m.suppliers[e.CNPJ].OtherNames)
	if e.Repaired {
		row.Reason = texts.Join(" ", "Faltavam ou sobravam zeros à esquerda, e o CNPJ foi lido como "+e.CNPJ.Formatted()+".", row.Reason)
	}
}

func repeats(row int) string { return fmt.Sprintf("Repete a linha %d.", row) }

// showVetting shares the findings with the other rows of the same question, which get the same reviews and are as new.
func (row *Row) showVetting(found *result) {
	row.Findings = found.Findings
	row.Partial, row.Gaps, row.Warnings, row.notices = found.Partial, found.Gaps, found.Warnings, found.Notices
}

func (row *Row) compareNames(written, otherNames []string) {
	company := brazil.Company{CNPJ: row.CNPJ, RazaoSocial: row.RazaoSocial, NomeFantasia: row.NomeFantasia}
	mismatch := rules.NameFlags(company, written)
	if mismatch == nil {
		return
	}
	if other := rules.ListedAs(written, otherNames); other != "" {
		row.Reason = texts.Join(" ", row.Reason, "A linha traz o nome de um sócio ou o da matriz, “"+other+"”, e não a razão social.")
		return
	}
	row.Findings = slices.Concat(findings(mismatch), row.Findings)
}

// showOwnFaults adds what is wrong with the row itself, whoever the supplier is.
func (row *Row) showOwnFaults(e *roster.Entry) {
	if len(e.Gaps) > 0 {
		row.Partial, row.Gaps = true, slices.Concat(e.Gaps, row.Gaps)
	}
	for _, gap := range e.Gaps {
		row.Reason = texts.Join(" ", row.Reason, gap.Text)
	}
	if e.Invoice == nil {
		return
	}
	row.InvoiceKey, row.Reason = e.Invoice.Key, texts.Join(" ", row.Reason, e.Invoice.Remark)
	if doubt := e.Invoice.Doubt; doubt != "" {
		row.notices, row.Warnings = append(slices.Clip(row.notices), doubt), append(slices.Clip(row.Warnings), doubt)
	}
}

// pick skips a place that items lacks.
func pick[T any](items []T, places []int) (picked []T) {
	for _, place := range places {
		if place < len(items) {
			picked = append(picked, items[place])
		}
	}
	return picked
}
