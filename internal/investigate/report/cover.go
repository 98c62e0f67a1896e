package report

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

// A cover fits one A4 page by showing only so much. The pages after it have the rest.
const (
	// coverLines are shared by the flags and the tree. A flag with its text takes three, and an owner one.
	coverLines      = 26
	leastTreeLines  = 8
	flagsWithText   = 4
	coverFlagLength = 270
	coverNameLength = 70
)

// Cover is the page that stands alone, and is signed, for one company.
type Cover struct {
	casefile.Dossier
	// ShownFlags have their texts shortened, and past the first few have none.
	ShownFlags []casefile.Flag
	Branches   []dossier.Branch
	// MoreFlags and MoreOwners count those that did not fit.
	MoreFlags, MoreOwners int
	// Open has the titles of what was not checked in full.
	Open []string
}

// Covers returns one for each company that the user asked about and had vetted.
func (p Page) Covers() (covers []Cover) {
	for _, subject := range p.Subjects {
		if subject.Named() && subject.Dossier != nil {
			covers = append(covers, coverOf(*subject.Dossier))
		}
	}
	return covers
}

func coverOf(vetted casefile.Dossier) Cover {
	cover := Cover{Dossier: vetted}
	lines := coverLines
	for i, flag := range vetted.Flags {
		flag.Text = brazil.Shorten(flag.Text, coverFlagLength)
		height := 3
		if i >= flagsWithText {
			flag.Text, height = "", 1
		}
		if lines-height < min(leastTreeLines, len(vetted.Owners)) {
			break
		}
		lines -= height
		cover.ShownFlags = append(cover.ShownFlags, flag)
	}
	cover.Branches = dossier.Outline(vetted, lines)
	cover.MoreFlags = len(vetted.Flags) - len(cover.ShownFlags)
	cover.MoreOwners = len(vetted.Owners) - len(cover.Branches)
	for _, gap := range vetted.Gaps {
		cover.Open = append(cover.Open, dossier.Title(gap.Check))
	}
	cover.Open = texts.Distinct(cover.Open...)
	return cover
}

// CheckColumns splits the checks in two, to stand side by side.
func (c Cover) CheckColumns() [][]casefile.Check {
	return slices.Collect(slices.Chunk(c.Checks, max((len(c.Checks)+1)/2, 1)))
}

// About names whom a flag is about, unless that is the company itself.
func (c Cover) About(flag casefile.Flag) string {
	if flag.Party.CNPJ == c.Company.CNPJ {
		return ""
	}
	return brazil.Shorten(flag.Party.Name, coverNameLength)
}

// NotRun has the titles of the checks that were not asked for, so that the cover's list is not taken for all there are.
func (c Cover) NotRun() (titles []string) {
	for _, s := range catalog.All() {
		if !slices.ContainsFunc(c.Checks, func(check casefile.Check) bool { return check.Check == s.ID }) {
			titles = append(titles, s.Title)
		}
	}
	return titles
}

// tone is the class of a check's badge. It is green only when the list has nothing on the company or on any owner.
func tone(check casefile.Check) string {
	switch {
	case check.Open():
		return casefile.NotChecked
	case check.ListedOwners > 0:
		return "owner"
	}
	return check.Status
}
