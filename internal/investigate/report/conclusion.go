package report

import (
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

// Conclusion is a session's last final thought, with what stands against it in the evidence.
type Conclusion struct {
	// Text is empty if the session has no final thought.
	Text string
	At   time.Time
	// Reopened is set if thinking went on after it.
	Reopened bool
	Uncited  []UncitedFlag
	// UncitedGroups are those whose comparison no thought cited.
	UncitedGroups []UncitedGroup
	// Gaps word all that was not checked, or not in full.
	Gaps []string
	// More counts what a shortened one leaves out.
	More string
}

// UncitedFlag is a high or medium flag that no thought cited.
type UncitedFlag struct {
	casefile.Flag
	Company, Remark string
}

// UncitedGroup has the number under which the summary shows a group.
type UncitedGroup struct {
	Number  int
	Members string
}

// Conclusion returns nil unless the page is of a session about companies.
func (p Page) Conclusion() *Conclusion {
	if len(p.Thoughts) == 0 || len(p.Subjects)+len(p.Unreadable) == 0 {
		return nil
	}
	c := &Conclusion{}
	for _, thought := range p.Thoughts {
		c.Reopened = thought.NextThoughtNeeded && c.Text != ""
		if !thought.NextThoughtNeeded {
			c.Text, c.At = texts.Join("\n", thought.Thought, thought.FinalAnswer), thought.StoredAt
		}
	}
	for _, severity := range []string{casefile.High, casefile.Medium} {
		for _, s := range p.Subjects {
			for _, flag := range p.Uncited(s) {
				if flag.Severity == severity {
					c.Uncited = append(c.Uncited, UncitedFlag{Flag: flag, Company: p.NameOf(s.Company.CNPJ), Remark: remarkOn(s, flag)})
				}
			}
		}
	}
	for _, group := range p.UncitedGroups() {
		c.UncitedGroups = append(c.UncitedGroups, UncitedGroup{Number: p.groupOf(group[0]), Members: p.names(group)})
	}
	c.Gaps = p.gaps()
	return c
}

// groupOf returns the number of a company's group, from 1, or 0 if it is in none.
func (p Page) groupOf(cnpj brazil.CNPJ) int {
	return 1 + slices.IndexFunc(p.Groups, func(group []brazil.CNPJ) bool { return slices.Contains(group, cnpj) })
}

// gaps are judged as of the last thought, so that the report is the same on any later day.
func (p Page) gaps() (gaps []string) {
	lastThought := p.Thoughts[len(p.Thoughts)-1].StoredAt
	if len(p.Unreadable) > 0 {
		gaps = append(gaps, "Números que parecem CNPJ e não são, pelos quais nada foi verificado: "+strings.Join(p.Unreadable, ", ")+".")
	}
	// Companies that lack the same things are named together.
	var lacks []string
	companies := map[string][]brazil.CNPJ{}
	for _, s := range p.Subjects {
		for _, lack := range p.lacksOf(s, lastThought) {
			lacks = append(lacks, lack)
			companies[lack] = append(companies[lack], s.Company.CNPJ)
		}
	}
	for _, lack := range texts.Distinct(lacks...) {
		gaps = append(gaps, lack+": "+p.names(companies[lack])+".")
	}

	if missing := p.Uncompared(); len(missing) > 0 && len(p.Bidders()) > 1 {
		gaps = append(gaps, "Vínculos não procurados: "+p.names(missing)+".")
	}
	if p.Graph != nil && lastThought.Sub(p.ComparedAt) > cases.CurrentFor {
		gaps = append(gaps, "A comparação é de "+brazil.DateOf(p.ComparedAt).Formatted()+", e não foi refeita.")
	}
	for _, gap := range p.ComparisonGaps() {
		gaps = append(gaps, "Na comparação de "+p.names(gap.CNPJs)+": "+gap.Reason)
	}
	return gaps
}

func (p Page) lacksOf(s cases.Subject, lastThought time.Time) (lacks []string) {
	if s.Dossier == nil {
		return []string{"Nada foi verificado"}
	}
	if open := openChecks(s); len(open) > 0 {
		lacks = append(lacks, "Falta verificar ("+strings.Join(open, "; ")+")")
	}
	if p.OffTerms(s) {
		lacks = append(lacks, "Verificação sem a data, o valor ou o comprador do caso")
	}
	if s.StaleAt(lastThought) {
		lacks = append(lacks, "Verificação de "+brazil.DateOf(s.CheckedAt).Formatted()+", que não foi refeita")
	}
	return lacks
}

// openChecks returns the titles of the checks that failed, and of the default ones that never ran.
func openChecks(s cases.Subject) (titles []string) {
	_, open := s.Progress(source.IDs(catalog.Defaults()))
	for _, check := range open {
		titles = append(titles, dossier.Title(check))
	}
	return texts.Distinct(titles...)
}

func (p Page) names(cnpjs []brazil.CNPJ) string {
	if len(cnpjs) > 2 && slices.Equal(cnpjs, cases.CNPJsOf(p.Subjects)) {
		return "todas as empresas"
	}
	names := make([]string, len(cnpjs))
	for i, cnpj := range cnpjs {
		names[i] = p.NameOf(cnpj)
	}
	return strings.Join(names, "; ")
}

// remarkOn says when a flag is not as current as the dossier that shows it.
func remarkOn(s cases.Subject, flag casefile.Flag) string {
	when := texts.Prefixed("com referência em ", s.OtherDayOf(flag).Formatted())
	if seenAt := s.UnconfirmedSince(flag); !seenAt.IsZero() {
		when = unconfirmed(seenAt)
	}
	return texts.Join("; ", when, reviews.Label(flag.Reviewed))
}

func unconfirmed(seenAt time.Time) string {
	return "de " + brazil.DateOf(seenAt).Formatted() + ", não reconfirmado"
}

// endedFindings returns the flags of a subject's earlier dossiers that no longer hold.
func endedFindings(s cases.Subject) []cases.Finding {
	return slices.DeleteFunc(slices.Clone(s.Findings), func(finding cases.Finding) bool { return !finding.Ended() })
}
