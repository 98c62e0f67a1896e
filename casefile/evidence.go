package casefile

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Evidence is an outside answer as it was given, with what is needed to trace it.
type Evidence struct {
	ID string `json:"id"`
	// Kind is one of the constants below, or the name of a check.
	Kind string `json:"kind"`
	// Subject is the company that was asked about, if one was.
	Subject brazil.CNPJ `json:"subject,omitempty"`
	Source  string      `json:"source,omitempty"`
	URL     string      `json:"url,omitempty"`
	// SHA256 is the digest of the source's own bytes, which are not kept: they hold CPFs.
	SHA256    string    `json:"sha256,omitempty"`
	FetchedAt time.Time `json:"fetchedAt"`
	DataDate  string    `json:"dataDate,omitempty"`
	// Parts are the ids of the evidence that this was put together from.
	Parts []string `json:"parts,omitempty"`
	// Mentions are the companies that the answer vouches for.
	Mentions []brazil.CNPJ   `json:"mentions,omitempty"`
	Answer   json.RawMessage `json:"answer,omitempty"`
}

// Kinds of Evidence. A failed attempt is kept too, as its kind followed by FailureSuffix.
const (
	KindCompany   = "company"
	KindAddress   = "address"
	KindSearch    = "search"
	KindDossier   = "dossier"
	KindLinks     = "links"
	KindFind      = "find"
	KindScreening = "screening"
	KindPerson    = "person"
	KindAudit     = "audit"
	FailureSuffix = "_failure"
	// BlockedSuffix follows the kind of an attempt that was turned away, as by a bot challenge.
	BlockedSuffix = "_blocked"
)

// Keeper keeps evidence for the user who is calling.
type Keeper interface {
	// Keep stores answer, as JSON, under evidence. It returns the id, which is the same for
	// the same evidence, or "" when it could not be stored.
	Keep(ctx context.Context, evidence Evidence, answer any) string
}

var evidenceID = regexp.MustCompile(`\bev_[0-9A-Za-z]{4,64}\b`)

// Citations returns the evidence ids that the thought lists or has in its text.
func (t Thought) Citations() []string {
	var ids []string
	for _, id := range t.Evidence {
		ids = append(ids, strings.TrimPrefix(strings.TrimSpace(id), "evidence://"))
	}
	if strings.Contains(t.Thought, "ev_") {
		ids = append(ids, evidenceID.FindAllString(t.Thought, -1)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
