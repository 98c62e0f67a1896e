package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// A cover fits one A4 page by counting its lines. The pages after it have what is left out.
const (
	// coverLines are those that the fixed parts leave. The widths are in characters of a wide font.
	coverLines = 38
	lineWidth  = 105
	titleWidth = 42

	leastTreeLines = 6
	flagsWithText  = 3
	warningsShown  = 2
	flagLength     = 300
	warningLength  = 200
	openLength     = 300
	nameLength     = 45
)

// Cover is the page that stands alone, and is signed, for one company.
type Cover struct {
	casefile.Dossier
	// Open names what was not checked in full, and NotRun the checks that were not asked for.
	Open, NotRun string
	// ShownFlags have their texts shortened, and past the first few have none.
	ShownFlags    []casefile.Flag
	ShownWarnings []string
	Branches      []dossier.Branch
	// More counts the flags and warnings that did not fit, and MoreOwners the owners.
	More       string
	MoreOwners int
	// Ended counts the flags of earlier dossiers that no longer hold.
	Ended   int
	Subject cases.Subject
}

// Covers returns one for each company that the user asked about and had vetted.
func (p Page) Covers() (covers []Cover) {
	for _, subject := range p.Subjects {
		if !subject.Named || subject.Dossier == nil {
			continue
		}
		ended := len(endedFindings(subject))
		cover := coverOf(*subject.Dossier, coverLines-2*linesOf(p.Notice, lineWidth)-min(ended, 1))
		cover.Subject, cover.Ended = subject, ended
		covers = append(covers, cover)
	}
	return covers
}

func linesOf(text string, width int) int { return (utf8.RuneCountInString(text) + width - 1) / width }

func coverOf(vetted casefile.Dossier, lines int) Cover {
	cover := Cover{Dossier: vetted, Open: brazil.Shorten(openTitles(vetted), openLength), NotRun: notRunTitles(vetted)}
	lines -= 2*linesOf(vetted.Company.RazaoSocial, titleWidth) + linesOf(vetted.Buyer.Name, lineWidth)
	lines -= len(cover.CheckColumns()[0])*5/4 + linesOf(cover.NotRun, lineWidth)
	if cover.Open != "" {
		lines -= 2 + linesOf(cover.Open, lineWidth)
	}
	// What comes before the tree takes lines only while some are left for it.
	fits := func(height int) bool {
		if lines-height < min(leastTreeLines, len(vetted.Owners)) {
			return false
		}
		lines -= height
		return true
	}

	cover.ShownFlags = flagsThatFit(vetted.Flags, fits)
	warnings := dossier.OwnWarnings(vetted)
	for _, warning := range warnings[:min(len(warnings), warningsShown)] {
		if warning = brazil.Shorten(warning, warningLength); fits(linesOf(warning, lineWidth)) {
			cover.ShownWarnings = append(cover.ShownWarnings, warning)
		}
	}
	cover.Branches = dossier.Outline(vetted, max(lines, leastTreeLines)*5/6)
	cover.More = texts.Join(" e ", counted(len(vetted.Flags)-len(cover.ShownFlags), "alerta(s)"), counted(len(warnings)-len(cover.ShownWarnings), "aviso(s)"))
	cover.MoreOwners = len(vetted.Owners) - len(cover.Branches)
	return cover
}

// flagsThatFit gives lines to the first flag with its text, then to the titles of the others, and then to a few more texts.
func flagsThatFit(flags []casefile.Flag, fits func(lines int) bool) (shown []casefile.Flag) {
	addText := func(i int) {
		if text := brazil.Shorten(flags[i].Text, flagLength); fits(linesOf(text, lineWidth)) {
			shown[i].Text = text
		}
	}
	for i, flag := range flags {
		if !fits(1) && i > 0 {
			break
		}
		flag.Text = ""
		shown = append(shown, flag)
		if i == 0 {
			addText(i)
		}
	}
	for i := 1; i < min(len(shown), flagsWithText); i++ {
		addText(i)
	}
	return shown
}

func counted(count int, noun string) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprint(count, " ", noun)
}

func openTitles(vetted casefile.Dossier) string {
	var titles []string
	for _, gap := range vetted.Gaps {
		titles = append(titles, dossier.Title(gap.Check))
	}
	return strings.Join(texts.Distinct(titles...), "; ")
}

// notRunTitles keeps the cover's checks from being taken for all that there are.
func notRunTitles(vetted casefile.Dossier) string {
	var titles []string
	for _, s := range catalog.All() {
		if !slices.ContainsFunc(vetted.Checks, func(check casefile.Check) bool { return check.Check == s.ID }) {
			titles = append(titles, s.Title)
		}
	}
	return strings.Join(titles, "; ")
}

// CheckColumns splits the checks in two, to stand side by side.
func (c Cover) CheckColumns() [2][]casefile.Check {
	half := (len(c.Checks) + 1) / 2
	return [2][]casefile.Check{c.Checks[:half], c.Checks[half:]}
}

// About names whom a flag is about, unless that is the company itself.
func (c Cover) About(flag casefile.Flag) string {
	if flag.Party.CNPJ == c.Company.CNPJ {
		return ""
	}
	return texts.Join(" ", brazil.Shorten(flag.Party.Name, nameLength), tenure.Standing(flag.Standing).Note())
}

// Badge is how a check came out, with the class of its colour.
type Badge struct{ Class, Text string }

// badgeOf is green only when the source has nothing on the company and, if it is a list, on any of the owners, all of whom are known.
func badgeOf(vetted casefile.Dossier, check casefile.Check) Badge {
	badge := Badge{Class: check.Status, Text: dossier.CheckResult(check)}
	if check.Status == casefile.Found && check.Count != nil {
		badge.Text += fmt.Sprintf(" (%d)", *check.Count)
	}
	ownersUnknown := slices.ContainsFunc(vetted.Gaps, func(gap casefile.Gap) bool {
		return gap.Check == rules.FactPartners || gap.Check == rules.FactOwners
	})
	from := catalog.Find(check.Check)
	if from != nil && from.Worldwide && slices.ContainsFunc(vetted.Owners, func(owner casefile.Owner) bool { return owner.Key() == "" }) {
		ownersUnknown = true
	}
	switch {
	case check.Partial:
		return Badge{casefile.NotChecked, badge.Text + ", parcial"}
	case check.Status == casefile.NotChecked:
	case check.ListedOwners > 0:
		badge.Class = "owner"
	case check.Status != casefile.Found && ownersUnknown && from != nil && from.Bulk != nil:
		return Badge{"partly", "Faltam sócios"}
	}
	return badge
}
