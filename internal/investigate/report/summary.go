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
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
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
	weakerLength     = 140
	groupLength      = 200
	conclusionLength = 600
	// columnWidth is in characters of a wide font.
	columnWidth    = 36
	summaryUncited = 4
	summaryGaps    = 3
	gapLength      = 110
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
	// Groups word those that fit, and WeakerLinks the medium links outside them.
	Groups      []string
	MoreGroups  int
	WeakerLinks string
	// NotCompared warns when a group may have been missed.
	NotCompared string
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
	// Ended has the title of a flag that no longer holds, and counts any others.
	Ended      string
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
		NotCompared: p.notCompared(), WeakerLinks: p.weakerLinks(), Ended: p.countEnded(),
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
		spare = row.fit(spare)
	}
	summary.MoreRows = describeRest(rows[len(summary.Rows):])
	roomForGroups := summaryGroups - len(texts.Distinct(summary.NotCompared, summary.WeakerLinks))
	for _, group := range p.Groups[:min(len(p.Groups), roomForGroups)] {
		summary.Groups = append(summary.Groups, p.describeGroup(group))
	}
	summary.MoreGroups = len(p.Groups) - len(summary.Groups)
	// A group takes two lines, and the conclusion gets all that are left.
	summary.Conclusion = p.Conclusion().shortened(spare + 2*(roomForGroups-len(summary.Groups)))
	return summary
}

func (p Page) notCompared() string {
	switch {
	case p.Graph == nil:
		return "As empresas não foram comparadas. Nada se sabe sobre vínculos entre elas."
	case len(p.Uncompared())+len(p.ComparisonGaps()) > 0:
		return "A comparação está incompleta, então a falta de um grupo não significa que as empresas são independentes."
	}
	return ""
}

// weakerLinks words the medium links between subjects that are not in one group.
func (p Page) weakerLinks() string {
	var described []string
	for _, link := range p.Links {
		if link.Strength == links.Medium && !link.Ended() && link.IsWithin(cases.CNPJsOf(p.Subjects)) && !slices.ContainsFunc(p.Groups, link.IsWithin) {
			name, _ := links.Explain(link.Kind)
			described = append(described, name+": "+p.names([]brazil.CNPJ{link.A, link.B})+".")
		}
	}
	return brazil.Shorten(strings.Join(texts.Distinct(described...), " "), weakerLength)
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
	row.Group = p.groupOf(s.Company.CNPJ)
	if ended := endedFindings(s); len(ended) > 0 {
		row.Ended = texts.Join(" e mais ", dossier.Label(ended[0].Rule), counted(len(ended)-1, "alerta(s)"))
	}
	for _, flag := range s.Flags() {
		shown := slices.ContainsFunc(row.ShownFlags, func(other casefile.Flag) bool { return other.Rule == flag.Rule })
		if !shown {
			row.ShownFlags = append(row.ShownFlags, flag)
		}
	}
	return row
}

// fit keeps the flags that fit in the row's own lines and the spare ones, at least one, and returns how many lines are still spare.
func (r *SummaryRow) fit(spare int) int {
	lines := min(len(r.Ended), 1)
	for i, flag := range r.ShownFlags {
		// A remark takes a line of its own.
		height := 1 + min(len(remarkOn(r.Subject, flag)), 1)
		if i > 0 && lines+height > flagsInARow+spare {
			r.ShownFlags = r.ShownFlags[:i]
			break
		}
		lines += height
	}
	r.MoreFlags = len(r.Flags()) - len(r.ShownFlags)
	return max(spare-max(lines-flagsInARow, 0), 0)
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
	var remark string
	for _, link := range p.LinksIn(group) {
		name, _ := links.Explain(link.Kind)
		joins = append(joins, name+": "+link.Describe())
		if p.GraphAt.Sub(link.SeenAt) > cases.CurrentFor {
			remark = "(" + unconfirmed(link.SeenAt) + ")"
		}
	}
	members := brazil.Shorten(p.names(group), groupLength/2)
	return brazil.Shorten(texts.Join(" ", remark, members+".", strings.Join(texts.Distinct(joins...), "; ")+"."), groupLength)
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

// shortened returns as much of a conclusion as a summary has room for, with some spare lines.
func (c Conclusion) shortened(spare int) *Conclusion {
	short := Conclusion{Text: brazil.Shorten(brazil.CleanText(c.Text), conclusionLength+spare*columnWidth), At: c.At, Reopened: c.Reopened}
	// Half of the spare lines go to flags, which take two each, and half to the gaps.
	roomForFlags := summaryUncited + spare/4
	for _, group := range c.UncitedGroups {
		short.UncitedGroups = append(short.UncitedGroups, UncitedGroup{Number: group.Number})
	}
	if len(c.UncitedGroups) > 0 {
		roomForFlags--
	}
	for _, flag := range c.Uncited[:min(len(c.Uncited), roomForFlags)] {
		flag.Company = brazil.Shorten(flag.Company, nameLength)
		// The company's row above has the remark.
		flag.Text, flag.Remark = "", ""
		short.Uncited = append(short.Uncited, flag)
	}
	shownGaps := min(len(c.Gaps), summaryGaps)
	for _, gap := range c.Gaps[:shownGaps] {
		short.Gaps = append(short.Gaps, brazil.Shorten(gap, (summaryGaps*gapLength+spare/2*columnWidth)/shownGaps))
	}
	short.More = texts.Join(" e ", counted(len(c.Uncited)-len(short.Uncited), "alerta(s) não citado(s)"), counted(len(c.Gaps)-len(short.Gaps), "lacuna(s)"))
	return &short
}
