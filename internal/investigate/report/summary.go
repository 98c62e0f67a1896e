package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

// These keep a summary to one A4 page, however much there is to say. The pages after it have the rest.
const (
	questionStart = 260
	questionEnd   = 120
	summaryRows   = 8
	// Each flag takes a line. A row has room for two, and takes more from the rows that are not needed.
	flagsInARow      = 2
	summaryGroups    = 3
	groupLength      = 200
	conclusionLength = 600
	summaryUncited   = 4
	summaryGaps      = 3
	gapLength        = 130
)

// Summary is the page that opens a report on several companies.
type Summary struct {
	Count    int
	Question string
	Terms    casefile.Terms
	Buyer    casefile.Party
	Rows     []SummaryRow
	// MoreRows says what the companies that did not fit amount to.
	MoreRows string
	// Compared is set if links were looked for. Groups word those that fit.
	Compared   bool
	Groups     []string
	MoreGroups int
	// Ended counts the flags and links that no longer hold.
	Ended      string
	Conclusion *Conclusion
}

// SummaryRow is one company of a Summary.
type SummaryRow struct {
	cases.Subject
	Name string
	// Group counts from 1, and is 0 for a company in none.
	Group int
	// ShownFlags has the first flag of each rule, as far as there is room.
	ShownFlags []casefile.Flag
	MoreFlags  int
	Incomplete bool
}

// Summary returns nil unless the page is of a session about several companies.
func (p Page) Summary() *Summary {
	named := slices.DeleteFunc(slices.Clone(p.Subjects), func(s cases.Subject) bool { return !s.Named })
	if len(p.Thoughts) == 0 || len(named) < 2 {
		return nil
	}
	summary := &Summary{
		Count: len(named), Question: questionIn(p.Thoughts[0]), Terms: p.WorkingTerms(), Buyer: p.Buyer(),
		Compared: p.Graph != nil, Ended: p.countEnded(), Conclusion: p.Conclusion().shortened(),
	}
	summary.Buyer.Name = brazil.Shorten(summary.Buyer.Name, nameLength)
	rows := make([]SummaryRow, len(named))
	for i, s := range named {
		rows[i] = p.rowOf(s)
	}
	slices.SortStableFunc(rows, func(a, b SummaryRow) int { return cmp.Compare(a.rank(), b.rank()) })
	summary.Rows = rows[:min(len(rows), summaryRows)]
	spare := flagsInARow * (summaryRows - len(summary.Rows))
	for i := range summary.Rows {
		row := &summary.Rows[i]
		row.ShownFlags = row.ShownFlags[:min(len(row.ShownFlags), flagsInARow+spare)]
		row.MoreFlags = len(row.Flags()) - len(row.ShownFlags)
		spare -= max(len(row.ShownFlags)-flagsInARow, 0)
	}
	summary.MoreRows = describeRest(rows[len(summary.Rows):])
	for _, group := range p.Groups[:min(len(p.Groups), summaryGroups)] {
		summary.Groups = append(summary.Groups, p.describeGroup(group))
	}
	summary.MoreGroups = len(p.Groups) - len(summary.Groups)
	return summary
}

// questionIn keeps both ends of a long thought, since the question often follows pasted minutes.
func questionIn(first casefile.Thought) string {
	text := []rune(brazil.CleanText(cmp.Or(first.Query, first.Thought)))
	if len(text) <= questionStart+questionEnd {
		return string(text)
	}
	// Each end is cut at a space, so that no part of a number is left to be misread.
	start, end := string(text[:questionStart]), string(text[len(text)-questionEnd:])
	start = start[:max(strings.LastIndex(start, " "), 0)]
	_, end, _ = strings.Cut(end, " ")
	return start + " […] " + end
}

func (p Page) rowOf(s cases.Subject) SummaryRow {
	row := SummaryRow{Subject: s, Name: brazil.Shorten(s.Company.RazaoSocial, nameLength), Incomplete: len(openChecks(s)) > 0 || p.OffTerms(s)}
	row.Group = 1 + slices.IndexFunc(p.Groups, func(group []brazil.CNPJ) bool { return slices.Contains(group, s.Company.CNPJ) })
	for _, flag := range s.Flags() {
		shown := slices.ContainsFunc(row.ShownFlags, func(other casefile.Flag) bool { return other.Rule == flag.Rule })
		if !shown {
			row.ShownFlags = append(row.ShownFlags, flag)
		}
	}
	return row
}

// rank is lowest for the companies that most need to be on the page.
func (r SummaryRow) rank() int {
	worst := r.WorstFlag()
	reasons := []bool{worst != nil && worst.Severity == casefile.High, worst != nil, r.Group > 0, r.Incomplete, len(r.ShownFlags) > 0, true}
	return slices.Index(reasons, true)
}

func describeRest(rows []SummaryRow) string {
	if len(rows) == 0 {
		return ""
	}
	flagged, incomplete := 0, 0
	for _, row := range rows {
		if len(row.ShownFlags) > 0 {
			flagged++
		}
		if row.Incomplete {
			incomplete++
		}
	}
	return fmt.Sprintf("Mais %d empresa(s) nas páginas seguintes: %d com alerta, %d com verificação incompleta.", len(rows), flagged, incomplete)
}

// describeGroup names a group's companies, and then what joins them.
func (p Page) describeGroup(group []brazil.CNPJ) string {
	var joins []string
	for _, link := range p.Links {
		formsGroup := link.Strength == links.Certain || link.Strength == links.Strong
		if formsGroup && !link.Ended() && slices.Contains(group, link.A) && slices.Contains(group, link.B) {
			name, _ := links.Explain(link.Kind)
			joins = append(joins, name+": "+link.Via)
		}
	}
	members := brazil.Shorten(p.names(group), groupLength/2)
	return brazil.Shorten(members+". "+strings.Join(texts.Distinct(joins...), "; ")+".", groupLength)
}

func (p Page) countEnded() string {
	flags, ended := 0, 0
	for _, s := range p.Subjects {
		flags += len(endedFindings(s))
	}
	for _, link := range p.Links {
		if link.Ended() {
			ended++
		}
	}
	return texts.Join(" e ", counted(flags, "alerta(s)"), counted(ended, "vínculo(s)"))
}

// shortened returns as much of a conclusion as a summary has room for.
func (c Conclusion) shortened() *Conclusion {
	short := Conclusion{Text: brazil.Shorten(brazil.CleanText(c.Text), conclusionLength), At: c.At, Reopened: c.Reopened}
	for _, flag := range c.Uncited[:min(len(c.Uncited), summaryUncited)] {
		flag.Company = brazil.Shorten(flag.Company, nameLength)
		flag.Text = ""
		short.Uncited = append(short.Uncited, flag)
	}
	for _, gap := range c.Gaps[:min(len(c.Gaps), summaryGaps)] {
		short.Gaps = append(short.Gaps, brazil.Shorten(gap, gapLength))
	}
	short.More = texts.Join(" e ", counted(len(c.Uncited)-len(short.Uncited), "alerta(s) não citado(s)"), counted(len(c.Gaps)-len(short.Gaps), "lacuna(s)"))
	return &short
}
