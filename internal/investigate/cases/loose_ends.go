package cases

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

// Uncited returns a subject's high and medium flags that still hold and that no thought has cited.
func (c *Case) Uncited(s Subject) (flags []casefile.Flag) {
	for _, flag := range s.Flags() {
		if IsSerious(flag) && !c.cites(s, flag) && !hasFlag(flags, flag) {
			flags = append(flags, flag)
		}
	}
	return flags
}

// cites reports whether a thought cited the flag itself, or an answer that shows it.
func (c *Case) cites(s Subject, flag casefile.Flag) bool {
	showing := append([]string{flag.ID}, s.FindingOf(flag).RaisedIn...)
	// A list's answer shows its flag. A company's record shows that it is not active, and no flag that takes a rule to see.
	if len(flag.Evidence) > 0 && (flag.Check != "" || flag.Rule == "not_active") {
		showing = append(showing, flag.Evidence[0])
	}
	return slices.ContainsFunc(showing, func(id string) bool { return id != "" && c.cited[id] })
}

// LinksIn returns the links that join a group.
func (c *Case) LinksIn(group []brazil.CNPJ) (joining []Link) {
	for _, link := range c.Links {
		formsGroup := link.Strength == links.Certain || link.Strength == links.Strong
		if formsGroup && !link.Ended() && link.IsWithin(group) {
			joining = append(joining, link)
		}
	}
	return joining
}

// UncitedGroups returns the groups for which no thought has cited a comparison or a screening that shows them.
func (c *Case) UncitedGroups() (uncited [][]brazil.CNPJ) {
	isCited := func(link Link) bool {
		inScreening := slices.ContainsFunc(c.citedGroups, link.IsWithin)
		return inScreening || slices.ContainsFunc(link.foundIn, func(id string) bool { return c.cited[id] })
	}
	for _, group := range c.Groups {
		if slices.ContainsFunc(c.LinksIn(group), func(link Link) bool { return !isCited(link) }) {
			uncited = append(uncited, group)
		}
	}
	return uncited
}

// FlagsOf returns the flags of one of the dossiers that were left out, if the case should know of them: the
// high ones that it lacks, and the medium ones too if it has no dossier of its own.
func (s Subject) FlagsOf(leftOut casefile.Dossier) (flags []casefile.Flag) {
	for _, flag := range leftOut.Flags {
		matters := flag.Severity == casefile.High || (IsSerious(flag) && s.Dossier == nil)
		if matters && s.FindingOf(flag).Rule == "" {
			flags = append(flags, flag)
		}
	}
	return flags
}

// FindingOf returns the history of one of the subject's flags. It is empty in the file of a single dossier.
func (s Subject) FindingOf(flag casefile.Flag) Finding {
	for _, finding := range s.Findings {
		if sameFlag(finding.Flag, flag) {
			return finding
		}
	}
	return Finding{}
}

// EvidenceOf returns the id of the latest dossier that raised a flag, which is the one to cite for it.
func (s Subject) EvidenceOf(flag casefile.Flag) string {
	raisedIn := s.FindingOf(flag).RaisedIn
	if len(raisedIn) == 0 {
		return s.Dossier.Evidence
	}
	return raisedIn[len(raisedIn)-1]
}

// HasFlag reports whether any dossier of the case raised a flag with that id.
func (c *Case) HasFlag(id string) bool {
	return slices.ContainsFunc(c.Subjects, func(s Subject) bool {
		return slices.ContainsFunc(s.Findings, func(finding Finding) bool { return finding.ID == id })
	})
}

// ComparisonGaps returns what the comparison lacked that could have made a group. A missing contact makes none.
func (c *Case) ComparisonGaps() (gaps []linkgraph.Gap) {
	if c.Graph == nil {
		return nil
	}
	for _, gap := range c.Graph.NotCompared {
		if slices.Contains([]string{"record", "qsa", "ownership", "registry", "history"}, gap.Field) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}
