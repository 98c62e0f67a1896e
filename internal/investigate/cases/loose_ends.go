package cases

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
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
		if slices.Contains([]string{"record", "qsa", "ownership", "registry"}, gap.Field) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}
