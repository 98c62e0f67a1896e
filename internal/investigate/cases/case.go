// Package cases puts together what a thinking session has found, from the evidence that it owns.
// It never asks an outside source.
package cases

import (
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// CurrentFor is how long a check counts as done, since the lists change daily.
const CurrentFor = 24 * time.Hour

// Case is where a session stands.
type Case struct {
	// Terms are those that the thoughts gave, and as the buyer the only public body that they named.
	Terms casefile.Terms
	// Subjects are the companies that were named or whose dossiers were cited, and then their owners that were vetted.
	Subjects []Subject
	// PublicBodies were named beside the companies, and are not vetted.
	PublicBodies []casefile.Party
	Unreadable   []string
	// Unfollowed counts the companies that were named and are left out of Subjects.
	Unfollowed int
	Comparison
	// LeftBehind is set when the evidence of some thoughts is not all here.
	LeftBehind bool

	// cited has the ids of evidence and flags that the thoughts cite, and those of the dossiers in a cited screening.
	cited map[string]bool
	// citedGroups are those that a cited screening shows.
	citedGroups [][]brazil.CNPJ
	// exhibits are what the session owns about its subjects, and partnersSearched the people whose companies it looked for.
	exhibits         []store.Exhibit
	partnersSearched []string
}

// Tried reports whether the session has evidence of some kind about a company, or of a failed attempt at it.
func (c *Case) Tried(kind string, cnpj brazil.CNPJ) bool {
	return slices.ContainsFunc(c.exhibits, func(exhibit store.Exhibit) bool {
		return exhibit.Subject == cnpj && (exhibit.Kind == kind || exhibit.Kind == kind+casefile.FailureSuffix)
	})
}

// SearchedPartner reports whether the session has looked for a person's other companies.
func (c *Case) SearchedPartner(person brazil.Partner) bool {
	return slices.Contains(c.partnersSearched, person.Key())
}

// Bidders returns the subjects that the case is about, as against those that it came upon.
func (c *Case) Bidders() (subjects []Subject) {
	for _, s := range c.Subjects {
		if s.Bidder {
			subjects = append(subjects, s)
		}
	}
	return subjects
}

// Buyer returns the case's buyer, with its name if any record has it.
func (c *Case) Buyer() casefile.Party {
	known := slices.Clone(c.PublicBodies)
	for _, s := range c.Subjects {
		if s.Dossier != nil {
			known = append(known, s.Dossier.Buyer)
		}
	}
	buyer := casefile.Party{CNPJ: c.WorkingTerms().Buyer}
	for _, party := range known {
		if party.CNPJ == buyer.CNPJ && party.Name != "" {
			buyer.Name = party.Name
		}
	}
	return buyer
}

// CNPJsOf returns the numbers of some subjects.
func CNPJsOf(subjects []Subject) []brazil.CNPJ {
	cnpjs := make([]brazil.CNPJ, len(subjects))
	for i, s := range subjects {
		cnpjs[i] = s.Company.CNPJ
	}
	return cnpjs
}

// WorkingTerms are the case's terms, completed with those that all its vetted bidders were judged on.
// A caller may give them to the vetting tools alone, and they must still reach the later steps.
func (c *Case) WorkingTerms() casefile.Terms {
	var shared []casefile.Terms
	for _, s := range c.Subjects {
		if s.Bidder && s.Dossier != nil {
			shared = append(shared, termsOf(*s.Dossier))
		}
	}
	if shared = slices.Compact(shared); len(shared) != 1 {
		return c.Terms
	}
	return c.Terms.Or(shared[0])
}

// TermsFor returns what a subject is to be vetted on. The contract's value says nothing of a company that does not bid for it.
func (c *Case) TermsFor(s Subject) casefile.Terms {
	wanted := c.WorkingTerms()
	if !s.Bidder {
		wanted.ContractValue = ""
	}
	if s.Dossier == nil {
		return wanted
	}
	return wanted.Or(termsOf(*s.Dossier))
}
