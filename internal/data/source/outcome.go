package source

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

// Outcome is what one source gave about one company.
type Outcome struct {
	Records []casefile.Record
	// Partners are a list's entries on the company's owners, the nearest first.
	Partners []PartnerEntry
	// Gaps say what is left unchecked. With a gap, having no records does not mean that there are none.
	Gaps   []casefile.Gap
	Origin casefile.Provenance
	// AsOf is the day up to which a stored list is known to be current. It is empty for a live
	// source, and for a list that could not be searched.
	AsOf brazil.Date

	// Total is the source's own count over all its pages, where that can be trusted.
	Total int
	// More is set when a live source has another page.
	More bool

	// NotApplicable, when set, says why the company gives nothing to ask with.
	NotApplicable string
	// Limit says what an answer of this source does not show. It is no gap, since it always holds.
	Limit string
	// Warnings are about the company, and DataWarnings about the age of the source's data.
	Warnings, DataWarnings []string
}

// PartnerEntry is a list's records on one partner of the company, or of a company above it.
type PartnerEntry struct {
	Partner brazil.Partner    `json:"partner"`
	Records []casefile.Record `json:"records"`
	// Path has the CNPJs from the company up to the one that has this partner, and Through the
	// names of those above the first.
	Path    []brazil.CNPJ `json:"path,omitempty"`
	Through []string      `json:"-"`
	// Party is the partner, with the CNPJ of its head office if it is a company.
	Party casefile.Party `json:"-"`
	// ListedAs is set when the records are under another of the partner's spellings than the present one.
	ListedAs string `json:"listedAs,omitempty"`
	// Chain is the time in which every step of the way up held.
	Chain tenure.Period `json:"-"`
}

// Unchecked returns the outcome of a check that has nothing but a gap.
func Unchecked(code casefile.GapCode, text string) Outcome {
	return Outcome{Gaps: []casefile.Gap{{Code: code, Text: text}}}
}

// AddGap notes something that was left unchecked.
func (o *Outcome) AddGap(code casefile.GapCode, text string) {
	o.Gaps = append(o.Gaps, casefile.Gap{Code: code, Text: text})
}

// Limited returns the outcome with a further limit of its source.
func (o Outcome) Limited(limit string) Outcome {
	o.Limit = texts.Join(" ", o.Limit, limit)
	return o
}

// Check is the one place where records and gaps become a status. With a gap, no records is never "none".
func (o Outcome) Check(name string) casefile.Check {
	check := casefile.Check{Check: name, Provenance: o.Origin, ListedOwners: len(o.Partners)}
	for _, gap := range o.Gaps {
		check.Reason = texts.Join(" ", check.Reason, gap.Text)
	}
	switch {
	case len(o.Records) > 0:
		check.Status, check.Records = casefile.Found, o.Records
		check.Partial = len(o.Gaps) > 0
	case len(o.Gaps) > 0:
		check.Status = casefile.NotChecked
		return check
	case o.NotApplicable != "":
		check.Status, check.Reason = casefile.NotApplicable, o.NotApplicable
		return check
	default:
		check.Status, check.Records = casefile.None, []casefile.Record{}
	}
	check.Count = new(max(o.Total, len(o.Records)))
	check.Reason = texts.Join(" ", check.Reason, o.Limit)
	return check
}
