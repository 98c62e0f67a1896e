package casefile

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Provenance says where an answer came from and how old it is.
type Provenance struct {
	Source    string    `json:"source,omitempty"`
	FetchedAt time.Time `json:"fetchedAt,omitzero"`
	// DataDate is the day or month of the data itself, where the source tells it.
	DataDate string `json:"dataDate,omitempty"`
	// Stale marks an expired copy that stands in during an outage.
	Stale bool `json:"stale,omitempty"`
	// Evidence is the id under which the answer is kept.
	Evidence string `json:"evidence,omitempty"`
}

// OldAfterDays is two of the Receita's monthly releases: by then a newer one has been out for a while.
const OldAfterDays = 60

// Old reports whether the data is known to be over OldAfterDays old.
func (p Provenance) Old(today brazil.Date) bool {
	day := cmp.Or(brazil.ParseDate(p.DataDate), brazil.ParseDate(p.DataDate+"-01"))
	return day != "" && day.AddDays(OldAfterDays) < today
}

// Notes carries the warnings of a reply. Every reply embeds it.
type Notes struct {
	Warnings []string `json:"warnings,omitempty"`
}

// Warn adds each warning that is neither empty nor already there.
func (n *Notes) Warn(warnings ...string) {
	for _, warning := range warnings {
		if warning != "" && !slices.Contains(n.Warnings, warning) {
			n.Warnings = append(slices.Clip(n.Warnings), warning)
		}
	}
}
