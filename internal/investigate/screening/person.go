package screening

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
)

// checkPerson is the check of the gap that a person has who could not be looked for.
const checkPerson = "person"

var (
	// documentInName is a CPF or a CNPJ's root, whole or masked, as sole traders' names carry them.
	documentInName = regexp.MustCompile(`[\d*][\d*./–-]*`)
	sizeAfterName  = regexp.MustCompile(`[\s,-]+(ME|MEI|EPP)\.?$`)
	// notWhole matches a name with an abbreviation or an initial, or a company's. E is a word of people's names.
	notWhole = regexp.MustCompile(`\.|(^| )([A-DF-Z]|S/?A|LTDA|LIMITADA|EIRELI|CIA)( |$)`)
)

// wholeNames returns the cells that may be a person's whole name, as the lists would have it.
func wholeNames(cells []string) (names []string) {
	for _, cell := range cells {
		name := brazil.CleanText(documentInName.ReplaceAllString(strings.ToUpper(cell), " "))
		name = strings.Trim(sizeAfterName.ReplaceAllString(name, ""), " -,")
		if len(strings.Fields(brazil.Fold(name))) >= 2 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// screenPerson looks for each of a row's possible names, since only the whole name with the same six digits matches.
func (r *run) screenPerson(ctx context.Context, q question) *result {
	var merged *result
	for name := range strings.SplitSeq(q.names, "\n") {
		person := casefile.Party{Name: name, Document: q.document}
		vetted := r.judge(q, func(day brazil.Date) *dossier.Result { return r.batch.WithoutEvidence().VetPerson(ctx, person, day) })
		found := newResult(casefile.CompanyRecord{}, vetted)
		if merged == nil {
			merged = found
			continue
		}
		merged.Findings = append(merged.Findings, found.Findings...)
		merged.Notices = texts.Distinct(slices.Concat(merged.Notices, found.Notices)...)
	}
	return merged
}

// showPerson fills in the row of a CPF. found is nil if there was nothing to look for. names are the row's cells in the confirmed columns.
func (row *Row) showPerson(e *roster.Entry, found *result, names []string) {
	row.Status, row.Kind, row.Reason = Invalid, Person, e.Problem
	if e.Invoice != nil && e.Invoice.RepeatOf > 0 {
		row.DuplicateOf, row.Reason = e.Invoice.RepeatOf, texts.Join(" ", repeats(e.Invoice.RepeatOf), row.Reason)
	}
	if found != nil {
		row.showVetting(found)
		row.Reason = texts.Join(" ", row.Reason, found.Reason)
		row.unsearched = found.Status == NotChecked
	}
	names = filter(wholeNames(names), func(name string) bool { return !notWhole.MatchString(name) })
	// A match shows that its cell was the name, whatever the column.
	if len(row.Findings) > 0 {
		names = []string{row.Findings[0].Party.Name}
	}
	if len(names) > 0 {
		row.Name = names[0]
	}
	var lacking string
	switch {
	case e.Document == "":
		lacking = "Sem os seis dígitos do meio de um CPF válido, a pessoa não foi procurada nas listas."
	case row.Name == "":
		lacking = "Sem o nome inteiro e sem abreviações, em uma coluna reconhecida como a dos nomes, a pessoa não conta como procurada nas listas; " +
			"--name-column indica a coluna."
	case !row.unsearched:
		row.Reason = texts.Join(" ", row.Reason, "Foi procurada nas listas pelo nome exato “"+row.Name+"” e por seis dígitos do CPF; as empresas dela, não.")
	}
	// The gaps were made for the first cell that might have been the name.
	row.Gaps = slices.Clone(row.Gaps)
	for i := range row.Gaps {
		row.Gaps[i].Party.Name = row.Name
	}
	if lacking != "" {
		row.Gaps = append(row.Gaps, casefile.Gap{Code: casefile.GapMissingData, Check: checkPerson, Text: lacking})
		row.Reason, row.Partial, row.unsearched = texts.Join(" ", row.Reason, lacking), true, true
	}
}
